"""The commit that is about to be made."""

import time
from collections.abc import Sequence
from functools import cache, partial

from gates.authorship import Mark
from gates.changes.case import Case, governing_policy
from gates.changes.commits import attributed, is_linear, mark_reviewed, merge_bases, net_files, read_commits
from gates.changes.shared import SharedBranches
from gates.git import Repository, diffs
from gates.git.objects import GitTree
from gates.model import Branch, Change, Commit, FileChange
from gates.policy import Policy


def pending_commit(repository: Repository, shell: Mark | None, message: str = "", merging: Sequence[str] = ()) -> Case:
    """What is staged, under HEAD's policy. `shell` is the agent whose shell this is, if any."""
    parents = (repository.head, *(merging or repository.merge_heads())) if repository.head else ()
    sides = _staged_against(repository, parents)
    files = _differing_from_all(sides)
    author, committer = (repository.settings[f"GIT_{role}_IDENT"].rsplit(" ", 2)[0] for role in ("AUTHOR", "COMMITTER"))
    commit = Commit(None, parents, author, committer, int(time.time()), message, files)
    tip = GitTree(repository.objects, repository.head, sides[0])
    # Against HEAD alone, since merging a branch that repairs the policy is a repair too.
    policy, notes = governing_policy(
        repository.tree(repository.head) if parents else None, tip, [commit._replace(files=sides[0])]
    )
    [commit] = attributed([commit], policy)
    if shell and not commit.agent:
        commit = commit._replace(agent=shell[0], evidence=shell[1])
    branch = cache(partial(_branch, repository, commit, policy))
    merged = [file for side in sides for file in side]
    change = Change("commit", "staged changes", (commit,), repository.objects, tip, branch, lambda _: {None: merged})
    return Case(change, policy, notes)


def _staged_against(repository: Repository, commits: Sequence[str]) -> list[tuple[FileChange, ...]]:
    names = ["HEAD" if commit == repository.head else commit for commit in commits]  # as `started_early` asks for it
    return diffs.staged_diffs(repository.git, names or [repository.empty_tree])


def _differing_from_all(sides: list[tuple[FileChange, ...]]) -> tuple[FileChange, ...]:
    files = sides[0]
    for side in sides[1:]:
        other = {file.path: file.old for file in side}
        files = tuple(file._replace(old=file.old + other[file.path]) for file in files if file.path in other)
    return files


def _branch(repository: Repository, pending: Commit, policy: Policy) -> Branch:
    name = repository.branch
    if not pending.parents:
        return Branch(name, (pending,), pending.files, None, solo=True)
    shared = SharedBranches.of_clone(repository)
    base = shared.find(name) or shared.nearest(pending.parents)
    if base is None or (base.name == name and base.remote is None):
        return Branch(name, (pending,), pending.files, repository.tree(repository.head), solo=True)
    revisions = [*pending.parents, f"^{base.commit}"]
    commits = [] if pending.parents == (base.commit,) else read_commits(repository, revisions, f"{base}..HEAD")
    commits = mark_reviewed(repository, commits, revisions, {tip.commit for tip in shared.tips})
    whole = (*attributed(commits, policy), pending)
    if is_linear(whole):
        files = net_files(repository, whole)
    else:
        files = _differing_from_all(_staged_against(repository, merge_bases(repository, whole)[None]))
    return Branch(name, whole, files, repository.tree(base.commit))
