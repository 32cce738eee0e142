"""The policy gate: no change may leave the policy invalid."""

from collections.abc import Iterator, Sequence

from gates.model import Change, Finding, Result
from gates.policy import POLICY_FILE, Policy, PolicyError, load_policy


def check(change: Change, policy: Policy, standing: Sequence[Finding]) -> Iterator[Result]:
    last_edit = {file.path: commit.id for commit in change.commits for file in commit.files}
    try:
        after = load_policy(change.tip.read)
    except PolicyError as error:
        # Otherwise the branch left its base at a time when the policy was broken, and merging it changes nothing.
        if edited := sorted(error.files & last_edit.keys()):
            remedy = "correct it; once merged, an invalid policy would stop every check"
            location = (error.path, error.line, None, last_edit[edited[0]])
            yield Finding("policy", "policy-invalid", "policy", "error", error.problem, remedy, *location)
        return
    files = {POLICY_FILE, *policy.scan_rule_files, *after.scan_rule_files}
    if change.stage != "commit" and after.id != policy.id and not files.isdisjoint(last_edit):
        yield "this change edits the policy; it is judged by the old one, and the new one takes effect once merged"
