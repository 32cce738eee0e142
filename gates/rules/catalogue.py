"""The built-in rules, read from the TOML files in `data/`. docs/writing-rules.md describes their keys."""

import os
import re
import zlib
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

from gates.cache import cached
from gates.model import Severity
from gates.tuples import NamedTuple

CATEGORIES = ("secret", "pii", "crypto", "auth", "logging")

# These two go by a name near the value, so a rule that knows the value's own format is preferred to them.
GENERIC_SECRET = "CRY-002"
GENERIC_NUMBER = "PII-002"

_SHARED = "shared.toml"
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
    about_code: bool = False  # what it finds may handle sensitive data, but is none


class Form(NamedTuple):
    """One way in which a rule's subject is written."""

    rule: str
    triggers: list[str]  # for Hyperscan; each ends on the last line of what `pattern` matches
    pattern: str  # for RE2; the last group that matched is the value, and one before it the label
    check: str  # "module.function" in gates.rules.checks, which has the last word
    languages: list[str]  # empty for any text
    label: str  # for a token with no mark of its own: what the name that it is assigned to must match
    lines: int  # how many a match may span, ending with the trigger's
    at_most: Severity


def entries() -> Iterator[dict[str, Any]]:
    """Every rule as it is written, examples included, with its file's defaults filled in."""
    import tomllib

    files = {name: tomllib.loads(content.decode()) for name, content in _files().items()}
    shared = files.pop(_SHARED)
    for tables in files.values():
        defaults = tables.pop("defaults", {})
        inherited = shared["kinds"].get(defaults.get("like"), {}) | defaults
        terms = shared["terms"] | tables.pop("terms", {})
        for rule_id, table in tables.items():
            entry = {"id": rule_id, "terms": terms, **inherited, **table}
            yield entry | {"message": entry["message"].replace("{name}", entry["name"])}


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
    return b" ".join(b"%d:%x" % (len(content), zlib.crc32(content)) for content in _files().values())


def _files() -> dict[str, bytes]:
    contents = {}
    for name in sorted(os.listdir(_FOLDER)):
        if name.endswith(".toml"):
            with open(os.path.join(_FOLDER, name), "rb", buffering=0) as file:
                contents[name] = file.read()
    return contents


@cache
def _tables() -> tuple[dict[str, tuple[Any, ...]], list[tuple[Any, ...]]]:
    return cached("catalogue", fingerprint(), _parse)


def _parse() -> tuple[dict[str, tuple[Any, ...]], list[tuple[Any, ...]]]:
    rules, rows = {}, []
    for entry in entries():
        rules[entry["id"]] = tuple(entry.get(field) for field in Rule._fields)
        rows += [tuple(_form(entry | own)) for own in entry.get("form", [{}])]
    return rules, rows


def _form(keys: dict[str, Any]) -> Form:
    def expanded(text: str) -> str:
        return re.sub(r"\{\{([a-z]+)\}\}", lambda term: expanded(keys["terms"][term[1]]), text)

    pattern = keys.get("pattern", "")
    return Form(
        rule=keys["id"],
        triggers=[expanded(trigger) for trigger in keys.get("triggers", [])],
        pattern=expanded(pattern if isinstance(pattern, str) else "|".join(pattern)),
        check=keys["check"],
        languages=keys.get("languages", []),
        label=keys.get("label", ""),
        lines=keys.get("lines", 1),
        at_most=keys.get("at_most", "error"),
    )
