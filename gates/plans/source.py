"""Whose commits the plan gate judges, and whether their source changes need a plan."""

from collections.abc import Iterable, Sequence

from gates.model import Blobs, Branch, Commit, FileChange
from gates.policy.model import Policy
from gates.rules.filetypes import is_source
from gates.tuples import NamedTuple

SMALL_CHANGE_LINES = 5


class Edit(NamedTuple):
    commit: str | None
    file: FileChange


def is_governed(commit: Commit, policy: Policy) -> bool:
    return not commit.reviewed and (commit.agent is not None or policy.applies_to == "everyone")


def is_planned_source(path: str, policy: Policy) -> bool:
    """Whether this is a file that the policy wants a plan for."""
    return policy.plan_required and is_source(path) and (not policy.plan_paths or path in policy.plan_paths)


def source_edits(branch: Branch, policy: Policy) -> list[Edit]:
    """What the governed commits did to the source files in which the branch still differs, oldest first."""
    differing = {file.path for file in branch.files if _is_source_change(file)}
    return [
        Edit(commit.id, file)
        for commit in branch.commits
        if is_governed(commit, policy)
        for file in commit.files
        if file.path in differing
    ]


def edits_needing_plan(branch: Branch, blobs: Blobs, policy: Policy) -> list[Edit]:
    """The `source_edits` that the policy wants a plan for; none if together they are a small change to one file."""
    edits = [edit for edit in source_edits(branch, policy) if is_planned_source(edit.file.path, policy)]
    paths = {edit.file.path for edit in edits}
    net = [file for file in branch.files if file.path in paths]
    if len(net) == 2 and {(file.new is None, bool(file.old)) for file in net} == {(True, True), (False, False)}:
        gone, added = sorted(net, key=lambda file: file.new is not None)
        return [] if _is_small([added._replace(old=gone.old)], blobs) else edits  # a rename
    # The net difference forgives what was undone; the commits' own forgive a person's work in the same file.
    if len(net) == 1 and (_is_small(net, blobs) or _is_small((edit.file for edit in edits), blobs)):
        return []
    return edits


def _is_source_change(file: FileChange) -> bool:
    return file.kind != "submodule" and file.new not in file.old and is_source(file.path)


def _is_small(files: Iterable[FileChange], blobs: Blobs) -> bool:
    left = SMALL_CHANGE_LINES
    for file in files:
        if file.kind == "submodule":
            continue
        new = blobs.read(file.new).splitlines() if file.new else []
        olds = [blobs.read(blob).splitlines() for blob in file.old] or [[]]
        left -= min(changed_lines(old, new, left) for old in olds)
        if left < 0:
            return False
    return True


def changed_lines(old: Sequence[bytes], new: Sequence[bytes], limit: int) -> int:
    """How many lines must be added, removed or rewritten, or `limit + 1` if more (Ukkonen's edit distance)."""
    reached = {0: -1}  # on each diagonal, how far into `old` the edits so far can get
    for edits in range(limit + 1):
        previous, reached = reached, {}
        for shift in range(max(-edits, -len(old)), min(edits, len(new)) + 1):
            row = max(previous.get(shift, -2) + 1, previous.get(shift - 1, -2), previous.get(shift + 1, -2) + 1)
            row = min(row, len(old), len(new) - shift)
            while row < len(old) and row + shift < len(new) and old[row] == new[row + shift]:
                row += 1
            if row == len(old) and row + shift == len(new):
                return edits
            reached[shift] = row
    return limit + 1
