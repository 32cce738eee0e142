"""The built-in rules, read from the TOML files in `data/`. docs/writing-rules.md describes their keys."""

import os
import zlib
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any, NamedTuple

from gates.cache import cached
from gates.model import Severity

CATEGORIES = ("secret", "pii", "crypto", "auth", "logging")

_FOLDER = os.path.join(os.path.dirname(__file__), "data")


class Rule(NamedTuple):
    id: str
    name: str
    category: str
    severity: Severity
    message: str
    suggestion: str
    cwe: int | None = None
    pci: str | None = None  # a requirement of PCI DSS 4.0
    also: str | None = None  # a second category that selects it


class Form(NamedTuple):
    """One way in which a rule's subject is written."""

    rule: str
    triggers: list[str]  # for Hyperscan; each ends inside the text that `pattern` matches
    pattern: str  # for RE2, within a line; if it has groups, the one that matched is the finding
    check: str  # "module.function" in gates.rules.checks, which has the last word
    languages: list[str]  # empty for any text
    label: str  # for a token with no mark of its own: what the name that it is assigned to must match


def entries() -> Iterator[dict[str, Any]]:
    """Every rule as it is written, examples included, with its file's defaults filled in."""
    import tomllib

    for content in _files():
        tables = tomllib.loads(content.decode())
        defaults = tables.pop("defaults", {})
        for rule_id, table in tables.items():
            entry = {"id": rule_id, **defaults, **table}
            yield entry | {key: entry[key].replace("{name}", entry["name"]) for key in ("message", "suggestion")}


def rule_ids() -> Collection[str]:
    return _tables()[0].keys()


def rule(rule_id: str) -> Rule:
    return Rule(*_tables()[0][rule_id])


@cache
def forms() -> list[Form]:
    return list(map(Form._make, _tables()[1]))


@cache
def fingerprint() -> bytes:
    """Changes with the content of the catalogue."""
    return b" ".join(b"%d:%x" % (len(content), zlib.crc32(content)) for content in _files())


def _files() -> Iterator[bytes]:
    for name in sorted(os.listdir(_FOLDER)):
        if name.endswith(".toml"):
            with open(os.path.join(_FOLDER, name), "rb") as file:
                yield file.read()


@cache
def _tables() -> tuple[dict[str, tuple[Any, ...]], list[tuple[Any, ...]]]:
    return cached("catalogue", fingerprint(), _parse)


def _parse() -> tuple[dict[str, tuple[Any, ...]], list[tuple[Any, ...]]]:
    rules, rows = {}, []
    for entry in entries():
        rules[entry["id"]] = tuple(entry.get(field) for field in Rule._fields)
        for own in entry.get("form", [{}]):
            form = entry | own
            pattern, check, label = (form.get(key, "") for key in ("pattern", "check", "label"))
            rows.append((entry["id"], form.get("triggers", []), pattern, check, form.get("languages", []), label))
    return rules, rows
