"""What every kind of change needs to know about a run of commits."""

from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from gates.authorship import Authorship
from gates.errors import CannotCheck
from gates.git import Repository, diffs, history
from gates.model import Commit, FileChange
from gates.policy import Policy

_WORTH_SHARING = 500  # commits


def read_commits(repository: Repository, revisions: Sequence[str], name: str) -> list[Commit]:
    """With their files, parents first."""
    call = diffs.start_commit_diffs(repository.git)  # it starts up while rev-list works
    commits = list(history.list_commits(repository.git, revisions))
    require_depth(repository, commits, name)
    ids = [str(commit.id) for commit in commits]
    files = diffs.commit_diffs(call, ids) if len(ids) < _WORTH_SHARING else _diffs_on_all_cores(repository, ids)
    return [commit._replace(files=changed) for commit, changed in zip(commits, files, strict=True)]


def _diffs_on_all_cores(repository: Repository, ids: list[str]) -> list[tuple[FileChange, ...]]:
    from gates.workers import cores, shared_out

    parts = 2 * cores()  # more than one each, since old commits have smaller trees
    size = len(ids) // parts + 1

    def plain_diffs(numbers: Iterable[int]) -> dict[int, object]:
        found: dict[int, object] = {}
        for number in numbers:
            call, part = diffs.start_commit_diffs(repository.git), ids[number * size : (number + 1) * size]
            found[number] = [list(map(tuple, files)) for files in diffs.commit_diffs(call, part)]
        return found

    by_number = ChainMap(*shared_out(parts, cores() - 1, plain_diffs, plain_diffs))
    return [tuple(map(FileChange._make, files)) for number in range(parts) for files in by_number[number]]


def require_depth(repository: Repository, commits: Sequence[Commit], name: str) -> None:
    # At a shallow clone's edge a commit seems to have no parents, and so to add every file.
    if repository.is_shallow and not all(commit.parents for commit in commits):
        raise CannotCheck(
            f"this clone is shallow and holds too little history for {name}",
            "run `git fetch --unshallow`; in CI, check out with `fetch-depth: 0` (GitHub) or `GIT_DEPTH: 0` (GitLab)",
        )


def attributed(commits: Iterable[Commit], policy: Policy) -> list[Commit]:
    authorship = Authorship(policy.agents_emails, policy.agents_trailers)
    marked = ((commit, authorship.mark(commit.author, commit.committer, commit.message)) for commit in commits)
    return [commit._replace(agent=mark[0], evidence=mark[1]) if mark else commit for commit, mark in marked]


def mark_reviewed(repository: Repository, commits: list[Commit], revisions: list[str], tips: set[str]) -> list[Commit]:
    """Marks those that any of `tips` contains."""
    tips = {tip for tip in tips if f"^{tip}" not in revisions}
    if not (tips and commits):
        return commits
    unreviewed = repository.commits_in([*revisions, *(f"^{tip}" for tip in tips)])
    return [commit if commit.id in unreviewed else commit._replace(reviewed=True) for commit in commits]


def merge_bases(repository: Repository, commits: Sequence[Commit]) -> dict[str | None, list[str]]:
    """For each tip among the commits, where its history leaves them."""
    outside: dict[str | None, frozenset[str]] = {}
    for commit in commits:
        sets = [outside.get(parent, frozenset([parent])) for parent in commit.parents]
        outside[commit.id] = sets[0] if len(sets) == 1 else frozenset().union(*sets)
    parents = {parent for commit in commits for parent in commit.parents}
    tips = {tip: bases for tip, bases in outside.items() if tip not in parents}
    independent = {bases: repository.independent(sorted(bases)) for bases in set(tips.values())}
    return {tip: independent[bases] for tip, bases in tips.items()}


def is_linear(commits: Sequence[Commit]) -> bool:
    """Whether each follows the one before it, so that their net difference needs no call to git."""
    return all(len(commit.parents) < 2 for commit in commits[:1]) and all(
        later.parents == (earlier.id,) for earlier, later in pairwise(commits)
    )


def in_sequence(files: Iterable[FileChange]) -> tuple[FileChange, ...]:
    """The net difference of changes that are made one after another."""
    net: dict[str, FileChange] = {}
    for file in files:
        net[file.path] = file._replace(old=net[file.path].old) if file.path in net else file
    return tuple(file for file in net.values() if file.old != ((file.new,) if file.new else ()))


def net_files(repository: Repository, commits: Sequence[Commit]) -> tuple[FileChange, ...]:
    """The difference that the commits make together."""
    if is_linear(commits):
        return in_sequence(file for commit in commits for file in commit.files)
    bases = merge_bases(repository, commits)
    from_root = (tip for tip in bases if not bases[tip])
    files = [file for tip in from_root for file in repository.all_files(str(tip))]
    if pairs := [" ".join([str(tip), *bases[tip]]) for tip in bases if bases[tip]]:
        files += [file for diff in diffs.commit_diffs(diffs.start_commit_diffs(repository.git), pairs) for file in diff]
    return tuple(dict.fromkeys(files))


def merged_files(repository: Repository, merges: Sequence[Commit]) -> Mapping[str | None, Sequence[FileChange]]:
    sides = [(merge.id, f"{merge.id} {parent}") for merge in merges for parent in merge.parents]
    found = diffs.commit_diffs(diffs.start_commit_diffs(repository.git), [side for _, side in sides])
    files: dict[str | None, list[FileChange]] = {}
    for (merge, _), diff in zip(sides, found, strict=True):
        files.setdefault(merge, []).extend(diff)
    return files
