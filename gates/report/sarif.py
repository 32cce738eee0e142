"""SARIF 2.1.0, within what GitHub's code scanning takes.

It has no fingerprints: GitHub's upload computes its own, and one of ours would be a hash of a line with a secret.
"""

from typing import Any
from urllib.parse import quote

from gates import __version__
from gates.limits import MAX_SARIF_RESULTS
from gates.model import Finding, Report, Waived
from gates.policy import POLICY_FILE
from gates.report.wording import WAIVED_BY, description
from gates.rules import catalogue
from gates.rules.model import SENSITIVE_CATEGORIES
from gates.text import json_text, printable

_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
_SECURITY_SEVERITY = {"error": "8.0", "warning": "5.0", "info": "2.0"}  # high, medium and low to GitHub
_SECURITY_CATEGORIES = (*SENSITIVE_CATEGORIES, "crypto", "auth")

# These findings' own words are about one file or plan, and a rule's help must hold for all: (what, fix).
_GATE_RULES = {
    "protected-path": ("An agent changed a protected file", "Take the edit out, and ask a person to make it."),
    "plan-missing": ("Source changed with no plan", "Run `gates plan new NAME`, list the steps and commit the plan."),
    "plan-incomplete": ("The plan has open tasks", 'Finish and tick them, or mark one "(deferred: reason)".'),
    "plan-empty": ("The plan has no tasks", 'List the steps as "- [ ] task" lines.'),
    "plan-tasks-dropped": ("Open tasks were removed from a plan", "Put them back, then finish or defer them."),
    "plan-phase-order": ("A phase was begun before an earlier one was done", "Finish the earlier phase first."),
    "plan-tick-unbacked": ("A ticked task names a file that is not there", "Add the file, or correct the task."),
    "trailer-missing": ("The commit has no Compliance-Check trailer", "Run `gates stamp`."),
    "trailer-false": ("The commit's Compliance-Check trailer is false", "Clear the commit's other findings."),
    "policy-invalid": ("The change leaves the policy invalid", "Correct the line that the finding names."),
}


def render(report: Report) -> str:
    entries = [*((finding, None) for finding in report.findings), *((w.finding, w) for w in report.waived)]
    kept = entries[:MAX_SARIF_RESULTS]
    first = {finding.rule: finding for finding, _ in reversed(kept)}
    index = {rule: at for at, rule in enumerate(sorted(first))}
    notices = [("error", error) for error in report.errors]
    notices += [("warning", f"{entry.path} was not scanned: {entry.reason}") for entry in report.skipped]
    notices += [("note", note) for note in report.notes]
    if len(entries) > len(kept):
        notices.append(("warning", f"{len(entries) - len(kept):,} results are left out; `--format json` has them all"))
    invocation = {
        "executionSuccessful": not report.errors,
        "exitCode": report.exit_status,
        "toolExecutionNotifications": [
            {"level": level, "message": _message(notice.split("\n"))} for level, notice in notices
        ],
    }
    driver = {"name": "git-gates", "version": __version__, "rules": [_rule(first[rule]) for rule in index]}
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, waived, index[finding.rule]) for finding, waived in kept],
        "properties": {"verdict": report.verdict, "checked": report.label},
    }
    schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
    return json_text({"$schema": schema, "version": "2.1.0", "runs": [run]}) + "\n"


def _rule(finding: Finding) -> dict[str, Any]:
    name, tags = finding.rule, [finding.category]
    what, fix = _GATE_RULES.get(finding.rule, (finding.message, finding.remedy))
    if finding.rule in catalogue.rule_ids():
        rule = catalogue.rule(finding.rule)
        name, what, fix = rule.name, rule.message, rule.suggestion
        tags += [f"external/cwe/cwe-{rule.cwe:03}"] if rule.cwe else []
    properties: dict[str, object] = {"tags": tags}
    if finding.category in _SECURITY_CATEGORIES:
        properties = {"tags": ["security", *tags], "security-severity": _SECURITY_SEVERITY[finding.severity]}
    return {
        "id": finding.rule,
        "name": name,
        "shortDescription": _message([what]),
        "fullDescription": _message([what]),
        "help": _message([what, f"fix: {fix}"]),
        "defaultConfiguration": {"level": _LEVELS[finding.severity]},
        "properties": properties,
    }


def _result(finding: Finding, waived: Waived | None, rule_index: int) -> dict[str, Any]:
    suppressions = []  # on every result or on none, says the standard
    if waived:
        kind = "inSource" if waived.by == "comment" else "external"
        suppressions.append({"kind": kind, "justification": printable(f"{WAIVED_BY[waived.by]}: {waived.reason}")})
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.severity],
        "message": _message(description(finding)),
        "locations": [_location(finding)],
        "suppressions": suppressions,
        "properties": {"gate": finding.gate, "commit": finding.commit},
    }


def _location(finding: Finding) -> dict[str, Any]:
    # GitHub refuses a whole upload over one result with no file, so a finding about a commit stands at the policy.
    uri = quote(finding.path or POLICY_FILE, errors="surrogateescape")
    region = {"startLine": (finding.path and finding.line) or 1}
    if finding.path and finding.column:
        region["startColumn"] = finding.column
    location: dict[str, Any] = {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
    if finding.path is None and finding.commit:
        location["logicalLocations"] = [{"name": finding.commit, "kind": "commit"}]
    return location


def _message(lines: list[str]) -> dict[str, str]:
    # Even in plain text, SARIF reads [text](target) as a link.
    return {"text": "\n".join(map(printable, lines)).replace("](", "] (")}
