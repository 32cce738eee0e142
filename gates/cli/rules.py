from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from difflib import get_close_matches

from gates.changes.files import policy_on_disk
from gates.errors import CannotCheck
from gates.policy import Policy
from gates.rules.catalogue import Rule
from gates.rules.reference import examples, standards
from gates.rules.scanner import Scanner
from gates.text import json_text, plural, printable


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "examples:\n  gates rules\n  gates rules CRY-001\n  gates rules pii"
    parser.add_argument("id", nargs="?", metavar="ID", help="a rule to explain, or a category to list")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="what to write to standard output")


def run(arguments: Namespace) -> int:
    policy = policy_on_disk()
    rules = sorted(Scanner(policy.scan_rules).rules(), key=lambda rule: (rule.id.startswith("SEC-"), rule.id))
    wanted = (arguments.id or "").lower()
    named = [rule for rule in rules if rule.id.lower() == wanted]
    chosen = named or [rule for rule in rules if not wanted or wanted in (rule.category, rule.also)]
    if not chosen:
        nearest = get_close_matches(wanted.upper(), [rule.id for rule in rules], 1)
        hint = f"did you mean {nearest[0]}? " if nearest else ""
        raise CannotCheck(f"the scan has no rule {arguments.id!r}", f"{hint}`gates rules` lists them")
    if arguments.format == "json":
        fields = ("id", "name", "category", "message", "suggestion", "cwe", "pci")
        entries = [{key: getattr(r, key) for key in fields} | {"severity": _severity(r, policy)} for r in chosen]
        print(json_text({"schema": 1, "rules": entries}))
    else:
        print("\n".join(map(printable, _explanation(named[0], policy) if named else _table(chosen, policy))))
    return 0


def _severity(rule: Rule, policy: Policy) -> str:
    return policy.scan_severity.get(rule.id, rule.severity)


def _table(rules: list[Rule], policy: Policy) -> Iterator[str]:
    ids, categories = max(len(rule.id) for rule in rules), max(len(rule.category) for rule in rules)
    for rule in rules:
        yield f"{rule.id:{ids}}  {rule.category:{categories}}  {_severity(rule, policy):7}  {rule.name}"
    yield f"{plural(len(rules), 'rule')}; `gates rules ID` explains one"


def _explanation(rule: Rule, policy: Policy) -> Iterator[str]:
    severity = _severity(rule, policy)
    yield f"{rule.id}  {rule.name}"
    yield f"  category: {rule.category}"
    yield f"  severity: {severity}" + (f" (by the policy; {rule.severity} by default)" * (severity != rule.severity))
    yield f"  message: {rule.message}"
    yield f"  fix: {rule.suggestion}"
    if standards(rule):
        yield f"  standards: {standards(rule)}"
    for own in policy.scan_rules:
        if own.id == rule.id:
            yield f"  pattern: {own.pattern}"
            yield f"  paths: {', '.join(own.paths) or 'all'}"
    for heading in ("finds", "ignores"):
        if lines := examples(rule.id, heading):
            yield from ["", f"  {heading}:", *(f"    {line}" for line in lines)]
