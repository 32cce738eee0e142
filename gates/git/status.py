"""How the working tree differs from the index and from HEAD."""

from collections.abc import Sequence

from gates.git.process import Call, GarbledOutput, Git
from gates.tuples import NamedTuple

_FIELDS = {"1": 8, "u": 10, "?": 1, "!": 1}  # how many come before the path, in each kind of record


class Entry(NamedTuple):
    path: str  # relative to the root
    state: str  # git's two letters, for the index and the working tree; "." is unchanged and "??" untracked
    staged: str | None = None  # the blob in the index


def start_status(git: Git, folder: str, pathspecs: Sequence[str] = (), *, ignored: bool = False) -> Call:
    """The pathspecs are as someone typed them in `folder`, wildcards and all."""
    there = Git(folder, git.environment)
    there.environment["GIT_LITERAL_PATHSPECS"] = "0"
    options = ("--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules")
    return there.start("status", *options, *(["--ignored"] if ignored else []), "--", *pathspecs)


def status(call: Call) -> list[Entry]:
    entries = []
    for record in call.records("\0"):
        if record.startswith("#"):
            continue
        if record[:1] not in _FIELDS:
            raise GarbledOutput("status")
        *fields, path = record.split(" ", _FIELDS[record[0]])
        staged = fields[7] if record[0] == "1" and fields[7].strip("0") else None
        entries.append(Entry(path, fields[1] if len(fields) > 1 else "??", staged))
    return entries


def ignored(git: Git, paths: Sequence[str]) -> list[str]:
    there = Git(git.folder, git.environment)
    del there.environment["GIT_LITERAL_PATHSPECS"]  # check-ignore refuses it
    request = "".join(f"./{path}\0" for path in paths).encode(errors="surrogateescape")
    return [path[2:] for path in there.start("check-ignore", "-z", "--stdin").records("\0", request, accept=(0, 1))]
