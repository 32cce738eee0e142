from typing import TYPE_CHECKING

from gates.api import run_check
from gates.checks.runner import load_gates_when_idle
from gates.cli.verdicts import add_format, attempt, publish
from gates.git import Repository
from gates.model import Report

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def configure(parser: "ArgumentParser") -> None:
    parser.epilog = """examples:
  gates check                     this branch against the default branch
  gates check origin/main..HEAD   a range, under the policy of origin/main
  gates check --staged            the commit about to be made"""
    what = parser.add_mutually_exclusive_group()
    what.add_argument("range", nargs="?", metavar="BASE..HEAD", help="one revision alone means all of its history")
    what.add_argument("--staged", action="store_true", help="what is staged")
    add_format(parser)


def run(arguments: "Namespace") -> int:
    def check() -> Report:
        load_gates_when_idle()
        with Repository() as repository:
            return run_check(repository, arguments.range, arguments.staged)

    label = arguments.range or ("staged changes" if arguments.staged else "this branch")
    return publish(attempt(label, check), arguments.format)
