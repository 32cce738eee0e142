"""The plan gate: source changes come with a plan, and the plan is finished by the time they are pushed."""

from collections.abc import Iterable, Iterator, Sequence

from gates.checks.merges import own_files
from gates.model import Branch, Change, Commit, Finding, Result
from gates.overlap import when_idle
from gates.plans.source import edits_needing_plan, is_governed, is_planned_source
from gates.policy.model import Policy


def check(change: Change, policy: Policy, standing: Sequence[Finding]) -> Iterable[Result]:
    governed = [commit for commit in change.commits if is_governed(commit, policy)]
    if not governed:
        return ()
    if change.stage == "commit":
        return _check_commit(change, governed, policy)
    # Imported late, like the parser below: most commits never need it, and a hook's time is mostly imports.
    from gates.plans.review import review

    return review(change, _own_work(change), policy)


def _check_commit(change: Change, governed: list[Commit], policy: Policy) -> Iterator[Result]:
    """Work in progress needs a plan, not a finished one."""
    if not any(is_planned_source(file.path, policy) for commit in governed for file in commit.files):
        return
    when_idle("gates.plans.layouts", "gates.plans.parser", "gates.plans.catalog")
    branch = _own_work(change)
    edits = edits_needing_plan(branch, change.blobs, policy)
    if not any(edit.commit == governed[-1].id for edit in edits):
        return
    from gates.plans.catalog import plans_of_branch, written_plans

    # A plan that the branch wrote spares the search of the whole tree for one that bears its name.
    if all(plan.is_empty for plan in written_plans(branch, change.tip, policy)):
        from gates.plans.findings import no_usable_plan

        plans = plans_of_branch(branch, change.tip, policy)
        if all(plan.is_empty for plan in plans):
            yield from no_usable_plan(plans, edits, branch)


def _own_work(change: Change) -> Branch:
    """The branch, with each merge reduced to what it wrote itself."""
    branch = change.branch()
    commits = (c if c.reviewed else c._replace(files=own_files(c, change.blobs)) for c in branch.commits)
    return branch._replace(commits=tuple(commits))
