import random

import pytest

from gates.rules import catalogue, versions
from gates.rules.scanner import Scanner
from gates.rules.triggers import fired
from tests.sandbox import PROJECT, WEAK_HASH, leak

# Dense with triggers, those that span lines too.
LINES = b"".join(path.read_bytes() for path in sorted((PROJECT / "gates/rules/data").glob("*.toml"))).splitlines(True)


def edited(lines, generator):
    lines = list(lines)
    for _ in range(generator.choice([0, 1, 1, 2, 5, 30])):
        at, source = generator.randrange(len(lines) + 1), generator.randrange(len(LINES))
        lines[at : at + generator.choice([0, 1, 40])] = LINES[source : source + generator.choice([0, 1, 3, 200])]
    return lines


@pytest.mark.parametrize("seed", range(5))
def test_a_version_fires_the_same_triggers_as_if_it_were_read_afresh(seed):
    generator, lines = random.Random(seed), LINES
    earlier = b"".join(lines)
    firings = fired(earlier, True)
    assert len(firings) > 100
    for _ in range(60):
        lines = edited(lines, generator)
        data = b"".join(lines)[generator.choice([0, 0, 7]) : generator.choice([None, None, -5])]
        firings = versions.fired_again(data, True, earlier, firings)
        assert firings == fired(data, True)
        earlier = data


def test_no_form_spans_more_lines_than_are_read_again():
    assert max(form.lines for form in catalogue.forms()) < versions._CONTEXT_LINES


def test_an_edit_far_above_still_changes_what_unchanged_lines_mean():
    text = "".join(f"value_{number} = {number}\n" for number in range(2000)) + WEAK_HASH
    scanner = Scanner()
    assert scanner.scan(f'"""\n{text}'.encode(), "a.py") == []
    assert [hit.category for hit in scanner.scan((text + leak()).encode(), "a.py")] == ["crypto", "secret"]
