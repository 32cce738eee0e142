"""Findings and denials, as an agent reads them."""

from collections.abc import Iterable

from gates.guard.model import Denial
from gates.model import Finding
from gates.text import printable

_MOST_LISTED = 8
_LONGEST_LINE = 400
_LONGEST_TEXT = 8000  # Claude Code cuts a hook's text off at 10,000


def as_denial(finding: Finding) -> Denial:
    where = ":".join(str(part) for part in (finding.path, finding.line) if part) or (finding.commit or "")[:7]
    reason = f"{where}: {finding.message}" if where else finding.message
    return Denial(finding.rule, reason, finding.remedy, (finding.excerpt, *finding.details))


def listed(heading: str, denials: Iterable[Denial]) -> str:
    """Mask them first: half of a secret would no longer be known for one."""
    distinct = list(dict.fromkeys(denials))
    lines = [heading]
    for rule, reason, remedy, details in distinct[:_MOST_LISTED]:
        lines += [f"[{rule}] {reason}", *(f"  {line}" for line in details if line), f"  fix: {remedy}"]
    if len(distinct) > _MOST_LISTED:
        lines.append(f"and {len(distinct) - _MOST_LISTED:,} more")
    return "\n".join(shortened(printable(line), _LONGEST_LINE) for line in lines)[:_LONGEST_TEXT]


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
