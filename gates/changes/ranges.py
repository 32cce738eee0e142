"""Changes made of commits that exist: a branch against its base, an explicit range, any revisions."""

from collections.abc import Collection, Sequence
from functools import cache, partial

from gates.changes.case import Case, governing_policy
from gates.changes.commits import attributed, mark_reviewed, merged_files, net_files, read_commits
from gates.changes.shared import SharedBranches
from gates.errors import CannotCheck
from gates.git import Repository
from gates.git.process import GarbledOutput
from gates.model import Branch, Change, Commit, Stage
from gates.overlap import when_idle


def branch_case(
    repository: Repository,
    label: str,
    tip: str,
    base: str | None,
    *,
    name: str | None,
    stage: Stage = "review",
    reviewed: Collection[str] = (),
    judged: Collection[str] = (),
    outside: Collection[str] = (),
    policy_from: str | None = None,
) -> Case:
    """The commits of `tip` that `base` lacks, under `base`'s policy unless another commit's is named.

    The three collections are tips. What `reviewed` contains gets the scan only; what `judged` contains is part of the
    branch but not of this change; what `outside` contains is not part of it at all.
    """
    revisions = [tip, *(f"^{commit}" for commit in (base, *outside) if commit)]
    # The plan gate is likely to want these, and git takes a while over the commits.
    when_idle(*(f"gates.plans.{module}" for module in ("layouts", "parser", "catalog", "history", "review")))
    commits = read_commits(repository, revisions, label)
    if commits and commits[-1].id != tip:
        raise GarbledOutput("rev-list")
    commits = mark_reviewed(repository, commits, revisions, set(reviewed))
    fresh = repository.commits_in([*revisions, *(f"^{commit}" for commit in judged)]) if judged and commits else None
    return _case(repository, label, tip, policy_from or base, commits, name=name, stage=stage, fresh=fresh)


def current_branch(repository: Repository) -> Case:
    """This branch against the nearest shared one; on a shared branch, what is not yet pushed."""
    if repository.head is None:
        raise CannotCheck("there is no commit to check yet", "check what is staged with `gates check --staged`")
    shared, name = SharedBranches.of_clone(repository), repository.branch
    base = shared.find(name)
    if base is None or base.remote is None:
        base = None if name and name == shared.default else shared.nearest([repository.head], other_than=name)
    if base is None and name not in shared:
        remedy = "give a range, as in `gates check BASE..HEAD`, or run `git remote set-head origin --auto`"
        raise CannotCheck("there is no default branch to compare with: no origin/HEAD, main or master", remedy)
    label = f"{base}..{name or 'HEAD'}" if base else f"all history of {name}"
    reviewed = [tip.commit for tip in shared.tips if tip.remote or tip.name != name]
    return branch_case(repository, label, repository.head, base.commit if base else None, name=name, reviewed=reviewed)


def explicit_range(repository: Repository, text: str) -> Case:
    """`BASE..TIP`, or one revision for all of its history."""
    start, dots, end = text.replace("...", "..").rpartition("..")
    start, end = start or "HEAD", end or "HEAD"
    tip, base = repository.commit(end), repository.commit(start) if dots else None
    shared = SharedBranches.of_clone(repository)
    name = _branch_name(repository, end) or _branch_at(repository, tip)
    others = shared.tips
    onto = _branch_name(repository, start) if dots else None
    if onto not in shared or onto == name:
        # Someone who names a stretch of a shared branch wants it judged, not waved through as reviewed.
        others = [other for other in others if other.name != name and other.commit != tip]
        distances = repository.distances([tip], [other.commit for other in others])
        others = [other for other, distance in zip(others, distances, strict=True) if distance]
    elif name not in shared:
        # Nor is work reviewed because a local branch has been fast-forwarded to it.
        others = [other for other in others if other.name != onto or other.remote]
    label = text if dots else f"all history of {text}"
    reviewed = [other.commit for other in others]
    # A range that starts part-way along a branch is judged with the plan of the whole branch, as a second push is.
    midway = base and not any(branch in shared for branch in (name, onto or _branch_at(repository, base)))
    trunk = shared.nearest([tip]) if midway and not repository.is_shallow else None
    if base and trunk and trunk in others and _forks_before(repository, trunk.commit, base, tip):
        return branch_case(
            repository, label, tip, trunk.commit, name=name, reviewed=reviewed, judged=[base], policy_from=base
        )
    return branch_case(repository, label, tip, base, name=name, reviewed=reviewed)


def _forks_before(repository: Repository, trunk: str, base: str, tip: str) -> bool:
    """Whether `base` has some of the commits that `tip` adds to `trunk`, and `trunk` has none of `base..tip`."""
    on_branch = repository.commits_in([tip, f"^{trunk}"])
    return repository.commits_in([tip, f"^{base}"]) < on_branch


def any_revisions(repository: Repository, revisions: Sequence[str]) -> Case:
    """Whatever `git rev-list` makes of the arguments."""
    label = " ".join(revisions)
    commits = read_commits(repository, revisions, label)
    tips, excluded = repository.ends_of(revisions)
    if not tips:
        raise CannotCheck(f"{label} names no commit", "give a range such as main..HEAD, or HEAD for all history")
    return _case(repository, label, tips[0], excluded[0] if excluded else None, commits, name=None, stage="review")


def _case(
    repository: Repository,
    label: str,
    tip: str,
    base: str | None,
    commits: list[Commit],
    *,
    name: str | None,
    stage: Stage,
    fresh: Collection[str] | None = None,
) -> Case:
    before, after = repository.tree(base) if base else None, repository.tree(tip)
    policy, notes = governing_policy(before, after, commits)
    whole = tuple(attributed(commits, policy))
    own = whole if fresh is None else tuple(commit for commit in whole if commit.id in fresh)
    if any(commit.agent and not commit.reviewed for commit in own):
        after.prepare_paths()  # the plan gate will look through them
    branch = cache(lambda: Branch(name, whole, net_files(repository, whole), before))
    change = Change(stage, label, own, repository.objects, after, branch, partial(merged_files, repository))
    return Case(change, policy, notes)


def _branch_name(repository: Repository, revision: str) -> str | None:
    if revision in ("HEAD", "@"):
        return repository.branch
    for prefix, parts in (("refs/heads/", 2), ("refs/remotes/", 3)):
        for ref in repository.refs:
            if ref.name in (revision, prefix + revision) and ref.name.startswith(prefix):
                return (ref.target or ref.name).split("/", parts)[parts]
    return None


def _branch_at(repository: Repository, commit: str) -> str | None:
    """For a commit named by its id: the current branch if that points at it, else another local one."""
    names = [ref.name for ref in repository.refs if ref.commit == commit and ref.name.startswith("refs/heads/")]
    return names[-1].removeprefix("refs/heads/") if names else None
