"""Edits a settings file in place, so that its layout, its comments and its line ends stay as their owner left them."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from gates.tuples import NamedTuple

Path = Sequence[str | int]

_STRING = r'"(?:[^"\\]|\\.)*"'
_COMMENT = r"//[^\r\n]*|/\*[\s\S]*?\*/"
_TOKEN = re.compile(rf"{_STRING}|{_COMMENT}|[\[\]{{}},:]|[^\s\[\]{{}},:\"/]+")


class _Node(NamedTuple):
    start: int  # of its key, if it has one
    opening: int  # of its value
    end: int
    children: "dict[str | int, _Node]"


def load(text: str) -> Any:
    """Raises ValueError. Comments are allowed, as in Gemini CLI's settings."""
    blanked = re.sub(rf"({_STRING})|{_COMMENT}", lambda match: match[1] or re.sub(r"[^\n]", " ", match[0]), text)
    return json.loads(blanked)


def add(text: str, path: Path, value: object, key: str | None = None) -> str:
    """Puts a member into the object at `path`, or with no key an item at the end of the array there."""
    node = _find(text, path)
    newline = "\r\n" if "\r\n" in text else "\n"
    unit = match[1] if (match := re.search(r'\n([ \t]+)"', text)) else "  "
    outer = unit * len(path)
    lines = (f"{json.dumps(key)}: " if key else "") + json.dumps(value, indent=unit)
    entry = "".join(newline + outer + unit + line for line in lines.split("\n"))
    if node.children:
        at = max(child.end for child in node.children.values())
        return f"{text[:at]},{entry}{text[at:]}"
    inside = text[node.opening + 1 : node.end - 1].rstrip()
    return text[: node.opening + 1] + inside + entry + newline + outer + text[node.end - 1 :]


def remove(text: str, path: Path) -> str:
    """Takes out a member or an item, with the comma that `add` put before it."""
    parent = _find(text, path[:-1])
    node = parent.children[path[-1]]
    start, end = len(text[: node.start].rstrip()), node.end
    commas = [
        token.start() for token in _tokens(text) if token[0] == "," and parent.opening < token.start() < parent.end
    ]
    before, after = [at for at in commas if at < start], [at for at in commas if at >= end]
    if before:
        return text[: before[-1]] + text[before[-1] + 1 : start] + text[end:]
    if after:
        return text[:start] + text[end : after[0]] + text[after[0] + 1 :]
    return text[:start] + (text[end:].lstrip() if start == parent.opening + 1 else text[end:])


def _tokens(text: str) -> Iterator[re.Match[str]]:
    return (token for token in _TOKEN.finditer(text) if not token[0].startswith("/"))


def _find(text: str, path: Path) -> _Node:
    tokens = (token for token in _tokens(text) if token[0] not in ",:")
    first = next(tokens)
    node = _read(first.start(), first, tokens)
    for step in path:
        node = node.children[step]
    return node


def _read(start: int, first: re.Match[str], tokens: Iterator[re.Match[str]]) -> _Node:
    children: dict[str | int, _Node] = {}
    last = first
    while first[0] in "[{" and (last := next(tokens))[0] not in "]}":
        if first[0] == "{":
            children[json.loads(last[0])] = _read(last.start(), next(tokens), tokens)
        else:
            children[len(children)] = _read(last.start(), last, tokens)
    return _Node(start, first.start(), last.end(), children)
