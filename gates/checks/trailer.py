"""The trailer gate: an agent's commit carries the trailer, and nobody's carries it falsely."""

from collections.abc import Iterator, Sequence

from gates.checks.merges import own_files
from gates.message import TRAILER, TRAILER_KEY, claims_compliance
from gates.model import Blobs, Change, Commit, Finding, Result
from gates.policy import Policy


def check(change: Change, policy: Policy, standing: Sequence[Finding]) -> Iterator[Result]:
    if change.stage == "commit":  # commit-msg writes the trailer after this check
        return
    refuted = refuting(standing)
    for commit in change.commits:
        if commit.reviewed:
            continue
        if not claims_compliance(commit.message):
            if policy.trailer_required and needs_trailer(commit, policy, change.blobs):
                remedy = "run `gates stamp`, which checks the branch's commits and adds the trailer to those that pass"
                misplaced = TRAILER_KEY.lower() in commit.message.lower()
                hint = ": it must read exactly so, in the message's last paragraph" * misplaced
                yield _finding("trailer-missing", f"the commit has no `{TRAILER}` trailer{hint}", remedy, commit)
        elif commit.id in refuted:
            rules = ", ".join(sorted(refuted[commit.id]))
            remedy = "clear the commit's other findings, and the trailer becomes true"
            yield _finding("trailer-false", f"the commit claims `{TRAILER}`, but {rules} blocks it", remedy, commit)


def refuting(findings: Sequence[Finding]) -> dict[str | None, set[str]]:
    """By commit, the rules that make a trailer on it false."""
    rules: dict[str | None, set[str]] = {}
    for finding in findings:
        if finding.severity == "error" and finding.gate in ("scan", "paths"):
            rules.setdefault(finding.commit, set()).add(finding.rule)
    return rules


def needs_trailer(commit: Commit, policy: Policy, blobs: Blobs) -> bool:
    governed = commit.agent is not None or policy.applies_to == "everyone"
    return governed and commit.agent not in policy.trailer_exempt_agents and bool(own_files(commit, blobs))


def _finding(rule: str, message: str, remedy: str, commit: Commit) -> Finding:
    return Finding("trailer", rule, "trailer", "error", message, remedy, commit=commit.id)
