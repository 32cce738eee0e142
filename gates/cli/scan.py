from typing import TYPE_CHECKING

from gates.api import run_scan
from gates.cli.verdicts import add_format, attempt, publish
from gates.errors import CannotCheck
from gates.model import SEVERITY_RANK, Report
from gates.rules.catalogue import CATEGORIES

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def configure(parser: "ArgumentParser") -> None:
    parser.epilog = """examples:
  gates scan                            every file here that git does not ignore
  gates scan src 'config/**/*.yaml'     folders, files and globs
  gates scan --range HEAD --rules secret   all history, for secrets only"""
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a file, folder or glob (default: .)")
    parser.add_argument("--staged", action="store_true", help="what the staged changes introduce")
    parser.add_argument("--range", nargs="+", metavar="REVS", help="what these commits introduce, as for git rev-list")
    parser.add_argument(
        "--rules", action="append", metavar="CATEGORY", help=f"only {', '.join(CATEGORIES)} or one of the team's own"
    )
    parser.add_argument("--severity", choices=SEVERITY_RANK, default="info", help="the least severity to report")
    add_format(parser)


def run(arguments: "Namespace") -> int:
    revisions = " ".join(arguments.range or ()).split()
    categories = " ".join(arguments.rules or ()).replace(",", " ").split()

    def scan() -> Report:
        if arguments.range and not revisions:  # an unset shell variable must not turn into a scan of something else
            raise CannotCheck("--range is empty", "give a range such as main..HEAD, or HEAD for all history")
        return run_scan(None, arguments.paths, arguments.staged, revisions, categories, arguments.severity)

    label = " ".join(revisions or arguments.paths[:3]) or ("staged changes" if arguments.staged else ".")
    return publish(attempt(label, scan), arguments.format)
