import os
import random

import pytest

from benchmarks.accuracy import cases
from gates.rules import catalogue, versions
from gates.rules.scanner import Scanner
from tests.sandbox import WEAK_HASH, leak

# Dense with findings, those that span lines too, and with quotes and comment marks that change what follows them.
PIECES = [case.content for path in sorted(cases.FOLDER.glob("*.cases")) for case in cases.read(path.stem)]
MARKS = [b'"""\n', b"/*\n", b"*/\n", b"`\n", b"\n" * 3, b"\n" * 20, b'"', b"# ", b"log.info(\n", b")\n"]
SEEDS = int(os.environ.get("GATES_TEST_HISTORIES", "60")) // 30


def edited(lines, generator):
    lines = list(lines)
    for _ in range(generator.choice([0, 1, 1, 2, 5, 30])):
        at = generator.randrange(len(lines) + 1)
        new = generator.choices(generator.choice([PIECES, MARKS]), k=generator.choice([0, 1, 1, 3, 20]))
        lines[at : at + generator.choice([0, 1, 20])] = b"".join(new).splitlines(True)
    return lines


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("path", ["a.py", "a.ts", "A.java", "a.rb", "a.php", "a.yaml", "a.md"])
def test_a_version_has_the_same_hits_as_if_it_were_read_afresh(path, seed):
    generator, scanner = random.Random(f"{path} {seed}"), Scanner()
    lines, total = b"".join(generator.sample(PIECES, 250)).splitlines(True), 0
    for _ in range(25):
        lines = edited(lines, generator)
        data = b"".join(lines)[generator.choice([0, 0, 7]) : generator.choice([None, None, -5])]
        hits = scanner.scan(data, path)
        assert hits == Scanner().scan(data, path)
        total += len(hits)
    assert total > 100


def test_no_form_spans_more_lines_than_are_read_again():
    assert max(form.lines for form in catalogue.forms()) < versions._LINES_ABOVE


def test_an_edit_far_above_still_changes_what_unchanged_lines_mean():
    text = "".join(f"value_{number} = {number}\n" for number in range(2000)) + WEAK_HASH
    scanner = Scanner()
    assert scanner.scan(f'"""\n{text}'.encode(), "a.py") == []
    assert [hit.category for hit in scanner.scan((text + leak()).encode(), "a.py")] == ["crypto", "secret"]


@pytest.mark.parametrize("blank", ["\n" * 14, "\n" * 60, (" " * 80 + "\n") * 3, (" " * 80 + "\n") * 8])
@pytest.mark.parametrize(
    ("path", "template", "before", "after"),
    [
        ("a.js", 'password = "Xk9mQ2vLp7" +{}{};\n', "suffix", '"!"'),
        ("a.py", 'query = f"""{}{} * FROM users WHERE id = {{uid}}"""\n', "SELEKT", "SELECT"),
    ],
)
def test_blank_lines_do_not_put_an_edit_out_of_sight(blank, path, template, before, after):
    filler = "".join(f"value_{number} = {number}\n" for number in range(150))
    for padding in range(0, 300, 7):
        scanner = Scanner()
        for word in (before, after, before):
            data = (" " * padding + "\n" + filler + template.format(blank, word) + filler).encode()
            assert scanner.scan(data, path) == Scanner().scan(data, path)
