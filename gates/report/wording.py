"""The phrases that every format shares. They hold users' text as it is: escaping is the format's job."""

from collections import Counter

from gates.model import Finding, Report
from gates.text import plural

WAIVED_BY = {
    "comment": "waived by a comment",
    "trailer": "waived by a trailer",
    "policy": "allowed by the policy",
    "override": "overridden",
}


def verdict_line(report: Report) -> str:
    """Such as "blocked: 2 errors in 4 commits (3 by agents)"."""
    if report.verdict == "error":
        return f"could not check {report.label}"
    counts = Counter[str](finding.severity for finding in report.findings)
    found = [plural(counts[severity], noun) for severity, noun in _NOUNS.items() if counts[severity]]
    rollout = "; not enforced (`enforce: false`)" if counts["error"] and report.verdict == "passed" else ""
    return f"{report.verdict}: {', '.join(found) or 'no findings'} in {subject(report)}{rollout}"


_NOUNS: dict[str, str] = {"error": "error", "warning": "warning", "info": "note"}


def subject(report: Report) -> str:
    made = [commit for commit in report.commits if commit.id]
    if report.commits and not made:
        return plural(report.files, "file")
    by_agents = sum(commit.agent is not None for commit in made)
    return plural(len(made), "commit") + (
        f" ({by_agents:,} by {'an agent' if by_agents == 1 else 'agents'})" * bool(by_agents)
    )


def location(finding: Finding) -> str:
    """Such as "src/pay.py:12:9". Empty for a finding about a whole commit."""
    if finding.path is None:
        return f"message line {finding.line}" if finding.line else ""
    return ":".join(str(part) for part in (finding.path, finding.line, finding.column) if part)


def description(finding: Finding) -> list[str]:
    """A finding's lines, for a format that shows its place by other means. The fix comes before what may be cut."""
    commit = f" (commit {finding.commit[:7]})" if finding.commit else ""
    return [f"{finding.message}{commit}", f"fix: {finding.remedy}", *finding.details]
