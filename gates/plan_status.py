"""The progress of the plans on disk, for `gates plan status` and for agents' tools."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

from gates.changes.files import Folder, FolderTree, working_files
from gates.checks.runner import masked_progress
from gates.errors import CannotCheck
from gates.git import NotARepository, Repository
from gates.model import PlanProgress, Task
from gates.plans.catalog import active_places, read_file, read_plans
from gates.plans.delivery import by_phase
from gates.policy import Policy, load_policy
from gates.rules.scanner import Scanner


def plan_status(targets: Sequence[str] = (), folder: str = ".") -> list[PlanProgress]:
    """An entry for each file named, and for each plan under a folder named; by default, the repository's plans.

    Archived plans are listed only when a file of theirs is named. Secrets in the text are masked.
    """
    try:
        repository = Repository(folder)
    except NotARepository:
        repository = None
    with repository or nullcontext():
        work_tree = repository if repository and repository.has_work_tree else None
        root = work_tree.root if work_tree else os.path.realpath(folder)
        disk = Folder(root)
        policy = load_policy(FolderTree(disk).read)
        plans: list[PlanProgress] = []
        for target in targets or [root]:
            location = os.path.join(folder, target)
            if os.path.isdir(location):
                plans += _plans_under(work_tree, target, folder, policy)
            elif os.path.isfile(location):
                parent, name = os.path.split(location)
                path = os.path.relpath(os.path.join(os.path.realpath(parent), name), root).replace(os.sep, "/")
                plans.append(PlanProgress(path, read_file(path, disk.read(path), policy).tasks))
            else:
                raise CannotCheck(
                    f"{target} is no file or folder", "check the path; it is relative to the working folder"
                )
    mask = Scanner(policy.scan_rules).mask
    return [masked_progress(plan, mask) for plan in plans]


def status_document(plans: Sequence[PlanProgress]) -> dict[str, Any]:
    """The JSON shape."""
    entries = [
        {
            "path": plan.path,
            **_counts(plan.tasks),
            "phases": [{"title": phase.title, **_counts(phase.tasks)} for phase in by_phase(plan.tasks)],
            "tasks": [task._asdict() for task in plan.tasks],
        }
        for plan in plans
    ]
    return {"schema": 1, "plans": entries}


def _plans_under(repository: Repository | None, target: str, folder: str, policy: Policy) -> list[PlanProgress]:
    if set(os.listdir(os.path.join(folder, target))) <= {".git"}:
        return []
    change = working_files(repository, [target], folder).change
    paths = (file.path for file in change.commits[0].files if file.kind == "file")
    return [plan.progress for plan in read_plans(active_places(paths, policy), change.tip, policy)]


def _counts(tasks: Sequence[Task]) -> dict[str, int]:
    return {state: sum(task.state == state for task in tasks) for state in ("open", "done", "skipped")}
