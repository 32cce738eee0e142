"""Reads a labelled set.

A line `[group]` begins a group. Each case is one line: `+` (must be found) or `-` (must not), a path, ` | `, and the
file's content, with ⏎ for a line break and the fields of fakes.py for credentials and personal data.
"""

from pathlib import Path
from typing import NamedTuple

from benchmarks.accuracy.fakes import fill
from gates.rules.scanner import Scanner

FOLDER = Path(__file__).parent
GROUPS = {"secret": "secrets", "pii": "personal"}  # every other category is "code"


class Case(NamedTuple):
    group: str
    positive: bool
    path: str
    template: str
    content: bytes


def read(name: str, seed: int = 0) -> list[Case]:
    cases, group = [], ""
    for line in (FOLDER / f"{name}.cases").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            group = line.strip("[]")
        elif line.startswith(("+", "-")):
            path, template = line[2:].split(" | ", 1)
            content = fill(template.replace("⏎", "\n"), seed) + "\n"
            cases.append(Case(group, line[0] == "+", path, template, content.encode()))
    return cases


def flagged(scanner: Scanner, case: Case) -> bool:
    """A rule of the case's group reports it at full severity: an error that was lowered to a warning is a miss."""
    return any(
        GROUPS.get(hit.category, "code") == case.group and hit.severity == scanner.rule(hit.rule).severity
        for hit in scanner.scan(case.content, case.path)
    )
