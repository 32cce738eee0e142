from argparse import ArgumentParser, Namespace

from gates.git import Repository
from gates.guard.clients import CLIENTS
from gates.install.part import Options
from gates.install.parts import PARTS
from gates.text import printable


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "It never asks, keeps existing hooks and settings, and can be run again."
    agent = f"run the guard in a coding agent: {', '.join(CLIENTS)}; may be repeated"
    parser.add_argument("--agent", action="append", default=[], choices=CLIENTS, metavar="NAME", help=agent)
    parser.add_argument("--source", metavar="URL[@REV]", help="the git repository that others install git-gates from")


def run(arguments: Namespace) -> int:
    options = Options(
        source=arguments.source,
        agents=tuple(arguments.agent),
    )
    with Repository() as repository:
        for part in PARTS:
            for line in part.install(repository, options):
                print(printable(line))
    return 0
