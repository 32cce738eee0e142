import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING

from gates.cli.verdicts import publish
from gates.git import Repository
from gates.text import plural, printable

if TYPE_CHECKING:
    from gates.stamp import Stamping

_MOST_LISTED = 20


def configure(parser: ArgumentParser) -> None:
    parser.epilog = """examples:
  gates stamp                     this branch's commits
  gates stamp origin/main..HEAD   a range that ends at a local branch

Only messages change. If a finding blocks the range, nothing does."""
    parser.add_argument("range", nargs="?", metavar="BASE..HEAD", help="default: this branch against its base")
    parser.add_argument("--drop-signatures", action="store_true", help="rewrite signed commits too, unsigned")


def run(arguments: Namespace) -> int:
    from gates.stamp import stamp  # it imports GitPython, which `gates --help` need not wait for

    with Repository() as repository:
        done = stamp(repository, arguments.range, arguments.drop_signatures)
    status = publish(done.report, "text")
    if done.report.verdict == "passed":
        print("\n".join(map(printable, _lines(done))))
    else:
        sys.stdout.flush()
        print("nothing was stamped: clear the above, then run `gates stamp` again", file=sys.stderr)
    return status


def _lines(done: "Stamping") -> Iterator[str]:
    if not done.stamped:
        yield "nothing to stamp"
        return
    subjects = {commit.id: commit.subject for commit in done.report.commits}
    yield f"stamped {plural(len(done.stamped), 'commit')} on {done.ref.removeprefix('refs/heads/')}"
    for old in done.stamped[:_MOST_LISTED]:
        yield f"  {old[:7]} -> {done.rewritten[old].id[:7]}  {subjects[old][:72]}"
    if len(done.stamped) > _MOST_LISTED:
        yield f"  and {len(done.stamped) - _MOST_LISTED:,} more"
    if unsigned := sum(commit.was_signed for commit in done.rewritten.values()):
        yield f"warning: dropped the signature of {plural(unsigned, 'commit')}"
    for ref in done.left_behind:
        _, kind, name = ref.split("/", 2)
        next_step = "push with `git push --force-with-lease`" if kind == "remotes" else "rebase it if it builds on them"
        yield f"note: {name} still has the old commits; {next_step}"
    yield f"undo: git update-ref {shlex.quote(done.ref)} {done.old_tip} {done.rewritten[done.old_tip].id}"
