"""A plan's phases taken together: their order, and what a change owes of a plan that is delivered in phases."""

from collections.abc import Collection, Iterator, Sequence

from gates.model import Task
from gates.plans.parser import Claim, Plan
from gates.plans.phases import is_numbered, phase_number
from gates.tuples import NamedTuple


class Phase(NamedTuple):
    title: str | None
    tasks: list[Task]

    @property
    def open_tasks(self) -> list[Task]:
        return [task for task in self.tasks if task.state == "open"]


def by_phase(tasks: Sequence[Task]) -> list[Phase]:
    """In the plan's order. "Phase 2: Import" in plan.md and "Phase 2" in checklist.md are one phase."""
    phases: dict[str | None, Phase] = {}
    for task in tasks:
        phases.setdefault(_key(task.phase), Phase(task.phase, [])).tasks.append(task)
    return list(phases.values())


def ordered_phases(tasks: Sequence[Task]) -> list[Phase]:
    """The phases that a plan numbers, which leaves out sections such as "Checks"."""
    phases = by_phase(tasks)
    return [phase for phase in phases if phase.title and phase_number(phase.title)] or [
        phase for phase in phases if phase.title and is_numbered(phase.title)
    ]


def owed_tasks(plan: Plan, newly_done: Collection[Task]) -> list[Task]:
    """The open tasks that a change must finish: of a phased plan, those of the phases it ticks in, or of the next."""
    steps = [task for task in plan.tasks if not task.path.lower().endswith("/checklist.md")]
    phases = ordered_phases(plan.tasks) or by_phase(steps)
    unfinished = [phase for phase in phases if phase.open_tasks]
    # What stands outside the phases, such as the checklist, is due with the last of them.
    if not (plan.phased and unfinished):
        return [task for task in plan.tasks if task.state == "open"]
    begun = [phase for phase in phases if any(task in newly_done for task in phase.tasks)]
    return [task for phase in begun or unfinished[:1] for task in phase.open_tasks]


def overtaken(plan: Plan) -> tuple[Phase, Phase] | None:
    """The first phase with open tasks, and a later one that has ticks."""
    phases = ordered_phases(plan.tasks)
    waiting = next((position for position, phase in enumerate(phases) if phase.open_tasks), len(phases))
    for phase in phases[waiting + 1 :]:
        if any(task.state == "done" for task in phase.tasks):
            return phases[waiting], phase
    return None


def false_claims(plan: Plan) -> Iterator[tuple[Claim, Phase]]:
    """The phases that are called complete over open boxes."""
    phases = {_key(phase.title): phase for phase in by_phase(plan.tasks)}
    for claim in plan.claims:
        phase = phases.pop(_key(claim.phase), None)
        if phase and phase.open_tasks:
            yield claim, phase


def _key(title: str | None) -> str | None:
    return title and (phase_number(title) or title)
