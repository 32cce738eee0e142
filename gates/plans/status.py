"""`gates plan status` as data, for the command and for agents' tools."""

from collections.abc import Sequence
from typing import Any

from gates.model import PlanProgress, Task
from gates.plans.delivery import by_phase

STATES = ("open", "done", "skipped")


def status_document(plans: Sequence[PlanProgress]) -> dict[str, Any]:
    """The JSON shape. The caller masks the plans' text first."""
    return {"schema": 1, "plans": [_entry(plan) for plan in plans]}


def _entry(plan: PlanProgress) -> dict[str, Any]:
    return {
        "path": plan.path,
        **_counts(plan.tasks),
        "phases": [{"title": phase.title, **_counts(phase.tasks)} for phase in by_phase(plan.tasks)],
        "tasks": [task._asdict() for task in plan.tasks],
    }


def _counts(tasks: Sequence[Task]) -> dict[str, int]:
    return {state: sum(task.state == state for task in tasks) for state in STATES}
