import json

from gates.rules import reference
from tests.sandbox import PROJECT

POLICY = """\
scan:
  severity: {LOG-001: error}
  rules:
    - {id: ARCH-001, name: Layers, category: architecture, severity: error, pattern: infra, message: m, suggestion: s}
"""


def test_the_list_shows_the_policys_rules_and_severities(repo):
    repo.write({".gates.yaml": POLICY})
    rows = {line.split()[0]: line.split()[1:3] for line in repo.gates("rules").stdout.splitlines()}
    assert rows["ARCH-001"] == ["architecture", "error"]
    assert rows["LOG-001"] == ["logging", "error"]
    assert rows["SEC-GITHUB"] == ["secret", "error"]
    assert "pattern: infra" in repo.gates("rules", "ARCH-001").stdout


def test_a_rule_is_explained_outside_a_repository(repo):
    done = repo.gates("rules", "cry-001", cwd="../home")
    assert done.returncode == 0
    assert all(part in done.stdout for part in ("CWE-328", "fix: use SHA-256", "usedforsecurity=False"))


def test_a_category_as_json(repo):
    rules = json.loads(repo.gates("rules", "crypto", "--format", "json").stdout)["rules"]
    assert [rule["id"] for rule in rules] == ["CRY-001", "CRY-002", "CRY-003"]


def test_an_unknown_rule_names_the_nearest(repo):
    done = repo.gates("rules", "SEC-GITHBU")
    assert done.returncode == 2
    assert "did you mean SEC-GITHUB?" in done.stderr


def test_the_reference_page_is_current():
    page = (PROJECT / "docs/rules.md").read_text(encoding="utf-8")
    assert page == reference.page(), "run: python -m gates.rules.reference > docs/rules.md"
