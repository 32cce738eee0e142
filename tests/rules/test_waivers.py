import pytest

from gates.rules.scanner import Scanner
from tests.sandbox import fake_token

MARKS = ["gates:allow SEC-GITHUB revoked", "gitleaks:allow", "pragma: allowlist nextline secret"]


def waives_the_next_line(path, line):
    (hit,) = Scanner().scan(f'{line}\nx = "{fake_token()}"\n'.encode(), path)
    return hit.waiver is not None


@pytest.mark.parametrize("mark", MARKS)
@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("a.py", "    # {}"),
        ("a.py", "\ufeff# {}\r"),
        ("a.py", "# see the ticket; {}"),
        ("a.js", "/* {} */"),
        ("a.js", "a(); /*\n * {} */"),
        ("a.tsx", "{{/* {} */}}"),
        ("a.php", "<?php // {}"),
        ("a.yaml", "# {}"),
        ("a.sql", "-- {}"),
        ("a.md", "<!-- {} -->"),
        ("a.xml", "  <!-- {} -->"),
    ],
)
def test_a_comment_alone_on_its_line_waives_the_next(path, line, mark):
    assert waives_the_next_line(path, line.format(mark))


@pytest.mark.parametrize("mark", MARKS)
@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("a.py", "a = 1  # {}"),
        ("a.py", '"text"  # {}'),
        ("a.js", "/* {} */ a();"),
        ("a.yaml", "a: 1 # {}"),
        ("a.sql", "SELECT 1 -- {}"),
        ("a.xml", "<a/> <!-- {} -->"),
        ("a.md", "<!-- {} --> text"),
    ],
)
def test_a_comment_beside_code_does_not(path, line, mark):
    assert not waives_the_next_line(path, line.format(mark))
