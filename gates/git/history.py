"""Commits and their messages, from `rev-list`."""

from collections.abc import Sequence

from gates.git.process import GarbledOutput, Git
from gates.model import Commit

# A record ends in NUL and a newline. The message shares a field, so that no field can open with a newline.
_FIELDS = ("%H", "%P", "%ct", "%an <%ae>", "%cn <%ce>%n%B")
_FORMAT = ("--no-commit-header", "--encoding=UTF-8", "--format=" + "%x00".join(_FIELDS) + "%x00")


def list_commits(git: Git, revisions: Sequence[str]) -> list[Commit]:
    """Parents first, without their files."""
    output = git.start("rev-list", "--topo-order", "--reverse", *_FORMAT, *revisions, "--").output()
    # An empty range passes, so take git's word for one twice.
    if not output and git.start("rev-list", "--count", *revisions, "--").records() != ["0"]:
        raise GarbledOutput("rev-list")
    return parse_commits(output.decode(errors="surrogateescape"))


def parse_commits(output: str) -> list[Commit]:
    *records, rest = output.split("\0\n")
    if rest:
        raise GarbledOutput("rev-list")
    commits = []
    for record in records:
        fields = record.split("\0")
        if len(fields) != len(_FIELDS):
            raise GarbledOutput("rev-list")
        commit, parents, time, author, last = fields
        committer, _, message = last.partition("\n")
        # Old tools wrote commits with no date.
        seconds = int(time) if time.isdecimal() and len(time) < 12 else 0
        commits.append(Commit(commit, tuple(parents.split()), author, committer, seconds, message))
    return commits
