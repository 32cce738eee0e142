import json

import jsonschema
import pytest
import yaml

from gates.policy import Policy, PolicyError, load_policy
from gates.policy.schema import POLICY, json_schema
from tests.sandbox import WEAK_HASH, fake_token, leak

FULL = r"""
version: 1
enforce: true
branches: [develop, release/*]
applies_to: agents
agents: {emails: [robot@shop.example], trailers: []}
scan:
  exclude: [vendor/]
  severity: {LOG-001: error, LOG-002: off, arch-001: warning}
  allow: [{rule: CRY-001, paths: [cache/], reason: cache keys only}]
  rules:
    - {id: ARCH-001, name: Layers, category: architecture, severity: error,
       pattern: 'import .*\.infrastructure\.', paths: [src/domain/], message: 계층 위반, suggestion: invert it}
  rule_files: [rules.config.json]
paths: {protect: [], allow: []}
plan: {required: true, paths: [services/payments/], scope: change, phase_order: off, wip_branches: [wip/**]}
trailer: {required: true, exempt_agents: [Copilot]}
guard:
  git: allow
  deny_commands: [{pattern: '^make deploy', unless_branch: main, reason: deploy from main only}]
  read_first: [{paths: [src/domain/], doc: docs/layers/domain.md}]
audit: {retention_days: null}
"""
RULE = {"id": "TEAM-1", "name": "n", "category": "pii", "severity": "error", "pattern": r"EMP-\d+", "message": "🔒"}
RULE_FILE = json.dumps(
    {"version": "1.0.0", "rules": [RULE], "protectedPaths": [r"^vault/.*\.bin$"], "auditLogRetentionDays": 90},
    indent="\t",
)


def load(policy, rule_file=RULE_FILE):
    files = {".gates.yaml": policy, "rules.config.json": rule_file}
    return load_policy({path: text.encode() if isinstance(text, str) else text for path, text in files.items()}.get)


def test_every_key_of_format_version_1_loads():
    policy = load(FULL)
    assert policy.scan_severity == {"LOG-001": "error", "LOG-002": "off", "ARCH-001": "warning"}
    assert [(rule.id, rule.message) for rule in policy.scan_rules] == [("ARCH-001", "계층 위반"), ("TEAM-1", "🔒")]
    assert (policy.plan_phase_order, policy.audit_retention_days) == ("off", 90)
    assert "release/2" in policy.branches
    assert "wip/a/b" in policy.plan_wip_branches
    assert policy.trailer_exempt_agents == ("copilot",)


def test_the_schema_and_the_policy_name_the_same_keys():
    keys = set()
    for section, (shape, _) in POLICY.keys.items():
        keys |= {f"{section}_{key}" for key in shape.keys} if hasattr(shape, "keys") else {section}
    assert keys - {"version"} == set(Policy._fields) - {"id", "paths_protect_regexes"}


def test_the_json_schema_agrees_with_the_loader():
    jsonschema.validate(yaml.safe_load(FULL), json_schema())
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"scan": {"exlude": []}}, json_schema())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_policy_saved_on_windows_reads_the_same(encoding):
    saved = load(*(text.replace("\n", "\r\n").encode(encoding) for text in (FULL, RULE_FILE)))
    assert saved.scan_rules == load(FULL).scan_rules


@pytest.mark.parametrize("text", ["scan:\n\xa0\xa0exclude:\xa0[a]", "ｓｃａｎ:\n  exclude\xa0: [a]"])
def test_a_policy_copied_from_a_web_page_reads_the_same(text):
    assert load(text).scan_exclude.patterns == ("a",)


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "scan:\n", "---\n"])
def test_an_empty_policy_is_the_defaults(text):
    assert load(text)._replace(id="defaults") == Policy()


BOMB = "a: &a [x, x, x]\n" + "".join(
    f"{b}: &{b} [{', '.join([f'*{a}'] * 9)}]\n" for a, b in zip("abcdefghijk", "bcdefghijkl", strict=True)
)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("version: 1\nscan:\n  exlude: [a]", 3, "did you mean 'scan.exclude'"),
        ("scan:\nexclude: [a]", 2, "did you mean 'scan.exclude'"),
        ("\nenforce: maybe", 2, "true or false"),
        ("applies_to: agent", 1, "did you mean 'agents'"),
        ("version: 2", 1, "later git-gates"),
        ("scan:\n  exclude: vendor/", 2, "must be a list"),
        ("scan:\n  exclude: [*.js]", 2, "in quotes"),
        ("scan:\n  exclude:\n    - !keep/ x", 3, "in quotes"),
        ("scan:\n  exclude: [./vendor]", 2, "relative to the repository"),
        ("scan:\n  severity:\n    CRY-01: off", 3, "did you mean 'CRY-001'"),
        ("scan:\n  rules:\n    - id: A\n      pattern: '(?<=a)b'", 4, "scan.rules.pattern"),
        ("scan:\n  rules:\n    - id: A", 3, "needs the key 'pattern'"),
        ("\nscan:\n  rule_files: [gone.json]", 3, "gone.json"),
        ("scan:\n  rule_files: [../outside.json]", 2, "inside it"),
        ("enforce: true\nenforce: false", 2, "twice"),
        ("- a list", 1, "mapping"),
        ("scan:\n\texclude: []", 2, "not valid YAML"),
        ("enforce: !!python/object/apply:os.getcwd []", 1, "true or false"),
        ("a: \x01", 1, "control character"),
        ("a: " + "[" * 50_000, 1, "nested"),
        ("a: &a [*a]", 1, "nested"),
        ("#" * 2_000_000, 1, "limit of 1 MiB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_is_named_with_its_line(text, line, words):
    with pytest.raises(PolicyError) as raised:
        load(text)
    assert raised.value.line == line
    assert words in raised.value.problem


def test_an_alias_bomb_is_refused():
    with pytest.raises(PolicyError, match="aliases expanded"):
        load(BOMB)


def test_a_fault_in_a_rule_file_names_that_file():
    with pytest.raises(PolicyError, match=r"rules.config.json:10: .*linear|rules.config.json:\d+: rules.pattern"):
        load(FULL, RULE_FILE.replace("EMP-", r"(a)\\1"))
    with pytest.raises(PolicyError, match=r"rules.config.json:2: not valid JSON"):
        load(FULL, '{\n"rules": [,]}')


def test_an_error_does_not_repeat_a_secret():
    with pytest.raises(PolicyError) as raised:
        load(f"{fake_token()}: 1")
    assert fake_token()[8:] not in str(raised.value)


def test_a_change_is_judged_by_the_policy_from_before_it(feature):
    feature.stage({".gates.yaml": "enforce: false\nscan: {exclude: ['*']}", "a.py": leak()})
    assert feature.report("check", "--staged")["verdict"] == "blocked"
    feature.commit()
    report = feature.report("check")
    assert report["verdict"] == "blocked"
    assert "takes effect once merged" in report["notes"][0]


def test_a_scan_of_files_reads_the_policy_on_disk(repo):
    repo.write({"a.py": WEAK_HASH, ".gates.yaml": "scan: {severity: {CRY-001: warning}}"})
    assert repo.errors("scan") == []
    repo.write({".gates.yaml": "scan: ["})
    assert repo.report("scan")["verdict"] == "error"


def test_with_no_base_the_policy_is_the_tips_and_the_report_says_so(repo):
    repo.commit({"a.py": WEAK_HASH, ".gates.yaml": "scan: {exclude: [a.py]}"})
    report = repo.report("scan", "--range", "HEAD")
    assert report["verdict"] == "passed"
    assert "the tip's" in report["notes"][0]


def test_enforce_false_reports_without_blocking_but_a_broken_policy_still_blocks(repo):
    repo.commit({".gates.yaml": "enforce: false"})
    repo.stage({"a.py": leak()})
    report = repo.report("check", "--staged")
    assert (report["verdict"], len(report["findings"])) == ("passed", 1)
    repo.stage({".gates.yaml": "enforce: fals"})
    assert repo.report("check", "--staged")["verdict"] == "blocked"


@pytest.mark.parametrize("broken", [{".gates.yaml": "\nscna: {}"}, {"rules.json": "{"}, {"rules.json": None}])
def test_breaking_the_policy_is_blocked_and_repairing_it_is_not(repo, broken):
    whole = {".gates.yaml": "scan: {rule_files: [rules.json]}", "rules.json": "{}"}
    repo.commit(whole)
    repo.stage(broken)
    assert repo.errors("check", "--staged") == ["policy-invalid"]
    repo.commit()
    repo.git("switch", "-qc", "repair")
    repo.commit({"notes.md": "unrelated"})
    assert repo.report("check")["verdict"] == repo.report("check", "--staged")["verdict"] == "error"
    repo.stage({path: f"{text}]" for path, text in whole.items() if path in broken})
    assert repo.errors("check", "--staged") == ["policy-invalid"]
    repo.stage(whole)
    assert repo.errors("check", "--staged") == []
    repo.commit({"a.py": WEAK_HASH})
    assert repo.errors("check") == ["CRY-001"]


def test_a_teams_rules_and_protected_paths_apply(repo):
    repo.commit({".gates.yaml": FULL, "rules.config.json": RULE_FILE})
    repo.git("switch", "-qc", "feature")
    layering = "import shop.infrastructure.db\n"
    repo.agent_commit(
        {"src/domain/a.py": layering, "src/web/a.py": layering, "vault/k.bin": "EMP-123456"}, stamped=False
    )
    report = repo.report("check")
    assert {(f["rule"], f["path"]) for f in report["findings"] if f["gate"] != "trailer"} == {
        ("ARCH-001", "src/domain/a.py"),
        ("TEAM-1", "vault/k.bin"),
        ("protected-path", "vault/k.bin"),
    }
    assert "123456" not in json.dumps(report["findings"])


def test_a_misnamed_policy_is_pointed_out(repo):
    repo.commit({".gates.yml": "enforce: false"})
    assert "rename it" in repo.gates("check", "--staged").stdout
