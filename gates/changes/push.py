"""A push: one change for each ref that brings something new."""

from collections.abc import Iterator, Sequence

from gates.changes.case import Case
from gates.changes.ranges import branch_case
from gates.changes.shared import BranchTip, SharedBranches
from gates.git import Repository
from gates.model import FileChange
from gates.policy import Policy, PolicyError, load_policy
from gates.tuples import NamedTuple


class Update(NamedTuple):
    """An id of all zeros stands for no object: a new ref, or a deleted one."""

    ref: str  # as the remote names it
    old: str
    new: str


def pushed(
    repository: Repository, updates: Sequence[Update], shared: SharedBranches, remote: str | None
) -> Iterator[Case]:
    """`remote` is None on the server itself."""
    tips = {}
    for update in updates:
        if not update.new.strip("0"):
            continue
        if commit := repository.find_commit(update.new):
            tips[update] = commit
        if commit != update.new:
            yield _tag_case(repository, update, shared)
    if len(tips) > 2:  # `push --tags` may name hundreds of refs that bring nothing
        known = [f"^{tip.commit}" for tip in shared.tips]
        novel = repository.commits_in([*tips.values(), *known])
        tips = {update: tip for update, tip in tips.items() if tip in novel or _is_shared(update, shared)}
    earlier: list[str] = []
    first_base = None  # a shared branch that this very push creates
    for update in sorted(tips, key=lambda update: (not _is_shared(update, shared), _branch_of(update) is None)):
        yield _ref_case(repository, update, tips[update], shared, remote, first_base, earlier)
        earlier.append(tips[update])
        if first_base is None and _is_shared(update, shared):
            first_base = tips[update]


def _branch_of(update: Update) -> str | None:
    return update.ref.removeprefix("refs/heads/") if update.ref.startswith("refs/heads/") else None


def _is_shared(update: Update, shared: SharedBranches) -> bool:
    return _branch_of(update) in shared


def _ref_case(
    repository: Repository,
    update: Update,
    tip: str,
    shared: SharedBranches,
    remote: str | None,
    first_base: str | None,
    earlier: list[str],
) -> Case:
    name = _branch_of(update)
    # After someone else's push, the remote's tip may be unknown here.
    old = repository.find_commit(update.old) if update.old.strip("0") else None
    if name and name in shared:
        nearest = None if old else shared.find(name) or shared.nearest([tip])
        base = old or (nearest.commit if nearest else first_base)
        reviewed = [other.commit for other in shared.tips if other != BranchTip(name, remote, other.commit)]
        return branch_case(repository, update.ref, tip, base, name=name, stage="push", reviewed=reviewed)
    nearest = shared.nearest([tip])
    base = nearest.commit if nearest else first_base
    outside = [] if name else list(earlier)  # a tag adds nothing to the branches pushed with it
    stand_in = None
    if base is None:  # no branch is known to be shared, so all that the remote has is the past
        base, outside = old, [*outside, *shared.published(remote)]
        stand_in = shared.stand_in(tip, name)
    return branch_case(
        repository,
        update.ref,
        tip,
        base,
        name=name,
        stage="push",
        reviewed=[other.commit for other in shared.tips],
        judged=[old] if old and old != base else [],
        outside=outside,
        policy_from=stand_in.commit if stand_in else None,
    )


def _tag_case(repository: Repository, update: Update, shared: SharedBranches) -> Case:
    """What a tag publishes besides commits: its message, and any tree or single file that it points at."""
    from gates.changes.files import files_case

    tag, target = repository.objects.get(update.new), repository.objects.get(f"{update.new}^{{}}")
    files = [
        FileChange(update.ref, found.id) for found in dict.fromkeys((tag, target)) if found.type in ("tag", "blob")
    ]
    files += repository.all_files(target.id) if target.type == "tree" else ()
    base = repository.tree(shared.tips[0].commit if shared.tips else None)
    try:
        policy = load_policy(base.read)
    except PolicyError:  # the commits of this push may be its repair, and they report it if not
        policy = Policy()
    return files_case(update.ref, files, repository.objects, base, policy)
