"""Which plan files a branch has written. Nothing here loads the parser, which most commits can do without."""

from collections.abc import Iterable, Iterator

from gates.model import Branch, FileChange, Tree
from gates.plans.layouts import Place, locate
from gates.policy.model import Policy

_NATIVE_FILES = ("plan.md", "checklist.md")


def plan_at(path: str, policy: Policy) -> Place | None:
    """The plan that a path belongs to."""
    return locate(path, policy.plan_layouts)


def plan_files(files: Iterable[FileChange], policy: Policy) -> Iterator[tuple[FileChange, Place]]:
    for file in files:
        if file.kind == "file" and (place := plan_at(file.path, policy)):
            yield file, place


def changed_plan_files(branch: Branch, policy: Policy) -> list[tuple[FileChange, Place]]:
    """Less those in which the branch differs only because it holds commits that have passed review."""
    inherited = {file.path for commit in branch.commits if commit.reviewed for file in commit.files}
    if inherited:
        inherited -= {file.path for commit in branch.commits if not commit.reviewed for file in commit.files}
    return [(file, place) for file, place in plan_files(branch.files, policy) if file.path not in inherited]


def written_places(branch: Branch, policy: Policy) -> dict[Place, list[str]]:
    """The plans that the branch adds or edits, with the files that they may have. To move a plan is neither."""
    changed = changed_plan_files(branch, policy)
    unedited = {blob for file, _ in changed if file.new in (None, *file.old) for blob in file.old}
    written: dict[Place, list[str]] = {}
    for file, place in changed:
        if file.new and file.new not in unedited:
            written.setdefault(place, []).append(file.path)
    for place, paths in written.items():
        if place.layout.tool == "native":
            present = {path.rpartition("/")[2].lower() for path in paths}
            paths += [f"{place.path}/{name}" for name in _NATIVE_FILES if name not in present]
    return written


def wrote_plain_task(branch: Branch, tip: Tree, policy: Policy) -> bool:
    """Whether a plan of the branch has a line that is plainly a task. That will do until the push."""
    return any(
        _has_plain_task(tip.read(path) or b"")
        for place, paths in written_places(branch, policy).items()
        if not place.archived
        for path in paths
    )


def _has_plain_task(data: bytes) -> bool:
    """A box at the margin, with no sign of a note or a strike, that no fence or open comment precedes."""
    in_comment = False
    for line in data.lower().splitlines():
        if b"```" in line or b"~~~" in line or (line.startswith(b"#") and b"optional" in line):
            return False
        if b"<!--" in line or b"-->" in line:
            in_comment = line.rfind(b"<!--") > line.rfind(b"-->")
        elif line.startswith((b"- [ ] ", b"- [x] ")) and not in_comment and not _may_be_skipped(line):
            return True
    return False


def _may_be_skipped(line: bytes) -> bool:
    return any(sign in line for sign in (b"~", b"(", b"defer", b"skip", b"merge", b"optional"))
