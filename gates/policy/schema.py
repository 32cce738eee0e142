"""The one definition of the policy and of rule files. It validates them and generates their JSON Schema."""

import posixpath
import re
from typing import Any

from gates.pathset import translate
from gates.policy.shapes import Choice, Flag, ListOf, MapOf, OneOrMore, RuleId, Section, Text, Whole
from gates.rules.team import pattern_problem


def _path_pattern_problem(pattern: str) -> str | None:
    if pattern.startswith(("./", "../")):
        return "a pattern is relative to the repository's root; leave out the leading dots"
    try:
        expressions = [re.compile(expression) for expression, _ in translate([pattern])]
    except (ValueError, re.error):
        expressions = []
    return None if expressions else f"{pattern!r} is not a gitignore-style pattern"


def _file_problem(path: str) -> str | None:
    outside = posixpath.normpath(path).split("/")[0] in ("", "..")
    return "the path must be relative to the repository's root, and inside it" if outside else None


def _id_problem(rule: str) -> str | None:
    return None if re.fullmatch(r"[\w.-]+", rule) else "an id is letters, digits, dots, dashes and underscores"


_TEXT = Text()
_TEXTS = ListOf(_TEXT)
_PATTERN = Text(_path_pattern_problem)
_PATTERNS = ListOf(_PATTERN)
_REGEX = Text(pattern_problem)
_DAYS = Whole(1, 100_000, "a number of days, from 1 up")

_RULES = ListOf(
    Section(
        {
            "id": (Text(_id_problem), "Names the rule in reports and waivers."),
            "name": (_TEXT, "A short title."),
            "category": (_TEXT, "Any word. Matches of `secret` and `pii` rules are masked and count in every commit."),
            "severity": (Choice("error", "warning", "info"), "Only `error`, the default, blocks."),
            "pattern": (_REGEX, "A regular expression in RE2 syntax."),
            "paths": (_PATTERNS, "Where the rule applies; everywhere if absent."),
            "message": (_TEXT, "What is wrong."),
            "suggestion": (_TEXT, "How to fix it."),
        },
        required=("id", "pattern"),
    )
)
_ALLOWANCE = Section(
    {
        "rule": (RuleId(), "The rule to waive."),
        "paths": (_PATTERNS, "Where to waive it; everywhere if absent."),
        "reason": (_TEXT, "Shown beside each waived finding."),
    },
    required=("rule",),
)
_DENIED_COMMAND = Section(
    {
        "pattern": (_REGEX, "A regular expression in RE2 syntax, tried on each simple command."),
        "unless_branch": (OneOrMore(_PATTERN), "Branches on which the command may run."),
        "reason": (_TEXT, "What the agent is told."),
    },
    required=("pattern",),
)
_READING = Section(
    {"paths": (_PATTERNS, "Where it applies."), "doc": (_TEXT, "The document to read before the first edit there.")},
    required=("paths", "doc"),
)

_AGENTS = Section(
    {
        "emails": (_TEXTS, "Addresses that mark an agent, as author, committer or co-author."),
        "trailers": (_TEXTS, "Trailers that mark an agent, as `Key` or `Key: value`."),
    }
)
_SCAN = Section(
    {
        "exclude": (_PATTERNS, "Paths that are not scanned. They are listed as skipped."),
        "severity": (MapOf(RuleId(), Choice("error", "warning", "info", "off")), "Another severity, by rule id."),
        "allow": (ListOf(_ALLOWANCE), "Waivers by rule and path, for everyone."),
        "rules": (_RULES, "The team's own rules."),
        "rule_files": (ListOf(Text(_file_problem)), "JSON or YAML files with more rules."),
    }
)
_PATHS = Section(
    {
        "protect": (_PATTERNS, "More paths that an agent may not touch."),
        "allow": (_PATTERNS, "Paths that are not protected after all. The gates' own configuration always is."),
    }
)
_PLAN = Section(
    {
        "required": (Flag(), "Whether a change to source needs a plan."),
        "paths": (_PATTERNS, "Where source needs a plan; everywhere if absent."),
        "scope": (Choice("change", "all"), "`all`: any open plan in the repository blocks."),
        "phase_order": (Choice("error", "warning", "off"), "The severity of plan-phase-order."),
        "wip_branches": (_PATTERNS, "Branches that may be pushed unfinished. CI still blocks them."),
        "layouts": (_PATTERNS, "More files that are plans."),
        "optional_sections": (_TEXTS, "More headings under which an unticked box is skipped."),
    }
)
_TRAILER = Section(
    {
        "required": (Flag(), "Whether an agent commit needs the trailer. A false one blocks either way."),
        "exempt_agents": (_TEXTS, "Agents that cannot run hooks, as `gates who` names them."),
    }
)
_GUARD = Section(
    {
        "git": (Choice("allow", "deny"), "`deny`: the agent may neither commit nor push."),
        "deny_commands": (ListOf(_DENIED_COMMAND), "The team's own forbidden commands."),
        "read_first": (ListOf(_READING), "Documents to read before editing certain paths."),
        "sensitive_writes": (Choice("deny", "mask"), "What becomes of a write that holds a secret or personal data."),
        "mask_output": (Flag(), "Mask secrets and personal data in what tools return."),
        "after_edit": (_TEXTS, "Ids of pre-commit hooks to run on each edited file."),
    }
)
_AUDIT = Section({"retention_days": (_DAYS, "Delete audit files older than this. Nothing is deleted if absent.")})

POLICY = Section(
    {
        "version": (Whole(1, 1, "1; a policy of a later version needs a later git-gates"), "The format's version."),
        "enforce": (Flag(), "`false` reports without blocking, for a roll-out."),
        "branches": (_PATTERNS, "Shared branches besides the default one."),
        "applies_to": (Choice("agents", "everyone"), "Whom the plan and trailer gates judge."),
        "agents": (_AGENTS, "Marks beyond the built-in ones."),
        "scan": (_SCAN, "The compliance scan."),
        "paths": (_PATHS, "Protected paths."),
        "plan": (_PLAN, "The plan gate."),
        "trailer": (_TRAILER, "The trailer gate."),
        "guard": (_GUARD, "The agent's tool loop."),
        "audit": (_AUDIT, "The audit trail."),
    }
)

RULE_FILE = Section(
    {
        "$schema": (_TEXT, "Ignored."),
        "version": (_TEXT, "The team's own version of the file; ignored."),
        "description": (_TEXT, "Ignored."),
        "rules": (_RULES, "As `scan.rules`."),
        "protectedPaths": (ListOf(_REGEX), "Regular expressions for more protected paths."),
        "auditLogRetentionDays": (_DAYS, "As `audit.retention_days`, which wins if both are set."),
    }
)


def json_schema() -> dict[str, Any]:
    return {"$schema": "http://json-schema.org/draft-07/schema#", "title": "git-gates policy", **POLICY.json_schema()}
