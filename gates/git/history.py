"""Commits and their messages, from `rev-list`."""

from collections.abc import Iterable, Iterator, Sequence

from gates.git.process import GarbledOutput, Git
from gates.model import Commit

# A record ends in NUL and a newline. The message shares a field, so that no field can open with a newline.
_END = b"\0\n"
_FIELDS = ("%H", "%P", "%ct", "%an <%ae>", "%cn <%ce>%n%B")
_FORMAT = ("--no-commit-header", "--encoding=UTF-8", "--format=" + "%x00".join(_FIELDS) + "%x00")


def list_commits(git: Git, revisions: Sequence[str]) -> Iterator[Commit]:
    """Parents first, without their files. Git works on while the caller does."""
    commit, call = None, git.start("rev-list", "--topo-order", "--reverse", *_FORMAT, *revisions, "--")
    for commit in parse_commits(call.chunks()):
        yield commit
    # An empty range passes, so take git's word for one twice.
    if commit is None and git.start("rev-list", "--count", *revisions, "--").records() != ["0"]:
        raise GarbledOutput("rev-list")


def parse_commits(chunks: Iterable[bytes]) -> Iterator[Commit]:
    rest = bytearray()
    for chunk in chunks:
        rest += chunk
        if rest.find(_END, max(0, len(rest) - len(chunk) - 1)) >= 0:  # a huge message is not split over and over
            *records, rest = rest.split(_END)
            yield from map(_commit, records)
    if rest:
        raise GarbledOutput("rev-list")


def _commit(record: bytearray) -> Commit:
    fields = record.decode(errors="surrogateescape").split("\0")
    if len(fields) != len(_FIELDS):
        raise GarbledOutput("rev-list")
    commit, parents, time, author, last = fields
    committer, _, message = last.partition("\n")
    # Old tools wrote commits with no date.
    seconds = int(time) if time.isdecimal() and len(time) < 12 else 0
    return Commit(commit, tuple(parents.split()), author, committer, seconds, message)
