"""A repository: where it is, its refs and its settings."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from typing import Self

from gates.errors import CannotCheck
from gates.git.diffs import STAGED, tree_diff
from gates.git.objects import CAT_FILE, GitTree, ObjectStore
from gates.git.process import GarbledOutput, Git, GitFailed
from gates.model import FileChange
from gates.tuples import NamedTuple

# A hook's environment points these at its own repository, which is wrong for one that a caller names.
_LOCATING_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")
_FACTS = ("--is-inside-work-tree", "--is-shallow-repository", "--show-object-format", "--git-dir", "--git-common-dir")
_DESCRIBE = ("rev-parse", *_FACTS, "--show-cdup", "--revs-only", "HEAD", "--symbolic-full-name", "HEAD")
_SETTINGS = ("var", "-l")
_REFS = ("for-each-ref", "--format=%(refname) %(objectname) %(symref)", "--sort=HEAD", "refs/heads", "refs/remotes")
_EMPTY_TREES = {
    "sha1": "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    "sha256": "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}


class NotARepository(CannotCheck):
    pass


class Ref(NamedTuple):
    name: str
    commit: str
    target: str  # what a symbolic ref points at


_early: list[Git] = []


@contextmanager
def started_early(*, staged: bool, refs: bool) -> Iterator[None]:
    """For a command with much left to import: git starts on what the next `Repository()` will ask first."""
    with ExitStack() as cleanup:
        with suppress(CannotCheck, OSError):  # that will meet the same failure, and report it
            git = Git(os.path.realpath("."), os.environ)
            cleanup.callback(git.close)
            for words in (_DESCRIBE, *[(*STAGED, "HEAD", "--"), _SETTINGS] * staged, *[_REFS] * refs, CAT_FILE):
                git.expect(*words)
            _early.append(git)
        yield


class Repository:
    """The repository around `path`, or the one that git would find from here. Close it, or use `with`."""

    def __init__(self, path: str | None = None) -> None:
        environment = {name: value for name, value in os.environ.items() if not (path and name in _LOCATING_VARIABLES)}
        start = os.path.realpath(path or ".")
        self.git = _early.pop() if _early and not path else Git(start, environment)
        facts = self._describe()
        self.has_work_tree, self.is_shallow = facts[0] == "true", facts[1] == "true"
        self.empty_tree = _EMPTY_TREES[facts[2]]
        self.git_dir, self.common_dir = (os.path.normpath(os.path.join(start, folder)) for folder in facts[3:5])
        self.root = os.path.normpath(os.path.join(start, facts[5] if self.has_work_tree else ""))
        if self.root != start:  # from a subfolder, plumbing would show only that folder
            self.git.close()
            self.git.folder = self.root
            for name in {"GIT_DIR", "GIT_WORK_TREE"} & environment.keys():
                self.git.environment[name] = os.path.join(start, environment[name])
        self.head, head_ref = self._head(facts[-2:])
        self.branch = head_ref.removeprefix("refs/heads/") if head_ref.startswith("refs/heads/") else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.git.close()

    @cached_property
    def objects(self) -> ObjectStore:
        return ObjectStore(self.git)

    @cached_property
    def settings(self) -> dict[str, str]:
        """The configuration by lower-case key, with GIT_AUTHOR_IDENT and GIT_COMMITTER_IDENT of a commit made now."""
        settings = dict(line.partition("=")[::2] for line in self.git.start(*_SETTINGS).records())
        if "GIT_AUTHOR_IDENT" not in settings or "GIT_COMMITTER_IDENT" not in settings:
            raise GarbledOutput("var")
        return settings

    @cached_property
    def refs(self) -> list[Ref]:
        """Local and remote-tracking branches."""
        refs = [Ref(*line.split(" ")) for line in self.git.start(*_REFS).records()]
        # The current branch is sorted last, so that a listing cut short lacks it.
        if self.head and self.branch and not any(ref.commit == self.head for ref in refs):
            raise GarbledOutput("for-each-ref")
        return refs

    def tree(self, commit: str | None) -> GitTree:
        return GitTree(self.objects, commit)

    def all_files(self, tree: str) -> tuple[FileChange, ...]:
        """The files of a tree or a commit, as additions."""
        return tree_diff(self.git, self.empty_tree, self.objects.get(f"{tree}^{{tree}}").id)

    def find_commit(self, revision: str) -> str | None:
        found = self.objects.find(f"{revision}^{{commit}}")
        return found.id if found else None

    def commit(self, revision: str) -> str:
        """The id of a revision that must exist."""
        if found := self.find_commit(revision):
            return found
        fetch = "git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'" if self.is_shallow else "git fetch"
        raise CannotCheck(f"{revision} is not a commit in this clone", f"check the name, or run `{fetch}`")

    def ends_of(self, revisions: Sequence[str]) -> tuple[list[str], list[str]]:
        """The commits that `rev-list` arguments start from, and those that they exclude."""
        ids = self.git.start("rev-parse", "--revs-only", "--no-flags", *revisions, self.empty_tree).records()
        if ids[-1:] != [self.empty_tree]:  # it only marks the end
            raise GarbledOutput("rev-parse")
        tips = [found for name in ids if not name.startswith("^") and (found := self.find_commit(name))]
        return tips, [self.commit(name[1:]) for name in ids if name.startswith("^")]

    def independent(self, commits: Sequence[str]) -> list[str]:
        """Those that are no ancestor of another."""
        if len(commits) < 2:
            return list(commits)
        found = self.git.start("merge-base", "--independent", *commits).records()
        if not found:
            raise GarbledOutput("merge-base")
        return found

    def distances(self, tips: Sequence[str], bases: Sequence[str]) -> list[int]:
        """For each base, how many commits the tips have that it lacks."""
        calls = [self.git.start("rev-list", "--count", *tips, f"^{base}", "--") for base in bases]
        counts = ["".join(call.records()) for call in calls]
        if not all(count.isdecimal() for count in counts):
            raise GarbledOutput("rev-list")
        return [int(count) for count in counts]

    def commits_in(self, revisions: Sequence[str]) -> set[str]:
        # Through standard input, since a push can name more refs than a command line holds.
        request = "".join(f"{revision}\n" for revision in revisions).encode()
        listing, count = self.git.start("rev-list", "--stdin"), self.git.start("rev-list", "--stdin", "--count")
        commits = set(listing.records(stdin=request))
        # What is not listed goes unjudged, so the listing must be whole.
        if count.records(stdin=request) != [str(len(commits))]:
            raise GarbledOutput("rev-list")
        return commits

    def merge_heads(self) -> list[str]:
        """The other parents of a merge that is under way."""
        try:
            with open(os.path.join(self.git_dir, "MERGE_HEAD"), encoding="ascii") as file:
                return file.read().split()
        except FileNotFoundError:
            return []

    def working_files(self, folders: Sequence[str]) -> Iterator[list[str]]:
        """Under the folders: the tracked files, those with the untracked ones, and what is ignored.

        Git walks the folders for the last two while the caller works on the first. An ignored folder is one entry.
        """
        cached, others = ("--cached", "--deduplicate"), ("--others", "--exclude-standard")
        kinds = (cached, (*others, *cached), (*others, "--ignored", "--directory"))
        first, second, third = [self.git.start("ls-files", "-z", *kind, "--", *folders) for kind in kinds]
        yield (tracked := first.records("\0"))
        kept = second.records("\0")
        if tracked and tracked[-1] not in reversed(kept):  # git lists the tracked ones last
            raise GarbledOutput("ls-files")
        yield kept
        yield third.records("\0")

    def _describe(self) -> list[str]:
        try:
            facts = self.git.start(*_DESCRIBE).records()
        except GitFailed as failure:
            if "not a git repository (or any" in failure.cause:
                raise NotARepository(f"{self.git.folder} is not in a git repository", "run this inside one") from None
            raise
        if len(facts) < len(_FACTS) + (facts[:1] == ["true"]) or facts[2] not in _EMPTY_TREES:
            raise GarbledOutput("rev-parse")
        return facts

    def _head(self, last_facts: list[str]) -> tuple[str | None, str]:
        commit, ref = last_facts
        if len(commit) == len(self.empty_tree) and (ref == "HEAD" or ref.startswith("refs/")):
            return commit, ref
        # No commit yet. That changes which policy applies, so it is confirmed and not inferred from silence.
        verify = self.git.start("rev-parse", "--quiet", "--verify", "HEAD")
        if verify.output(accept=(0, 1)) or not verify.process.returncode:
            raise GarbledOutput("rev-parse")
        return None, "".join(self.git.start("symbolic-ref", "HEAD").records())
