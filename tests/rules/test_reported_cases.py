"""What users of other scanners reported."""

import pytest

from benchmarks.accuracy.cases import flagged, read
from benchmarks.accuracy.fakes import fill
from gates.rules.scanner import Scanner
from tests.sandbox import leak


def rules(text, path="src/app.py"):
    return [hit.rule for hit in Scanner().scan(fill(text).encode(), path)]


def test_a_key_in_a_utf16_file_is_found(repo):
    repo.stage({"app.py": leak().encode("utf-16")})
    assert repo.errors("scan", "--staged") == ["SEC-GITHUB"]


@pytest.mark.parametrize(("path", "text"), [("app.py", 'password = "<alnum:15>%"'), (".env", "PASSWORD=<alnum:15>%")])
def test_a_password_may_end_in_a_percent_sign(path, text):
    assert rules(text, path) == ["CRY-002"]


@pytest.mark.parametrize("word", ["hook", "test", "fake", "here", "null"])
def test_a_random_password_may_hold_a_word(word):
    assert rules(f'password = "<alnum:14>{word}<alnum:14>"') == ["CRY-002"]


def test_hundreds_of_spaces_may_stand_around_the_equals_sign():
    assert rules(f'password{" " * 700}={" " * 700}"<alnum:16>"') == ["CRY-002"]


@pytest.mark.parametrize("filler", ["a", " ", "1", "password", 'key="', "(", '"SELECT ', "QUJD", "log.info(", "a@"])
def test_a_line_of_100_000_characters_is_scanned_to_its_end(filler):
    assert "SEC-GITHUB" in rules(filler * (100_000 // len(filler)) + " " + leak())


def test_a_timestamp_is_no_card():
    assert rules("card_created = 1748503543012") == []


def test_a_sentence_is_no_sql():
    assert rules('raise Exception(f"Select a valid asset from {x}")') == []
    assert rules('hint = f"Select a valid asset from {x}"') == []


def test_cjk_text_is_scanned_whatever_the_locale(repo):
    repo.stage({"app.py": "# 設定 설정\n" + leak()})
    legacy = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "cp1252"}
    assert repo.errors("scan", "--staged", env=legacy) == ["SEC-GITHUB"]


def test_the_cases_that_the_rules_were_tuned_to_stay_right():
    scanner = Scanner()
    assert [case.template for case in read("tuning") if flagged(scanner, case) != case.positive] == []
