"""The plans of a tree, and those that belong to a branch."""

from collections.abc import Iterable, Mapping

from gates.model import Branch, PlanProgress, Tree
from gates.plans.layouts import Place, names_branch, possible_plans
from gates.plans.parser import Plan, parse_plan
from gates.plans.written import plan_at, written_places
from gates.policy.model import Policy
from gates.text import decode
from gates.tuples import NamedTuple


class StoredPlan(NamedTuple):
    """A plan's files, read as one."""

    place: Place
    files: tuple[str, ...]
    content: Plan

    @property
    def progress(self) -> PlanProgress:
        return PlanProgress(self.place.path, self.content.tasks)

    @property
    def is_empty(self) -> bool:
        """It holds nobody to anything: every task is skipped, or it has none though its tool writes them."""
        content = self.content
        if content.tasks:
            return content.skipped == len(content.tasks)
        return self.place.layout.boxes == "required"


def read_file(path: str, data: bytes, policy: Policy) -> Plan:
    place = plan_at(path, policy)
    if place and place.layout.boxes == "unused":
        return Plan()
    optional_sections = policy.plan_optional_sections + (place.layout.optional_sections if place else ())
    return parse_plan(decode(data), optional_sections, path)


def active_places(paths: Iterable[str], policy: Policy) -> dict[Place, list[str]]:
    """The paths that are files of plans outside the archives, by plan."""
    places: dict[Place, list[str]] = {}
    for path in possible_plans(paths, policy.plan_layouts):
        if (place := plan_at(path, policy)) and not place.archived:
            places.setdefault(place, []).append(path)
    return places


def plans_of_tree(tree: Tree, policy: Policy) -> list[StoredPlan]:
    """Every plan that is not archived."""
    return read_plans(active_places(tree.paths(), policy), tree, policy)


def plans_of_branch(branch: Branch, tip: Tree, policy: Policy) -> list[StoredPlan]:
    """Those that the branch adds or edits, or that bear its name. With no remote, failing those, any open one."""
    plans = written_plans(branch, tip, policy)
    if any(plan.content.done for plan in plans):
        # Beside the work that was done, a ticket with no tick has only been filed or groomed.
        plans = [plan for plan in plans if plan.content.done or not plan.place.layout.tickets]
    known = {plan.place for plan in plans}
    others = {p: paths for p, paths in active_places(tip.paths(), policy).items() if p not in known}
    named = {place: paths for place, paths in others.items() if branch.name and names_branch(place, branch.name)}
    plans += read_plans(named, tip, policy)
    if branch.solo and all(plan.is_empty for plan in plans):
        plans += [plan for plan in read_plans(others, tip, policy) if plan.content.open]
    return plans


def written_plans(branch: Branch, tip: Tree, policy: Policy) -> list[StoredPlan]:
    written = written_places(branch, policy)
    # What was in the archive already is history, unless the branch ticks in it.
    archived = {place: paths for place, paths in written.items() if place.archived}
    ticks = {plan.place: plan.content.done for plan in read_plans(archived, branch.base, policy)} if branch.base else {}
    return [plan for plan in read_plans(written, tip, policy) if plan.content.done > ticks.get(plan.place, -1)]


def read_plans(places: Mapping[Place, list[str]], tree: Tree, policy: Policy) -> list[StoredPlan]:
    plans = []
    for place in sorted(places):
        # In reverse, plan.md comes before checklist.md.
        paths = sorted(places[place], key=str.lower, reverse=True)
        parts = {path: read_file(path, data, policy) for path in paths if (data := tree.read(path)) is not None}
        content = Plan(
            tuple(task for part in parts.values() for task in part.tasks),
            tuple(claim for part in parts.values() for claim in part.claims),
            any(part.phased for part in parts.values()),
        )
        if parts:
            plans.append(StoredPlan(place, tuple(parts), content))
    return plans
