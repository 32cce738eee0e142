"""Putting the gates' entries into files that belong to the team, and taking them out again."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from gates.errors import CannotCheck
from gates.install import json_text
from gates.install.agent_settings import is_ours, server

_BEGIN = "git-gates: begin. Written by `gates init`, which replaces whatever is changed here."
_END = "git-gates: end"


def settings_of(path: str, text: str) -> dict[str, Any]:
    try:
        settings = json_text.load(text if text.strip() else "{}")
    except json.JSONDecodeError as error:
        raise _unreadable(path, f"line {error.lineno}: {error.msg}") from None
    if not isinstance(settings, dict):
        raise _unreadable(path, "it is not a JSON object")
    for key in ("hooks", "mcpServers"):
        if not isinstance(settings.get(key, {}), dict):
            raise _unreadable(path, f"{key} is not an object")
    return settings


def _unreadable(path: str, problem: str) -> CannotCheck:
    return CannotCheck(f"{path} cannot be read, so it was left as it is: {problem}", "correct it and run this again")


def our_hooks(settings: Mapping[str, Any]) -> Iterator[tuple[json_text.Path, dict[str, Any]]]:
    """Where each of the gates' handlers is, with the entry of the event's list that holds it."""
    for event, entries in settings.get("hooks", {}).items():
        for index, entry in enumerate(entries if isinstance(entries, list) else ()):
            handlers = entry.get("hooks") if isinstance(entry, dict) else None
            if is_ours(entry) or (isinstance(handlers, list) and handlers and all(map(is_ours, handlers))):
                yield ("hooks", event, index), entry
            elif isinstance(handlers, list):
                yield from (
                    (("hooks", event, index, "hooks", at), entry) for at, h in enumerate(handlers) if is_ours(h)
                )


def with_hooks(path: str, text: str, entries: Mapping[str, dict[str, Any]], versioned: bool) -> str:
    if {where[1]: entry for where, entry in our_hooks(settings_of(path, text))} == entries:
        return text
    text = without_hooks(path, text)
    text = text if text.strip() else "{}\n"
    if versioned and "version" not in settings_of(path, text):
        text = json_text.add(text, (), 1, "version")
    text = _with_section(path, text, "hooks")
    for event, entry in entries.items():
        present = settings_of(path, text)["hooks"]
        if event not in present:
            text = json_text.add(text, ("hooks",), [entry], event)
        elif isinstance(present[event], list):
            text = json_text.add(text, ("hooks", event), entry)
        else:
            raise _unreadable(path, f"hooks.{event} is not a list")
    return text


def without_hooks(path: str, text: str) -> str:
    while found := next(our_hooks(settings_of(path, text)), None):
        text = _pruned(text, found[0])
    return text


def with_server(path: str, text: str) -> str:
    """A server that someone has set up under this name is theirs, and stays."""
    text = _with_section(path, text if text.strip() else "{}\n", "mcpServers")
    present = "gates" in settings_of(path, text)["mcpServers"]
    return text if present else json_text.add(text, ("mcpServers",), server(), "gates")


def without_server(path: str, text: str) -> str:
    entry = settings_of(path, text).get("mcpServers", {}).get("gates")
    is_written_by_us = isinstance(entry, dict) and entry.get("args", [])[-2:] == ["gates", "mcp"]
    return _pruned(text, ("mcpServers", "gates")) if is_written_by_us else text


def _with_section(path: str, text: str, key: str) -> str:
    return text if key in settings_of(path, text) else json_text.add(text, (), {}, key)


def _pruned(text: str, where: json_text.Path) -> str:
    """Without the value there, and without what that leaves empty. Empty if nothing of the owner's is left."""
    while True:
        text, where = json_text.remove(text, where), where[:-1]
        parent = json_text.load(text)
        for step in where:
            parent = parent[step]
        if parent or not where:
            return "" if "".join(text.split()) in ("{}", '{"version":1}') else text


def with_block(path: str, text: str, body: str) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    block = f"{_comment(path, _BEGIN)}\n{body}{_comment(path, _END)}\n".replace("\n", newline)
    if found := _block(path, text):
        return text[: found.start(1)] + block + text[found.end(1) :]
    return text + newline * bool(text) + block


def without_block(path: str, text: str) -> str:
    found = _block(path, text)
    return text[: found.start()] + text[found.end() :] if found else text


def _block(path: str, text: str) -> re.Match[str] | None:
    begin, end = (re.escape(_comment(path, mark)) for mark in (_BEGIN, _END))
    # With its end mark deleted, a block must not swallow the owner's text up to the end of a later one.
    return re.search(rf"(?s)(?:\r?\n)?({begin}(?:(?!{begin}).)*?{end}(?:\r?\n|\Z))", text)


def _comment(path: str, words: str) -> str:
    return f"# {words}" if path.endswith(".toml") else f"<!-- {words} -->"
