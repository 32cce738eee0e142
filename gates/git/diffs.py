"""Which files differ, from git's `--raw -z` records."""

from collections.abc import Sequence
from typing import Literal

from gates.git.process import Call, GarbledOutput, Git
from gates.model import FileChange

RAW = ("--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none")
STAGED = ("diff-index", "--cached", "--ita-invisible-in-index", *RAW)
_ABSENT, _SUBMODULE = "000000", "160000"
_KINDS: dict[str, Literal["symlink", "submodule"]] = {"120000": "symlink", _SUBMODULE: "submodule"}
_END = "end of output\n"  # diff-tree echoes a line that names no object, which proves that nothing was lost


def parse_record(record: str, path: str) -> FileChange:
    """One record: a colon for each parent, the modes, the ids and a status. The result's mode and id come last."""
    fields = record.lstrip(":").split(" ")
    if len(fields) == 5 and fields[4] == "M" and fields[1] == "100644":  # nine records in ten
        return FileChange(path, fields[3], (fields[2],))
    sides = len(fields) // 2
    if sides < 2 or len(fields) % 2 == 0 or not record.startswith(":"):
        raise GarbledOutput("diff-tree")
    modes, ids = fields[:sides], fields[sides:-1]
    old = tuple([blob for mode, blob in zip(modes[:-1], ids, strict=False) if mode not in (_ABSENT, _SUBMODULE)])
    return FileChange(path, None if modes[-1] == _ABSENT else ids[-1], old, _KINDS.get(modes[-1], "file"))


def parse_commits(output: str) -> list[tuple[FileChange, ...]]:
    """The output of `diff-tree --stdin --always`: each commit's id, then its records."""
    *fields, ending = output.split("\0")
    if ending != _END:
        raise GarbledOutput("diff-tree")
    commits: list[list[FileChange]] = []
    paths: dict[str, str] = {}  # a long history names the same paths over and over
    rest = iter(fields)
    for field in rest:
        if not field.startswith(":"):
            commits.append([])
        elif commits and (path := next(rest, "")):
            commits[-1].append(parse_record(field, paths.setdefault(path, path)))
        else:
            raise GarbledOutput("diff-tree")
    return [tuple(files) for files in commits]


def start_commit_diffs(git: Git) -> Call:
    return git.start("diff-tree", "--stdin", "--always", "--root", "-r", "-c", *RAW)


def commit_diffs(call: Call, commits: Sequence[str]) -> list[tuple[FileChange, ...]]:
    """For each "COMMIT" or "COMMIT PARENT...", the files that differ from every parent."""
    request = "".join(f"{commit}\n" for commit in commits) + _END
    diffs = parse_commits(call.output(request.encode()).decode(errors="surrogateescape"))
    if len(diffs) != len(commits):
        raise GarbledOutput("diff-tree")
    return diffs


def tree_diff(git: Git, old: str, new: str) -> tuple[FileChange, ...]:
    output = git.start("diff-tree", "--stdin", "-r", *RAW).output(f"{old} {new}\n{_END}".encode())
    # For two trees, the heading ends in a newline whatever -z says.
    diffs = parse_commits(output.decode(errors="surrogateescape").replace("\n", "\0", 1))
    return diffs[0]


def staged_diffs(git: Git, commits: Sequence[str]) -> list[tuple[FileChange, ...]]:
    """How the index differs from each commit. GIT_INDEX_FILE is inherited, so `commit -a` and `commit PATH` hold."""
    diffs = []
    for commit, call in [(commit, git.start(*STAGED, commit, "--")) for commit in commits]:
        fields = call.records("\0")
        if len(fields) % 2:
            raise GarbledOutput("diff-index")
        if not fields:  # an empty change passes, so take git's word for one twice
            git.start(*STAGED, "--quiet", commit, "--").output()
        # An unmerged path has no staged content yet, and git refuses to commit until it has.
        pairs = zip(fields[::2], fields[1::2], strict=True)
        diffs.append(tuple(parse_record(record, path) for record, path in pairs if not record.endswith("U")))
    return diffs
