"""The policy as the gates see it. Each field is a key of `.gates.yaml`, with its section as a prefix."""

from collections.abc import Mapping

from gates.errors import CannotCheck
from gates.pathset import PathSet
from gates.rules.model import TeamRule
from gates.tuples import NamedTuple

POLICY_FILE = ".gates.yaml"


class PolicyError(CannotCheck):
    """The policy, or a rule file that it names, is invalid."""

    def __init__(self, path: str, line: int, problem: str, about: str = "") -> None:
        super().__init__(
            f"{path}:{line}: {problem}", f"have a person correct {path}; the repair is judged by the defaults"
        )
        self.path = path
        self.line = line
        self.problem = problem
        self.files = {POLICY_FILE, about or path}  # a change to any of these may be the cause, or the repair


class Policy(NamedTuple):
    """`Policy()` is the defaults."""

    id: str = "defaults"  # a digest of the policy and its rule files
    enforce: bool = True
    branches: PathSet = PathSet()
    applies_to: str = "agents"
    agents_emails: tuple[str, ...] = ()
    agents_trailers: tuple[str, ...] = ()
    scan_exclude: PathSet = PathSet()
    scan_severity: Mapping[str, str] = {}
    scan_allow: tuple[tuple[str, PathSet, str], ...] = ()  # rule, paths (everywhere if empty), reason
    scan_rules: tuple[TeamRule, ...] = ()  # those of the rule files too
    scan_rule_files: tuple[str, ...] = ()
    paths_protect: PathSet = PathSet()
    paths_allow: PathSet = PathSet()
    paths_protect_regexes: tuple[str, ...] = ()  # the rule files' `protectedPaths`
    plan_required: bool = True
    plan_paths: PathSet = PathSet()
    plan_scope: str = "change"
    plan_phase_order: str = "warning"
    plan_wip_branches: PathSet = PathSet()
    plan_layouts: PathSet = PathSet()  # more files that are plans
    plan_optional_sections: tuple[str, ...] = ()  # more headings under which an unticked box is skipped
    trailer_required: bool = True
    trailer_exempt_agents: tuple[str, ...] = ()
    guard_git: str = "allow"
    guard_deny_commands: tuple[tuple[str, PathSet, str], ...] = ()  # RE2 pattern, unless_branch, reason
    guard_read_first: tuple[tuple[PathSet, str], ...] = ()  # paths, doc
    guard_sensitive_writes: str = "deny"
    guard_mask_output: bool = False
    guard_after_edit: tuple[str, ...] = ()
    audit_retention_days: int | None = None
