"""The plan gate on work in progress, where a plan that is not yet committed counts."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from gates.guard.edits import Edits
from gates.guard.model import Denial
from gates.guard.places import top_of
from gates.guard.session import Session
from gates.guard.wording import as_denial
from gates.guard.workspace import Workspace
from gates.model import Finding
from gates.plans.source import is_planned_source

if TYPE_CHECKING:
    from gates.changes.case import Case
    from gates.git import Repository
    from gates.plans.catalog import StoredPlan


def missing_plan(session: Session, edits: Edits) -> list[Denial]:
    workspace = edits.workspace
    # A file of a submodule or another nested repository is never part of this one's commits.
    own = (path for path in edits.paths if top_of(os.path.join(workspace.top, path)) == workspace.top)
    sources = [path for path in own if is_planned_source(path, workspace.policy)]
    if not sources or _plan_still_stands(session, workspace) or not (repository := workspace.repository):
        return []
    from gates.checks import plan

    proposed = {path: edits.versions[path][1] for path in edits.composed}
    change, policy, _ = case = _work_in_progress(session, repository, proposed)
    findings = [result for result in plan.check(change, policy, ()) if isinstance(result, Finding)]
    if not findings:
        files = [path for stored in _plans(case) if not stored.is_empty for path in stored.files]
        if files and proposed.keys().isdisjoint(files):  # one that this very call writes may never be written
            files += _ref_stores(repository.common_dir)
            session.memory.set("plan", [files, _signature(workspace, files)])
        return []
    from gates.git.status import ignored

    return [] if set(ignored(repository.git, sources)) >= set(sources) else list(map(as_denial, findings))


def active_plans(session: Session, workspace: Workspace) -> "list[StoredPlan]":
    return _plans(_work_in_progress(session, workspace.repository, {})) if workspace.repository else []


def _plans(case: "Case") -> "list[StoredPlan]":
    from gates.plans.catalog import plans_of_branch

    return plans_of_branch(case.change.branch(), case.change.tip, case.policy)


def _work_in_progress(session: Session, repository: "Repository", proposed: Mapping[str, bytes | None]) -> "Case":
    from gates.changes.pending import pending_commit
    from gates.changes.worktree import Overlay, overlaid
    from gates.git.status import start_status, status

    listing = start_status(repository.git, repository.root)
    pending = pending_commit(repository, (session.call.client, "guard"))
    blobs = Overlay(repository.root, repository.objects)
    files = blobs.on_disk(status(listing))
    files += [blobs.change(path, pending.change.tip.read(path), new) for path, new in proposed.items()]
    return overlaid(pending, files, blobs)


def _plan_still_stands(session: Session, workspace: Workspace) -> bool:
    """Finding the plan takes most of an edit's time, so it is found again only once it or any branch has moved."""
    files, signature = session.memory.get("plan", None) or ([], None)
    return signature == _signature(workspace, files)


def _ref_stores(git_folder: str) -> list[str]:
    """Whatever moves a branch changes one of these: git puts a ref's file in place by renaming it."""
    folders = [folder for folder, _, _ in os.walk(os.path.join(git_folder, "refs"))]
    return [*folders, os.path.join(git_folder, "packed-refs"), os.path.join(git_folder, "reftable")]


def _signature(workspace: Workspace, files: list[str]) -> list[object]:
    signature: list[object] = [workspace.top, workspace.branch, workspace.head]
    for path in files:
        try:
            facts = os.stat(os.path.join(workspace.top, path))
            signature += [facts.st_mtime_ns, facts.st_size]
        except OSError:
            signature.append(None)
    return signature
