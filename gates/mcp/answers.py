"""What the tools answer. An answer goes into a model's context, so each is cut to size and says what it left out."""

import json
from collections import deque
from collections.abc import Iterable
from typing import Any

from gates.api import judge_scan
from gates.audit.lines import folder_in
from gates.audit.reading import Trail
from gates.audit.verdicts import audited
from gates.audit.views import VIEWS
from gates.errors import CannotCheck
from gates.git import Repository
from gates.limits import MAX_ANSWER_CHARACTERS
from gates.mcp.targets import case_for, inside
from gates.model import Finding, Report, Severity
from gates.plan_status import plan_status, status_document
from gates.policy import POLICY_FILE
from gates.report.json import as_data
from gates.text import printable

_MOST_ENTRIES = 200
_LONGEST_TEXT = 400
_LONGEST_LINE = 2000
_ROOM = MAX_ANSWER_CHARACTERS - 2000  # for lists; the rest is for what stands around them
# Without the excerpt: the agent can read the line itself, unless the guard keeps it from that file.
_FINDING_FIELDS = ("rule", "category", "severity", "path", "line", "column", "message", "remedy")


def compliance(repository: Repository, target: str, rule_set: str, severity: Severity, agent: str) -> dict[str, Any]:
    categories = rule_set.replace(",", " ").split()

    def scan() -> Report:
        return judge_scan(case_for(repository, target), categories, severity)

    report = audited(repository, "compliance_check", target, scan, agent, only=[c for c in categories if c != "all"])
    if report.errors:
        raise CannotCheck("\n".join(report.errors))
    lists = {
        "findings": _fitting(map(_finding, report.findings), _ROOM * 8 // 10),
        "waived": _fitting(({**_finding(f), "by": by, "reason": why} for f, by, why in report.waived), _ROOM // 10),
        "skipped": _fitting(({"path": entry.path, "reason": entry.reason} for entry in report.skipped), _ROOM // 10),
    }
    notes = [
        f"only the first {len(shown):,} of {len(getattr(report, name)):,} under `{name}` are listed; narrow `target`"
        for name, shown in lists.items()
        if len(shown) < len(getattr(report, name))
    ]
    if any(waived.by == "comment" for waived in report.waived):
        notes.append("a `gates:allow` comment waives nothing that an agent's commit introduces: fix such code")
    summary = as_data(report)["summary"]
    del summary["commits"], summary["agent_commits"]
    return {"schema": 1, "verdict": report.verdict, "summary": _clipped(summary), **lists, "notes": notes}


def audit(repository: Repository, format_name: str, since: str | None) -> str:
    trail = Trail(folder_in(repository.common_dir), since or None)
    if format_name == "summary":
        lines = list(VIEWS["summary"](trail))
        shown = _fitting(lines, _ROOM, _LONGEST_LINE)
        notes = [f"{len(lines) - len(shown):,} more lines are left out"] if len(shown) < len(lines) else []
    else:
        newest = deque(enumerate(trail, 1), _MOST_ENTRIES)
        total = newest[-1][0] if newest else 0
        lines = list(VIEWS[format_name](entry for _, entry in newest))
        heading = [lines.pop(0)] if format_name == "csv" else []
        # Whole lines only, since one that is cut would no longer be CSV.
        rows = _fitting(reversed(lines), _ROOM, longest=MAX_ANSWER_CHARACTERS)[::-1]
        shown = [*heading, *rows] or ["no entries"] * (not total)
        notes = [f"these are the newest {len(rows):,} of {total:,} entries"] if len(rows) < total else []
    notes += [trail.caveat] if trail.unreadable else []
    return "\n".join([*shown, *(f"note: {note}" for note in notes)])


def plans(repository: Repository, target: str | None) -> dict[str, Any]:
    inside(repository, POLICY_FILE)
    progress = plan_status([inside(repository, target or ".")], repository.root)
    for plan in progress:
        inside(repository, plan.path)
    entries = sorted(status_document(progress)["plans"], key=lambda plan: not plan["open"])
    # Every plan's counts first, and then as many of the unfinished tasks as there is room for.
    shown = _fitting(({**plan, "phases": [], "tasks": []} for plan in entries), _ROOM // 2)
    notes = [f"only {len(shown):,} of {len(entries):,} plans are listed"] if len(shown) < len(entries) else []
    room, cut = _ROOM - _size(shown), False
    for plan, entry in zip(shown, entries, strict=False):
        tasks = (task for task in entry["tasks"] if task["state"] != "done")
        wanted = {
            "tasks": sorted(tasks, key=lambda task: task["state"] != "open"),
            "phases": entry["phases"] if entry["open"] else [],
        }
        for name, items in wanted.items():
            plan[name] = _fitting(items, room)
            room -= _size(plan[name])
            cut |= len(plan[name]) < len(items)
    notes += ["some tasks or phases are left out, though the counts are whole; give one plan as `target`"] * cut
    return {"schema": 1, "plans": shown, "notes": notes}


def as_text(answer: object) -> str:
    return json.dumps(answer, ensure_ascii=False, separators=(",", ":"))


def _finding(finding: Finding) -> dict[str, Any]:
    return {name: getattr(finding, name) for name in _FINDING_FIELDS}


def _fitting(items: Iterable[Any], room: int, longest: int = _LONGEST_TEXT) -> list[Any]:
    """The first items, as many as there is room for."""
    kept = []
    for item in items:
        item = _clipped(item, longest)
        room -= _size(item) + 1
        if room < 0:
            break
        kept.append(item)
    return kept


def _size(item: object) -> int:
    return len(as_text(item))


def _clipped(item: Any, longest: int = _LONGEST_TEXT) -> Any:
    if isinstance(item, dict):
        return {name: _clipped(value, longest) for name, value in item.items()}
    if isinstance(item, str):
        text = printable(item)
        return text if len(text) <= longest else f"{text[: longest - 1]}…"
    return item
