"""The files that a patch touches: the `*** Begin Patch` format of Codex and opencode, and unified diffs."""

import os
from collections.abc import Iterator
from functools import partial

from gates.guard.model import Access

_MARKS = {"*** Add File:": "add", "*** Update File:": "update", "*** Delete File:": "delete", "*** Move to:": "move"}


class _Section:
    def __init__(self, action: str, path: str) -> None:
        self.action = action
        self.path = path
        self.destination = path
        self.hunks: list[list[str]] = [[]]  # lines, each with its sign


def accesses(patch: str, folder: str) -> Iterator[Access]:
    lines = patch.replace("\r\n", "\n").removesuffix("\n").split("\n")
    is_envelope = any(line.lstrip().startswith(tuple(_MARKS)) for line in lines)
    for section in _envelope(lines) if is_envelope else _unified(lines):
        path, destination = os.path.join(folder, section.path), os.path.join(folder, section.destination)
        if section.action == "delete" or path != destination:
            yield Access("delete", path)
        if section.action != "delete":
            added = "".join(line[1:] + "\n" for hunk in section.hunks for line in hunk if line.startswith("+"))
            content = partial(_replace, added) if section.action == "add" else partial(_apply, section.hunks)
            yield Access("write", destination, content, added, source=path if path != destination else None)


def _envelope(lines: list[str]) -> list[_Section]:
    sections: list[_Section] = []
    for line in lines:
        mark = next((mark for mark in _MARKS if line.lstrip().startswith(mark)), None)
        if mark:
            path = line.lstrip()[len(mark) :].strip()
            if _MARKS[mark] == "move" and sections:
                sections[-1].destination = path
            else:
                sections.append(_Section(_MARKS[mark], path))
        elif sections and not line.startswith("***"):
            _add_line(sections[-1], line)
    return sections


def _unified(lines: list[str]) -> list[_Section]:
    sections: list[_Section] = []
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if line.startswith("+++ ") and before.startswith("--- "):
            old, new = (header[4:].partition("\t")[0].strip('"') for header in (before, line))
            action = "add" if old == "/dev/null" else "delete" if new == "/dev/null" else "update"
            sections.append(_Section(action, old.removeprefix("a/") if action == "delete" else new.removeprefix("b/")))
        elif sections and line[:1] in "+- @" and not (line.startswith("--- ") and after.startswith("+++ ")):
            _add_line(sections[-1], line)
    return sections


def _add_line(section: _Section, line: str) -> None:
    if line.startswith("@@"):
        section.hunks.append([])
    else:
        section.hunks[-1].append(line or " ")


def _replace(new: str, _old: str) -> str:
    return new


def _apply(hunks: list[list[str]], old: str) -> str | None:
    """Like the clients, it finds each hunk by its context, whatever the indentation. None if one does not fit."""
    lines = old.removesuffix("\n").split("\n") if old else []
    trimmed = "\n" + "".join(line.strip() + "\n" for line in lines)
    result: list[str] = []
    line_number = offset = 0
    appended: list[str] = []
    for hunk in hunks:
        expected = "\n" + "".join(line[1:].strip() + "\n" for line in hunk if not line.startswith("+"))
        if expected == "\n":
            appended += [line[1:] for line in hunk]
            continue
        found = trimmed.find(expected, offset)
        if found < 0:
            return None
        skipped = trimmed.count("\n", offset, found)
        result += lines[line_number : line_number + skipped]
        line_number, offset = line_number + skipped, found + len(expected) - 1
        for line in hunk:
            result += [line[1:]] if line.startswith("+") else [] if line.startswith("-") else [lines[line_number]]
            line_number += not line.startswith("+")
    return "".join(line + "\n" for line in (*result, *lines[line_number:], *appended))
