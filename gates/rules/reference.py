"""The catalogue for readers. `python -m gates.rules.reference > docs/rules.md` writes the reference page."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import Any

from gates.rules import catalogue
from gates.rules.catalogue import Rule

_INTRODUCTION = """\
# Rules

<!-- Generated from gates/rules/data/ by: python -m gates.rules.reference > docs/rules.md -->

`gates rules` lists these with your policy's severities and your own rules; `gates rules ID` explains one.
[Scanning](scanning.md) says what is read, and when an error is lowered to a warning.

In the examples, a field such as `<alnum:24>` or `<card>` stands for a value that the tests make up. PCI DSS numbers
are requirements of version 4.0 that a finding bears on; a clean scan does not prove that one is met.
"""


def standards(rule: Rule) -> str:
    return ", ".join(f"{name}{number}" for name, number in (("CWE-", rule.cwe), ("PCI DSS ", rule.pci)) if number)


def examples(rule_id: str, key: str) -> list[str]:
    """The lines of a rule's "finds" or "ignores", each example after the name of its file."""
    written = _entries().get(rule_id, {}).get(key, [])
    pairs = [("", example) if isinstance(example, str) else example for example in written]
    width = max((len(path) + 2 for path, _ in pairs if path), default=0)
    return [
        f"{'' if index else path:{width}}{line}" for path, text in pairs for index, line in enumerate(text.split("\n"))
    ]


def page() -> str:
    rules = list(map(catalogue.rule, catalogue.rule_ids()))
    tokens = [rule for rule in rules if "group" in _entries()[rule.id]]
    general = sorted((rule for rule in rules if rule not in tokens), key=lambda rule: rule.id)
    lines = [_INTRODUCTION, "| id | finds | category | severity |", "|---|---|---|---|"]
    lines += [f"| [{r.id}](#{r.id.lower()}) | {r.name} | {r.category} | {r.severity} |" for r in general]
    lines += [f"| [SEC-…](#vendors-tokens) | {len(tokens)} kinds of vendors' tokens | secret | error |", ""]
    lines += [line for rule in general for line in _section(rule)]
    return "\n".join([*lines, *_token_tables(tokens)])


def _section(rule: Rule) -> Iterator[str]:
    yield from [f"## {rule.id}", "", f"{rule.name} ({standards(rule)}). Fix: {rule.suggestion}.", ""]
    for key in ("finds", "ignores"):
        if lines := examples(rule.id, key):
            yield from [f"{key.title()}:", "", "```text", *lines, "```", ""]


def _token_tables(tokens: list[Rule]) -> Iterator[str]:
    yield from ["## Vendors' tokens", "", f"{standards(tokens[0])}. Fix: {tokens[0].suggestion}.", ""]
    yield "A token shown with a name has no mark of its own, and is found under a name that mentions its vendor.\n"
    for group, members in groupby(tokens, lambda rule: _entries()[rule.id]["group"]):
        yield from [f"### {group}", "", "| id | finds | severity | example |", "|---|---|---|---|"]
        yield from (f"| {r.id} | {r.name} | {r.severity} | `{examples(r.id, 'finds')[0]}` |" for r in members)
        yield ""


@cache
def _entries() -> dict[str, dict[str, Any]]:
    return {entry["id"]: entry for entry in catalogue.entries()}


if __name__ == "__main__":
    print(page(), end="")
