"""Compiler-style text: quiet when all is well."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence

from gates.limits import MAX_FINDINGS_SHOWN
from gates.model import CommitResult, Finding, Report
from gates.report.wording import WAIVED_BY, location, verdict_line
from gates.text import plural, printable

_STYLES = {"error": "1;31", "blocked": "1;31", "warning": "1;33", "info": "1;36", "passed": "1;32", "aside": "2"}
_MOST_ASIDES = 10  # of each kind


def render(report: Report) -> str:
    commits = {commit.id: commit for commit in report.commits}
    blocks = [_finding(finding, commits) for finding in report.findings[:MAX_FINDINGS_SHOWN]]
    if len(report.findings) > MAX_FINDINGS_SHOWN:
        blocks.append([f"and {len(report.findings) - MAX_FINDINGS_SHOWN:,} more; `--format json` lists them all"])
    blocks += [error_lines(error) for error in report.errors]
    closing = [_paint(printable(line), "aside") for line in _asides(report)]
    blocks.append([*closing, _paint(printable(verdict_line(report)), report.verdict)])
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def error_lines(error: str) -> list[str]:
    first, *rest = map(printable, error.split("\n"))
    return [f"{_paint('error:', 'error')} {first}", *(f"  {line.strip()}" for line in rest)]


def _finding(finding: Finding, commits: Mapping[str | None, CommitResult]) -> list[str]:
    commit = commits.get(finding.commit)
    place = [location(finding), f"in {finding.commit[:7]}" if finding.commit else ""]
    if commit and commit.agent:
        place.append(f"({commit.agent})")
    if commit and finding.path is None:
        place.append(commit.subject[:72])
    lines = [" ".join(filter(None, place)), finding.excerpt and f"{finding.line} | {finding.excerpt}"]
    lines += [*finding.details, f"fix: {finding.remedy}"]
    heading = _paint(printable(f"{finding.severity}[{finding.rule}]"), finding.severity)
    return [f"{heading} {printable(finding.message)}", *(f"  {printable(line)}" for line in lines if line)]


def _asides(report: Report) -> Iterator[str]:
    """All that was let through or left out."""
    waived = []
    for finding, by, reason in report.waived:
        where = location(finding) or (finding.commit or "")[:7]
        waived.append(f"{WAIVED_BY[by]}: {finding.rule} {where} ({reason})")
    yield from _first(waived)
    tasks = (task for plan in report.plans for task in plan.tasks if task.state == "skipped")
    yield from _first([f"skipped task: {task.path}:{task.line} {task.text}" for task in tasks])
    paths_by_reason: dict[str, list[str]] = {}
    for entry in report.skipped:
        paths_by_reason.setdefault(entry.reason, []).append(entry.path)
    for reason, paths in paths_by_reason.items():
        more = f" and {plural(len(paths) - 3, 'other')}" if len(paths) > 3 else ""
        yield f"not scanned ({reason}): {', '.join(paths[:3])}{more}"
    yield from (f"note: {note}" for note in report.notes)
    for commit in report.commits:
        if commit.id is None and commit.agent and report.findings:
            yield f"note: judged as an agent's commit ({commit.agent}), by the {commit.evidence}"


def _first(lines: Sequence[str]) -> Iterator[str]:
    yield from lines[:_MOST_ASIDES]
    if len(lines) > _MOST_ASIDES:
        yield f"and {len(lines) - _MOST_ASIDES:,} more; `--format json` lists them all"


def _paint(text: str, style: str) -> str:
    colour = sys.stdout and sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour else text
