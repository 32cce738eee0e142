"""A change together with its policy, which is read from before it so that it cannot loosen its own rules."""

from collections.abc import Iterable

from gates.model import Change, Commit, Result, Tree
from gates.policy import POLICY_FILE, Policy, PolicyError, load_policy
from gates.tuples import NamedTuple

_MISNAMED = ".gates.yml"


class Case(NamedTuple):
    change: Change
    policy: Policy
    notes: tuple[Result, ...] = ()  # what the report should say whatever the gates find


def governing_policy(before: Tree | None, tip: Tree, commits: Iterable[Commit]) -> tuple[Policy, tuple[str, ...]]:
    """The policy, and notes on where it is from. An invalid one is could-not-check unless the commits edit it."""
    try:
        policy = load_policy((before or tip).read)
    except PolicyError as error:
        if not any(file.path in error.files for commit in commits for file in commit.files):
            raise
        note = f"{error.path} is invalid (line {error.line}: {error.problem}), so the defaults judge this change"
        return Policy(scan_rule_files=tuple(error.files - {POLICY_FILE})), (note,)
    if before is None and policy != Policy():
        return policy, ("there is no base to read the policy from, so it is the tip's",)
    if policy == Policy() and tip.read(_MISNAMED) is not None:
        return policy, (f"{_MISNAMED} is not read, so the defaults apply; rename it to {POLICY_FILE}",)
    return policy, ()
