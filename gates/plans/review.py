"""The plan gate's verdict on a branch that is pushed or under review."""

from collections.abc import Iterator, Sequence
from itertools import chain

from gates.model import Branch, Change, Finding, Result, Severity, Task
from gates.plans.catalog import StoredPlan, plans_of_branch, plans_of_tree
from gates.plans.delivery import false_claims, overtaken, owed_tasks
from gates.plans.findings import DEFER, finding, incomplete, no_usable_plan
from gates.plans.history import Dropped, History
from gates.plans.layouts import Place
from gates.plans.named_files import missing_files
from gates.plans.source import Edit, edits_needing_plan, is_governed, source_edits
from gates.policy.model import Policy
from gates.text import plural


def review(change: Change, branch: Branch, policy: Policy) -> Iterator[Result]:
    plans = plans_of_branch(branch, change.tip, policy)
    yield from (plan.progress for plan in plans)
    if all(plan.is_empty for plan in plans) and (unplanned := edits_needing_plan(branch, change.blobs, policy)):
        yield from no_usable_plan(plans, unplanned, branch)

    edits = source_edits(branch, policy)
    history = History(branch, change.blobs, policy)
    yield from _dropped(history, edits)

    sources = {edit.file.path for edit in edits}
    newly_done = history.newly_done(plans)
    unfinished: list[Finding] = []
    for plan in plans:
        commit = _responsible(branch, policy, {*sources, *plan.files})
        # Open tasks in the archive are reported as dropped, or were there before.
        owed = [] if plan.place.archived else owed_tasks(plan.content, newly_done)
        if owed and edits:
            unfinished.append(incomplete(plan, owed, commit))
        elif owed:
            yield f"{plan.place.path} is open, and passes as a proposal: the branch changes no source"
        elif plan.content.phased and plan.content.open:
            yield f"{plan.place.path} is delivered in phases: {plural(plan.content.open, 'task')} left for later"
        if policy.plan_phase_order != "off":
            yield from _phase_order(plan, commit, "error" if policy.plan_phase_order == "error" else "warning")
        yield from _unbacked(change, [task for task in plan.content.tasks if task in newly_done], commit)

    if policy.plan_scope == "all":
        own = {plan.place for plan in plans}
        last = _responsible(branch, policy, sources)
        for plan in plans_of_tree(change.tip, policy):
            if plan.place not in own and plan.content.open:
                yield plan.progress
                unfinished.append(incomplete(plan, [task for task in plan.content.tasks if task.state == "open"], last))

    if change.stage == "push" and branch.name and branch.name in policy.plan_wip_branches:
        yield from (f"{item.message}: {branch.name} may be pushed unfinished, but not merged" for item in unfinished)
    else:
        yield from unfinished


def _responsible(branch: Branch, policy: Policy, paths: set[str]) -> str | None:
    """The last governed commit that touches one of the paths, or failing that the last of all."""
    governed = [commit for commit in branch.commits if is_governed(commit, policy)]
    touching = [commit for commit in governed if any(file.path in paths for file in commit.files)]
    return (touching or governed)[-1].id


def _dropped(history: History, edits: Sequence[Edit]) -> Iterator[Finding]:
    for (place, commit), tasks in _grouped(history.dropped(edits)).items():
        message = f"{plural(len(tasks), 'open task')} removed from {place.path}"
        yield finding("plan-tasks-dropped", message, f"put them back; then finish them, or {DEFER}", commit, tasks)
    for (place, commit), tasks in _grouped(history.archived_open()).items():
        message = f"{place.path} was archived with {plural(len(tasks), 'task')} open"
        yield finding("plan-tasks-dropped", message, f"finish and tick them, or {DEFER}", commit, tasks)


def _grouped(dropped: Sequence[Dropped]) -> dict[tuple[Place, str | None], list[Task]]:
    groups: dict[tuple[Place, str | None], list[Task]] = {}
    for task, commit, place in dropped:
        groups.setdefault((place, commit), []).append(task)
    return groups


def _phase_order(plan: StoredPlan, commit: str | None, severity: Severity) -> Iterator[Finding]:
    for claim, phase in false_claims(plan.content):
        message = f'"{phase.title}" is marked complete with {plural(len(phase.open_tasks), "task")} open'
        remedy = "finish and tick them, or take the mark off"
        found = finding("plan-phase-order", message, remedy, commit, phase.open_tasks, severity)
        yield found._replace(path=claim.path, line=claim.line)
    if pair := overtaken(plan.content):
        earlier, later = pair
        message = f'"{later.title}" has ticks while "{earlier.title}" is open'
        remedy = f"finish the earlier phase's tasks first, or {DEFER}"
        yield finding("plan-phase-order", message, remedy, commit, earlier.open_tasks, severity)


def _unbacked(change: Change, ticked: Sequence[Task], commit: str | None) -> Iterator[Finding]:
    if not ticked:
        return
    deleted = (file.path for file in change.branch().files if file.new is None)
    for task, name in missing_files(ticked, chain(change.tip.paths(), deleted)):
        message = f"a ticked task names {name}, which does not exist"
        remedy = "add the file, correct its name in the task, or untick the task"
        yield finding("plan-tick-unbacked", message, remedy, commit, [task], "info")
