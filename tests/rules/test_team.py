import pytest

from gates.rules.model import TeamRule
from gates.rules.scanner import Scanner
from gates.rules.team import pattern_problem


def team_rule(pattern, rule="ARCH-001", category="architecture", paths=()):
    return TeamRule(rule, "Ours", category, "error", pattern, "not here", "move it", paths)


def test_a_rule_applies_to_its_paths_only():
    scanner = Scanner([team_rule(r"import .*\.infrastructure\.", paths=("src/domain/",))])
    text = b"x = 1\n  import shop.infrastructure.db\n"
    assert [(hit.rule, hit.line, hit.column) for hit in scanner.scan(text, "src/domain/a.py")] == [("ARCH-001", 2, 3)]
    assert scanner.scan(text, "src/web/a.py") == scanner.scan(text, None) == []


def test_a_pattern_keeps_to_one_line_unless_it_names_a_newline():
    assert Scanner([team_rule(r"a[^x]*b")]).scan(b"a\nb", "f") == []
    assert len(Scanner([team_rule(r"a\nb")]).scan(b"a\r\nb", "f")) == 1
    assert len(Scanner([team_rule(r"^a$")]).scan(b"a\r\na\r\nab", "f")) == 2


def test_a_pattern_reads_characters_in_any_encoding():
    (hit,) = Scanner([team_rule(r"[\uAC00-\uD7A3]{2}")]).scan("x = 사번".encode("cp949"), "f")
    assert hit.value.decode() == "사번"


def test_a_teams_secret_is_masked_and_found_in_messages():
    scanner = Scanner([team_rule(r"EMP-\d{6}", "HR-1", "pii")])
    assert [hit.excerpt for hit in scanner.scan(b"pay EMP-482913", None)] == ["pay ••••••••"]
    assert scanner.mask("pay EMP-482913") == "pay ••••••••"


def test_reusing_a_built_in_id_gives_one_hit_and_keeps_masking():
    scanner = Scanner([team_rule(r"password\s*=\s*\S+", "CRY-002", "crypto")])
    (hit,) = scanner.scan(b'password = "Orchid#2291"', "a.py")
    assert "Orchid" not in hit.excerpt
    assert scanner.rule("CRY-002").message == "not here"
    assert [rule.id for rule in scanner.rules()].count("CRY-002") == 1


def test_a_pattern_that_would_backtrack_runs():
    assert Scanner([team_rule(r"(a+)+$")]).scan(b"a" * 100_000 + b"!", "f") == []


@pytest.mark.parametrize(
    ("pattern", "problem"),
    [
        ("a(?!b)", "lookahead"),
        ("(?<=a)b", "lookbehind"),
        (r"(a)\1", "backreference"),
        ("a++", "possessive"),
        ("(a", "not a valid regular expression"),
        ("a*", "empty string"),
        ("\ud800", "Unicode"),
    ],
)
def test_problems_are_named(pattern, problem):
    assert problem in pattern_problem(pattern)


def test_javascript_spellings_are_accepted():
    assert pattern_problem(r"(?<name>\d{6})\/[\u3131-\u318E]") is None
