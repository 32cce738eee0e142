"""Which commits an event brings, and which commit's policy judges them."""

from collections.abc import Iterable, Sequence

from gates.changes.case import Case
from gates.changes.ranges import branch_case
from gates.changes.shared import BranchTip, SharedBranches
from gates.ci.events import ASK_FOR_RANGE, Event, Proposal, Push, Queue
from gates.errors import CannotCheck
from gates.git import Repository

_FETCH = (
    "check out with `fetch-depth: 0` (GitHub) or `GIT_DEPTH: 0` (GitLab), "
    "or run `git fetch {unshallow}origin '+refs/heads/*:refs/remotes/origin/*'`"
)


def event_case(repository: Repository, event: Event) -> Case | None:
    """None for a deletion, which brings nothing."""
    if event.head is None:
        return None
    head = repository.find_commit(event.head)
    if head is None:
        remedy = (
            f"check out with `fetch-depth: 0` (GitHub) or `GIT_DEPTH: 0` (GitLab), or `git fetch origin {event.head}`"
        )
        raise CannotCheck(f"the event's commit {event.head} is not in this clone", remedy)
    if isinstance(event, Proposal):
        return _proposal(repository, event, head)
    shared = SharedBranches.of_clone(repository)
    shared = SharedBranches(repository, shared.known, event.default or shared.default)
    return (
        _queue(repository, event, head, shared) if isinstance(event, Queue) else _push(repository, event, head, shared)
    )


def _proposal(repository: Repository, event: Proposal, head: str) -> Case:
    clone = SharedBranches.of_clone(repository)
    known = _without_the_forks(repository, clone.known, event, head) if event.from_fork else list(clone.known)
    tracked = [tip.commit for tip in known if tip.name == event.target]
    known = [tip for tip in known if tip.name != event.target]
    if target := _newest_before(repository, head, [*tracked, _merged_into(repository, event, head), *event.target_ids]):
        known.append(BranchTip(event.target, None, target))
    if event.from_fork is False and event.source:  # the repository's own branch, whether or not it was fetched
        known.append(BranchTip(event.source, None, head))
    shared = SharedBranches(repository, known, event.default or clone.default or event.target)
    # A request stacked on another is judged with it: its target has passed no review, and nor has that policy.
    base = shared.find(event.target) if event.target in shared else shared.nearest([head])
    if base is None:
        raise _no_base(repository, event.target if event.target in shared else shared.default)
    label = f"{base.name}..{event.source or head[:7]}"
    case = branch_case(repository, label, head, base.commit, name=event.source, reviewed=_commits(shared.tips))
    if base.name == event.target:
        return case
    return _noted(
        case, f"{event.target} is not a shared branch, so the commits and the policy are those from {base.name}"
    )


def _without_the_forks(
    repository: Repository, known: Sequence[BranchTip], event: Proposal, head: str
) -> list[BranchTip]:
    """The branches, less any that came from the fork: its `main` or `develop` is only a name."""
    remotes = {tip.remote for tip in known if tip.remote and _is_address_of(event.fork, repository, tip.remote)}
    # In a clone of the fork, the local branches are the fork's too.
    kept = [tip for tip in known if (tip.remote or "origin") not in remotes]
    return [tip for tip in kept if tip.name != event.source or not _contains(repository, tip.commit, head)]


def _is_address_of(project: str | None, repository: Repository, remote: str) -> bool:
    url = repository.settings.get(f"remote.{remote}.url", "").lower().rstrip("/").removesuffix(".git")
    return project is not None and url.endswith((f"/{project.lower()}", f":{project.lower()}"))


def _merged_into(repository: Repository, event: Proposal, head: str) -> str | None:
    """The target's tip when the trial merge was made."""
    is_trial_merge = repository.find_commit(f"{event.test_merge}^2") == head
    return repository.find_commit(f"{event.test_merge}^1") if is_trial_merge else None


def _newest_before(repository: Repository, head: str, candidates: Iterable[str | None]) -> str | None:
    """Of several sightings of one branch, the latest. A run repeated after the merge still sees its own commits."""
    present = list(
        dict.fromkeys(found for commit in candidates if commit and (found := repository.find_commit(commit)))
    )
    unmerged = [commit for commit, ahead in zip(present, repository.distances([head], present), strict=True) if ahead]
    newest = repository.independent(unmerged or present)
    return next((commit for commit in present if commit in newest), None)


def _queue(repository: Repository, event: Queue, head: str, shared: SharedBranches) -> Case:
    tracked = (tip.commit for tip in shared.known if tip.name == event.target)
    base = (event.base and repository.find_commit(event.base)) or next(tracked, None)
    if base is None:
        raise _no_base(repository, event.target)
    return _reviewed(repository, f"the merge queue of {event.target}", head, base, event.target)


def _push(repository: Repository, event: Push, head: str, shared: SharedBranches) -> Case:
    label, name = f"the push to {event.name}", None if event.is_tag else event.name
    before = repository.find_commit(event.before) if event.before else None
    if name in shared:
        if before:
            return _reviewed(repository, label, head, before, name)
        return _shared_without_past(repository, event, label, head, shared)
    # The whole branch, whatever this push added: its check must stay red until the branch is mended.
    if base := shared.nearest([head]):
        label = f"{base.name}..{event.name}"
        return branch_case(repository, label, head, base.commit, name=name, reviewed=_commits(shared.tips))
    if before and name and shared.default is None:
        case = branch_case(repository, label, head, before, name=name)
        return _noted(case, "there is no default branch to compare with, so only this push's commits were checked")
    raise _no_base(repository, shared.default)


def _shared_without_past(repository: Repository, event: Push, label: str, head: str, shared: SharedBranches) -> Case:
    """A shared branch that is new, or whose old tip a force push has taken out of reach."""
    if event.by_hand:
        raise CannotCheck(f"no push to {event.name} started this run", f"{ASK_FOR_RANGE}, or `--history`")
    # The others may well contain the default branch's tip, and would leave nothing to check.
    base = None if event.name == shared.default else shared.nearest([head], other_than=event.name)
    case = _reviewed(repository, label, head, base.commit if base else None, event.name)
    extent = f"everything since {base.name}" if base else "all its history"
    if event.before is None:
        return _noted(case, f"{event.name} is new, so {extent} was scanned")
    narrower = f"`git fetch origin {event.before}` first would narrow that to the push"
    return _noted(case, f"the old tip of {event.name} is not in this clone, so {extent} was scanned; {narrower}")


def _reviewed(repository: Repository, label: str, head: str, base: str | None, name: str | None) -> Case:
    """A squash keeps the agent's mark and buries the trailer, so only the content can still be judged."""
    return branch_case(repository, label, head, base, name=name, reviewed=[head])


def _no_base(repository: Repository, name: str | None) -> CannotCheck:
    cause = f"the base branch {name} is not in this clone" if name else "there is no default branch in this clone"
    shallow = repository.is_shallow
    return CannotCheck(cause + ", which is shallow" * shallow, _FETCH.format(unshallow="--unshallow " * shallow))


def _contains(repository: Repository, tip: str, commit: str) -> bool:
    return repository.distances([commit], [tip]) == [0]


def _commits(tips: Iterable[BranchTip]) -> list[str]:
    return [tip.commit for tip in tips]


def _noted(case: Case, note: str) -> Case:
    return case._replace(notes=(*case.notes, note))
