import pytest

from benchmarks.accuracy.fakes import fill
from gates.rules import catalogue
from gates.rules.confirm import linear
from gates.rules.scanner import Scanner

ENTRIES = list(catalogue.entries())


def examples(key):
    return [
        pytest.param(entry["id"], *(["notes.txt", example] if isinstance(example, str) else example), id=entry["id"])
        for entry in ENTRIES
        for example in entry.get(key, [])
    ]


@pytest.mark.parametrize(("rule", "path", "example"), examples("finds"))
def test_a_rule_finds_its_examples(rule, path, example):
    scanner = Scanner()
    for seed in range(3):
        hits = scanner.scan(fill(example, seed).encode(), path)
        assert [(hit.rule, hit.severity) for hit in hits] == [(rule, scanner.rule(rule).severity)]


@pytest.mark.parametrize(("rule", "path", "example"), examples("ignores"))
def test_a_rule_ignores_its_counterexamples(rule, path, example):
    assert rule not in [hit.rule for hit in Scanner().scan(fill(example).encode(), path)]


def test_every_rule_is_complete():
    assert len({entry["id"] for entry in ENTRIES}) == len(ENTRIES)
    for entry in ENTRIES:
        rule = catalogue.rule(entry["id"])
        assert rule.category in catalogue.CATEGORIES
        assert rule.severity in ("error", "warning")
        assert all([rule.name, rule.message, rule.suggestion, rule.cwe, entry["finds"]])


def test_every_form_can_run():
    for form in catalogue.forms():
        assert bool(form.triggers) != bool(form.label)
        assert not form.pattern or not linear(form.pattern).search(b"")


def test_there_are_at_least_150_token_formats():
    assert sum(rule.startswith("SEC-") for rule in catalogue.rule_ids()) >= 150
