"""Which commits an event brings, and which commit's policy judges them."""

from collections.abc import Iterable, Sequence

from gates.changes.case import Case
from gates.changes.ranges import branch_case
from gates.changes.shared import BranchTip, SharedBranches
from gates.ci.events import ASK_FOR_RANGE, Event, Proposal, Push, Queue
from gates.errors import CannotCheck
from gates.git import Repository

_ALL_BRANCHES = "'+refs/heads/*:refs/remotes/origin/*'"


def event_case(repository: Repository, event: Event) -> Case | None:
    """None for a deletion, which brings nothing."""
    if event.head is None:
        return None
    head = repository.find_commit(event.head)
    if head is None:
        raise _not_fetched(repository, f"the event's commit {event.head[:7]}", event.head)
    if isinstance(event, Proposal):
        return _proposal(repository, event, head)
    shared = SharedBranches.of_clone(repository)
    shared = SharedBranches(repository, shared.known, event.default or shared.default)
    if isinstance(event, Queue):
        return _queue(repository, event, head, shared)
    return _push(repository, event, head, shared)


def _proposal(repository: Repository, event: Proposal, head: str) -> Case:
    clone = SharedBranches.of_clone(repository)
    known = _without_the_forks(repository, clone.known, event, head) if event.from_fork else list(clone.known)
    default = event.default or _likely_default(repository, event, head, clone)
    into = event.target or default or "BASE"
    tracked = _tip_of(into, known)
    known = [tip for tip in known if tip.name != into]
    # The event's own ids come last: they can lag, and can name a commit that has since been forced off the target.
    merged_into = _merged_into(repository, event, head)
    if target := _newest_before(repository, head, [tracked, *([merged_into] if merged_into else event.target_ids)]):
        known.append(BranchTip(into, None, target))
    if event.from_fork is False and event.source:  # the repository's own branch, whether or not it was fetched
        known.append(BranchTip(event.source, None, head))
    shared = SharedBranches(repository, known, default or into)
    # A request stacked on another is judged with it: its target has passed no review, and nor has that policy.
    base = shared.find(into) if into in shared else shared.nearest([head])
    if base is None:
        raise _no_base(repository, into if into in shared else shared.default)
    label = f"{base.name}..{event.source or head[:7]}"
    case = branch_case(repository, label, head, base.commit, name=event.source, reviewed=_commits(shared.tips))
    if base.name == into:
        return case
    return _noted(case, f"{into} is not a shared branch, so the range and the policy are from {base.name}")


def _likely_default(repository: Repository, event: Proposal, head: str, clone: SharedBranches) -> str | None:
    """Never the request's own branch, which origin/HEAD names in a clone of a working copy: all would pass unseen."""
    tip = _tip_of(clone.default, clone.known)
    if clone.default == event.target or tip is None:
        return clone.default
    if clone.default != event.source and not _contains(repository, tip, head):
        return clone.default
    others = [other for other in clone.known if other.name != clone.default]
    return _likely_default(repository, event, head, SharedBranches(repository, others, None))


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
    found = (repository.find_commit(commit) for commit in candidates if commit)
    present = list(dict.fromkeys(filter(None, found)))
    unmerged = [commit for commit, ahead in zip(present, repository.distances([head], present), strict=True) if ahead]
    newest = repository.independent(unmerged or present)
    return next((commit for commit in present if commit in newest), None)


def _queue(repository: Repository, event: Queue, head: str, shared: SharedBranches) -> Case:
    into = event.target or shared.default
    base = (event.base and repository.find_commit(event.base)) or _tip_of(into, shared.known)
    if base is None:
        raise _no_base(repository, into)
    return _reviewed(repository, f"the merge queue of {into}" if into else "the merge queue", head, base, into)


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
    return _not_fetched(repository, f"the base branch {name}" if name else "the default branch", _ALL_BRANCHES)


def _not_fetched(repository: Repository, what: str, refspec: str) -> CannotCheck:
    shallow = repository.is_shallow
    return CannotCheck(
        f"{what} is not in this clone{', which is shallow' * shallow}",
        "check out with `fetch-depth: 0` (GitHub) or `GIT_DEPTH: 0` (GitLab), "
        f"or run `git fetch {'--unshallow ' * shallow}origin {refspec}`",
    )


def _tip_of(name: str | None, known: Iterable[BranchTip]) -> str | None:
    return next((tip.commit for tip in known if tip.name == name), None)


def _contains(repository: Repository, tip: str, commit: str) -> bool:
    return repository.distances([commit], [tip]) == [0]


def _commits(tips: Iterable[BranchTip]) -> list[str]:
    return [tip.commit for tip in tips]


def _noted(case: Case, note: str) -> Case:
    return case._replace(notes=(*case.notes, note))
