from argparse import ArgumentParser, Namespace

from gates.git import Repository
from gates.install.part import Options
from gates.install.parts import PARTS
from gates.text import printable


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "It never asks, keeps existing hooks and settings, and can be run again."
    parser.add_argument("--source", metavar="URL[@REV]", help="the git repository that others install git-gates from")


def run(arguments: Namespace) -> int:
    options = Options(
        source=arguments.source,
    )
    with Repository() as repository:
        for part in PARTS:
            for line in part.install(repository, options):
                print(printable(line))
    return 0
