"""From the files of a commit, or of a folder, to a `Policy`."""

import posixpath
from collections.abc import Callable
from typing import Any

from gates.cache import cached
from gates.limits import MAX_POLICY_BYTES, MEBIBYTE
from gates.pathset import PathSet
from gates.policy.model import POLICY_FILE, Policy, PolicyError
from gates.rules.catalogue import rule_ids
from gates.rules.model import TeamRule


def load_policy(read: Callable[[str], bytes | None]) -> Policy:
    """The policy among the files that `read` gives by path, or the defaults. Raises `PolicyError`."""
    content = read(POLICY_FILE)
    if content is None:
        return Policy()
    digest, data = _parsed(POLICY_FILE, content)
    fields: dict[str, Any] = {"id": digest}
    for key, value in data.items():
        fields |= {f"{key}_{name}": item for name, item in value.items()} if isinstance(value, dict) else {key: value}
    fields.pop("version", None)
    _add_rule_files(fields, read, content)
    return _build(fields)


def _parsed(path: str, content: bytes) -> tuple[str, dict[str, Any]]:
    if len(content) > MAX_POLICY_BYTES:
        raise PolicyError(path, 1, f"it is larger than the limit of {MAX_POLICY_BYTES // MEBIBYTE} MiB")

    def parse() -> tuple[str, dict[str, Any]]:
        from gates.policy import parsing

        return parsing.parse(path, content)

    return cached("policy", f"{path}\0".encode() + content, parse)


def _add_rule_files(fields: dict[str, Any], read: Callable[[str], bytes | None], policy: bytes) -> None:
    fields["scan_rule_files"] = tuple(map(posixpath.normpath, fields.get("scan_rule_files", ())))
    for path in fields["scan_rule_files"]:
        content = read(path)
        if content is None:
            from gates.rules.scanner import Scanner

            line = policy.partition(b"rule_files")[0].count(b"\n") + 1
            problem = f"scan.rule_files names {Scanner().mask(path)}, which is not there"
            raise PolicyError(POLICY_FILE, line, problem, about=path)
        digest, data = _parsed(path, content)
        fields["id"] += f"+{digest}"
        fields["scan_rules"] = fields.get("scan_rules", ()) + data.get("rules", ())
        fields["paths_protect_regexes"] = fields.get("paths_protect_regexes", ()) + data.get("protectedPaths", ())
        if "auditLogRetentionDays" in data:
            fields.setdefault("audit_retention_days", data["auditLogRetentionDays"])


def _build(fields: dict[str, Any]) -> Policy:
    for name, default in Policy._field_defaults.items():
        if isinstance(default, PathSet) and name in fields:
            fields[name] = PathSet(fields[name], ignore_case=name == "paths_protect")
    rules = tuple(map(_team_rule, fields.get("scan_rules", ())))
    return Policy(**fields)._replace(
        scan_rules=rules,
        scan_severity={_known(rule, rules): level for rule, level in fields.get("scan_severity", {}).items()},
        scan_allow=tuple(
            (
                _known(entry["rule"], rules),
                PathSet(entry.get("paths", ())),
                entry.get("reason", "allowed by the policy"),
            )
            for entry in fields.get("scan_allow", ())
        ),
        trailer_exempt_agents=tuple(map(str.lower, fields.get("trailer_exempt_agents", ()))),
        guard_deny_commands=tuple(
            (entry["pattern"], PathSet(entry.get("unless_branch", ())), entry.get("reason", "the policy forbids it"))
            for entry in fields.get("guard_deny_commands", ())
        ),
        guard_read_first=tuple((PathSet(entry["paths"]), entry["doc"]) for entry in fields.get("guard_read_first", ())),
    )


def _team_rule(entry: dict[str, Any]) -> TeamRule:
    name = entry.get("name", entry["id"])
    return TeamRule(
        id=entry["id"],
        name=name,
        category=entry.get("category", "custom").lower(),
        severity=entry.get("severity", "error"),
        pattern=entry["pattern"],
        message=entry.get("message", name),
        suggestion=entry.get("suggestion", "change the code so that it keeps the team's rule"),
        paths=entry.get("paths", ()),
    )


def _known(reference: tuple[str, int], team_rules: tuple[TeamRule, ...]) -> str:
    """The rule's own spelling. A mistyped id would otherwise leave its setting without effect, unnoticed."""
    rule, line = reference
    known = {known.lower(): known for known in (*rule_ids(), *(team_rule.id for team_rule in team_rules))}
    if rule.lower() not in known:
        from gates.policy.shapes import nearest

        raise PolicyError(
            POLICY_FILE, line, f"unknown rule {rule[:24]!r}; did you mean {nearest(rule, known.values())!r}?"
        )
    return known[rule.lower()]
