"""Which plan files a branch has written."""

from collections.abc import Iterable, Iterator

from gates.model import Branch, FileChange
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
