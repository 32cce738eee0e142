"""GitHub's annotations, followed by the text report for the log."""

from collections import Counter
from collections.abc import Iterable, Iterator

from gates.limits import MAX_ANNOTATION_LENGTH, MAX_ANNOTATIONS
from gates.model import Finding, Report
from gates.report import text
from gates.report.wording import description
from gates.text import plural, printable

_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})

Annotation = tuple[str, dict[str, object], Iterable[str]]  # level, properties, the message's lines


def render(report: Report) -> str:
    lines, counts = [], Counter[str]()
    for level, properties, message in _annotations(report):
        counts[level] += 1
        if counts[level] <= MAX_ANNOTATIONS:
            lines.append(_command(level, properties, message))
    if left_out := counts.total() - len(lines):
        lines.append(f"{plural(left_out, 'annotation')} left out: GitHub shows {MAX_ANNOTATIONS} of each level")
    log = "" if report.errors and not report.commits else text.render(report)  # standard error has the cause already
    return "".join(f"{line}\n" for line in lines) + log


def _annotations(report: Report) -> Iterator[Annotation]:
    """Most severe first."""
    for error in report.errors:
        yield "error", {"title": "gates could not check"}, error.split("\n")
    for finding in report.findings:
        yield _LEVELS[finding.severity], _properties(finding), description(finding)
    for note in report.notes:
        yield "notice", {"title": "gates"}, [note]


def _properties(finding: Finding) -> dict[str, object]:
    place = {"file": finding.path, "line": finding.line, "col": finding.column} if finding.path else {}
    return {name: value for name, value in place.items() if value} | {"title": finding.rule}


def _command(level: str, properties: dict[str, object], message: Iterable[str]) -> str:
    fields = (f"{name}={printable(str(value).translate(_PROPERTY_ESCAPES))}" for name, value in properties.items())
    body = "\n".join(map(printable, message))[:MAX_ANNOTATION_LENGTH].translate(_MESSAGE_ESCAPES)
    return f"::{level} {','.join(fields)}::{body}"
