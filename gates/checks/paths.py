"""The paths gate: an agent touches neither protected files nor the gates' own configuration."""

from collections.abc import Iterator, Sequence

from gates.checks.merges import own_files
from gates.model import Blobs, Change, Commit, FileChange, Finding, Result
from gates.policy import POLICY_FILE, Policy
from gates.protection import Protection, gates_entry, may_run_gates


def check(change: Change, policy: Policy, standing: Sequence[Finding]) -> Iterator[Result]:
    protection = Protection(policy)
    for commit in change.commits:
        if commit.agent is None or commit.reviewed:
            continue
        for file in own_files(commit, change.blobs):
            if commit.id is None and _undoes_last_commit(change, file, protection):
                continue
            verb = "deletes" if file.new is None else "edits" if file.old else "adds"
            if protection.holds_secrets(file.path):
                yield _finding(commit, file, f"an agent {verb} a protected file")
            elif protection.configures_gates(file.path):
                if not _adopting(change, file.path, protection):
                    yield _finding(commit, file, f"an agent {verb} the gates' configuration")
            elif _rewires(file, change.blobs) and not _adopting(change, file.path, protection):
                yield _finding(commit, file, "an agent changes how the gates are run")


def _undoes_last_commit(change: Change, file: FileChange, protection: Protection) -> bool:
    """An amend that takes an agent's own forbidden edit out again looks, to a hook, like another such edit."""
    if not (protection.holds_secrets(file.path) or protection.configures_gates(file.path) or may_run_gates(file.path)):
        return False
    restored = (file.new,) if file.new else ()
    return any(
        last.agent and not last.reviewed and edit.path == file.path and edit.old == restored
        for last in change.branch().commits[-2:-1]
        for edit in last.files
    )


def _rewires(file: FileChange, blobs: Blobs) -> bool:
    if not may_run_gates(file.path):
        return False
    entry = gates_entry(file.path, blobs.read(file.new)) if file.new and file.kind == "file" else None
    if entry and file.old == (file.new,):  # only its mode changed, and git ignores a hook that is not executable
        return True
    return entry not in (_old_entries(file, blobs) or [None])


def _old_entries(file: FileChange, blobs: Blobs) -> list[object]:
    return [gates_entry(file.path, blobs.read(blob)) for blob in file.old]


def _adopting(change: Change, path: str, protection: Protection) -> bool:
    """Whether the base has no policy, and it was an agent that brought the gates into this file on this branch."""
    branch = change.branch()
    if branch.base and branch.base.read(POLICY_FILE) is not None:
        return False
    whole_file = protection.configures_gates(path)
    edits = [
        (commit, file)
        for commit in branch.commits
        for file in commit.files
        if file.path == path and (whole_file or _rewires(file, change.blobs))
    ]
    commit, first = edits[0]
    return commit.agent is not None and not any(first.old if whole_file else _old_entries(first, change.blobs))


def _finding(commit: Commit, file: FileChange, message: str) -> Finding:
    undo = (
        f"rebase that edit out of {commit.id[:7]}"
        if commit.id
        else "take it out of the commit (`git restore --staged`)"
    )
    remedy = f"{undo}, and ask a person to make the change if it is needed"
    return Finding("paths", "protected-path", "paths", "error", message, remedy, file.path, commit=commit.id)
