"""The shared branches: the default one and those in the policy's `branches`."""

from collections.abc import Collection, Sequence
from functools import cached_property

from gates.git import Repository
from gates.pathset import PathSet
from gates.policy import PolicyError, load_policy
from gates.tuples import NamedTuple

_USUAL_DEFAULTS = ("main", "master", "trunk", "develop")


class BranchTip(NamedTuple):
    name: str
    remote: str | None
    commit: str

    def __str__(self) -> str:
        return f"{self.remote}/{self.name}" if self.remote else self.name


class SharedBranches:
    """As this clone knows them. A remote's copy is the truth; a local branch stands in only where there is none."""

    def __init__(self, repository: Repository, known: Sequence[BranchTip], default: str | None) -> None:
        self._repository = repository
        self.known = known
        names = {tip.name for tip in known}
        self.default = default or next((name for name in _USUAL_DEFAULTS if name in names), None)

    @classmethod
    def of_clone(cls, repository: Repository, remote: str | None = None, local: bool = True) -> "SharedBranches":
        """`remote` is the one pushed to. Without `local`, only what a remote is known to have counts."""
        tracking = [ref for ref in repository.refs if ref.name.startswith("refs/remotes/")]
        present = dict.fromkeys(ref.name.split("/")[2] for ref in tracking)
        # Other remotes are often contributors' forks, whose main has passed no review.
        remotes = [name for name in dict.fromkeys((remote, "origin", "upstream")) if name and name in present]
        known, default = [], None
        for name in remotes or present:
            prefix = f"refs/remotes/{name}/"
            for ref in tracking:
                if ref.name == f"{prefix}HEAD":
                    default = default or ref.target.removeprefix(prefix)
                elif ref.name.startswith(prefix):
                    known.append(BranchTip(ref.name.removeprefix(prefix), name, ref.commit))
        names = {tip.name for tip in known}
        default = default or next((name for name in _USUAL_DEFAULTS if name in names), None)
        if local:
            # Beside a remote, a branch that was never pushed has passed no review, whatever its name.
            stand_ins = (tip for tip in _local_branches(repository) if tip.name not in names)
            known += [tip for tip in stand_ins if not names or tip.name in _USUAL_DEFAULTS[:2]]
        return cls(repository, known, default)

    @classmethod
    def of_server(cls, repository: Repository, created: Collection[str] = ()) -> "SharedBranches":
        """`created` are the refs that the push calls new. None of them can vouch for its own commits."""
        known = [tip for tip in _local_branches(repository) if f"refs/heads/{tip.name}" not in created]
        return cls(repository, known, repository.branch if repository.head else None)

    @cached_property
    def tips(self) -> list[BranchTip]:
        """The default branch first."""
        return sorted((tip for tip in self.known if tip.name in self), key=lambda tip: tip.name != self.default)

    def __contains__(self, name: str | None) -> bool:
        if name is None:
            return False
        return name == self.default or (self.default is None and name in _USUAL_DEFAULTS) or name in self._others

    def find(self, name: str | None) -> BranchTip | None:
        return next((tip for tip in self.tips if tip.name == name), None)

    def nearest(self, commits: Sequence[str], other_than: str | None = None) -> BranchTip | None:
        """The one that leaves the fewest of the commits' ancestors outside it."""
        return self._nearest([tip for tip in self.tips if tip.name != other_than], commits)

    def stand_in(self, commit: str, name: str | None) -> BranchTip | None:
        """Where no branch is known to be shared, the likeliest to be: a policy from it beats the change's own."""
        local = [tip for tip in _local_branches(self._repository) if tip.name in _USUAL_DEFAULTS]
        return self._nearest([tip for tip in self.known or local if tip.name != name], [commit])

    def _nearest(self, tips: Sequence[BranchTip], commits: Sequence[str]) -> BranchTip | None:
        ids = list(dict.fromkeys(tip.commit for tip in tips))
        if len(ids) < 2:
            return tips[0] if tips else None
        distance = dict(zip(ids, self._repository.distances(commits, ids), strict=True))
        return min(tips, key=lambda tip: distance[tip.commit])

    def published(self, remote: str | None) -> list[str]:
        """The tips of all the remote's branches, shared or not."""
        return [tip.commit for tip in self.known if tip.remote == remote]

    @cached_property
    def _others(self) -> PathSet:
        # From the default branch: a change that could name its own branch as shared would pass as reviewed.
        default = next((tip.commit for tip in self.known if tip.name == self.default), None)
        try:
            return load_policy(self._repository.tree(default).read).branches
        except PolicyError:  # that branch is then the base, and reading the base's policy reports it
            return PathSet()


def _local_branches(repository: Repository) -> list[BranchTip]:
    heads = (ref for ref in repository.refs if ref.name.startswith("refs/heads/"))
    return [BranchTip(ref.name.removeprefix("refs/heads/"), None, ref.commit) for ref in heads]
