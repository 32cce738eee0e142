import signal
import sys
from argparse import ArgumentParser, Namespace

from gates.audit.lines import days_in, folder_in
from gates.audit.reading import Trail
from gates.audit.verify import Verification
from gates.audit.views import VIEWS
from gates.errors import CannotCheck
from gates.git import Repository
from gates.text import printable


def configure(parser: ArgumentParser) -> None:
    parser.epilog = """examples:
  gates audit --since 7d                  a summary of the last week
  gates audit --format csv > trail.csv    every entry, for a spreadsheet
  gates audit --verify                    exits 1 if an entry was edited or removed"""
    parser.add_argument("--since", metavar="TIME", help="a date (2026-03-01), a time in UTC, or an age (12h, 7d)")
    parser.add_argument("--format", choices=VIEWS, help="what to write to standard output (default: summary)")
    parser.add_argument("--verify", action="store_true", help="check the whole hash chain")
    parser.add_argument("--anchor", metavar="HASH", help="with --verify: a last hash from an earlier run, to look for")
    parser.add_argument("--folder", metavar="PATH", help="read a copy of a trail, and not this repository's")


def run(arguments: Namespace) -> int:
    if arguments.verify or arguments.anchor is not None:
        if arguments.since is not None or arguments.format:
            raise CannotCheck("--verify checks the whole trail and lists none of it", "leave out --since and --format")
        verification = Verification(_folder(arguments.folder), arguments.anchor)
        print("\n".join(map(printable, verification.describe())))
        return 1 if verification.fault_count else 0
    trail = Trail(_folder(arguments.folder), arguments.since)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # `gates audit | head` is no failure to report
    sys.stdout.writelines(f"{line}\n" for line in VIEWS[arguments.format or "summary"](trail))
    if trail.unreadable:
        print(f"warning: {trail.caveat}", file=sys.stderr)
    return 0


def _folder(given: str | None) -> str:
    if given is None:
        with Repository() as repository:
            return folder_in(repository.common_dir)
    if not days_in(given):  # a mistyped path must not verify as an empty trail
        raise CannotCheck(f"{given} holds no audit trail", "name the folder that has the .jsonl files")
    return given
