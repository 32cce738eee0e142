"""Deletes the days that `audit.retention_days` has let go, and says so in the chain."""

import os

from gates.audit import lines, writer
from gates.changes.shared import SharedBranches
from gates.git import Repository
from gates.policy import load_policy


def apply_retention(common_dir: str, days: int) -> None:
    folder = lines.folder_in(common_dir)
    if not _expired(folder, days):
        return
    # The caller's policy may be an uncommitted edit, or an old commit's. Neither may cost anyone their evidence.
    with Repository(common_dir) as repository:
        shared = SharedBranches.of_clone(repository)
        default = shared.find(shared.default)
        agreed = load_policy(repository.tree(default.commit if default else repository.head).read)
    if agreed.audit_retention_days is None:
        return
    days = max(days, agreed.audit_retention_days)
    with writer.locked(folder) as chain:
        if chain is None or not (expired := _expired(folder, days)):
            return
        paths = [lines.day_file(folder, day) for day in expired]
        last = next(filter(None, map(writer.last_link, reversed(paths))), lines.Link())
        target = expired[0] if len(expired) == 1 else f"{expired[0]} to {expired[-1]}"
        # First the entry, so that a process killed in between leaves no unexplained gap.
        chain.append_own("retention", "delete", target, "deleted", policy=agreed.id, days=days, through=last.seq)
        for path in paths:
            os.unlink(path)


def _expired(folder: str, days: int) -> list[str]:
    oldest_kept = writer.timestamp(days_ago=days)[:10]
    return [day for day in lines.days_in(folder) if day < oldest_kept]
