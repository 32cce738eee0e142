"""Cursor's todos, which stand in a plan's front matter.

They are read by their keys, not as YAML: agents leave colons unquoted, and that must not hide a task.
"""

from collections.abc import Iterator
from typing import Literal

from gates.model import Task
from gates.patterns import compiled

_STATES: dict[str, Literal["done", "skipped"]] = {
    "completed": "done",
    "complete": "done",
    "done": "done",
    "cancelled": "skipped",
    "canceled": "skipped",
    "skipped": "skipped",
    "deferred": "skipped",
}
_FLOW_PAIR = r"""["']?(\w{1,20})["']?: *("[^"]*"|'[^']*'|[^,{}\[\]]*)"""


def front_matter_length(lines: list[str]) -> int:
    """In lines, with both of its rules."""
    if lines[0].rstrip() != "---" or len(lines) < 3 or not lines[1].partition(":")[0].isidentifier():
        return 0
    return next((index + 1 for index in range(1, len(lines)) if lines[index].rstrip() in ("---", "...")), 0)


def todos(front_matter: list[str]) -> Iterator[Task]:
    for line, fields in _entries(front_matter):
        content, status, name = (" ".join(fields.get(key, ())).strip() for key in ("content", "status", "id"))
        text = (content.lstrip(">|-+ ") or name).strip("\"' ")
        yield Task(line, _STATES.get(status.partition(" #")[0].strip("\"' ").lower(), "open"), text)


def _entries(lines: list[str]) -> list[tuple[int, dict[str, list[str]]]]:
    entries: list[tuple[int, dict[str, list[str]]]] = []
    inside, key = False, ""
    dash_column = key_column = None
    for number, line in enumerate(lines[1:-1], 2):
        if line[:1].isalpha():
            inside = line.startswith("todos:")
            line = line.partition(":")[2]
        text = line.lstrip()
        if not inside or not text or text[0] == "#":
            continue
        column = len(line) - len(text)
        if text.lstrip("-[ ").startswith("{") and (key_column is None or column < key_column):
            pairs = (compiled(_FLOW_PAIR).findall(entry) for entry in text.split("{"))
            entries += [(number, {name: [value] for name, value in entry}) for entry in pairs if entry]
            continue
        if text[:2].rstrip() == "-" and (dash_column is None or column <= dash_column):
            entries.append((number, {}))
            dash_column, key_column, key = column, None, "content"
            text = text[1:].lstrip()
            column = len(line) - len(text)
        if not entries or not text:
            continue
        name, colon, value = text.partition(":")
        if colon and name.isidentifier() and (key_column is None or column <= key_column):
            key, key_column, text = name, column, value.strip()
        entries[-1][1].setdefault(key, []).append(text)
    return entries
