"""The whole report as JSON. Fields are added within a schema version, never renamed or removed."""

from collections import Counter
from typing import Any

from gates.model import Report
from gates.text import json_text


def render(report: Report) -> str:
    return json_text(as_data(report)) + "\n"


def as_data(report: Report) -> dict[str, Any]:
    counts = Counter(finding.severity for finding in report.findings)
    made = [commit for commit in report.commits if commit.id]
    return {
        "schema": 1,
        "verdict": report.verdict,
        "findings": [finding._asdict() for finding in report.findings],
        "waived": [{**finding._asdict(), "by": by, "reason": reason} for finding, by, reason in report.waived],
        "skipped": [{"path": entry.path, "reason": entry.reason} for entry in report.skipped],
        "plans": [
            {
                "path": plan.path,
                **{state: plan.tally(state) for state in ("open", "done", "skipped")},
                "tasks": [task._asdict() for task in plan.tasks],
            }
            for plan in report.plans
        ],
        "commits": [commit._asdict() for commit in made],
        "notes": report.notes,
        "errors": report.errors,
        "summary": {
            "checked": report.label,
            "policy": report.policy_id,
            "enforced": report.enforced,
            "commits": len(made),
            "agent_commits": sum(commit.agent is not None for commit in made),
            "files": report.files,
            "errors": counts["error"],
            "warnings": counts["warning"],
            "infos": counts["info"],
            "waived": len(report.waived),
            "skipped": len(report.skipped),
        },
    }
