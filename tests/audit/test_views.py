"""`gates audit` and its formats."""

import csv
import io
import tracemalloc
from datetime import UTC, datetime, timedelta, timezone

import pytest

from gates.audit.reading import Trail
from gates.audit.views import VIEWS
from tests.audit.trail import day_files, folder


def rows(repo, *options, delimiter=","):
    done = repo.gates("audit", "--format", "csv", *options)
    assert done.returncode == 0, done.output
    return list(csv.reader(io.StringIO(done.stdout), delimiter=delimiter))


def test_the_summary_counts_by_agent_action_and_rule(repo, add):
    add()
    add(outcome="denied", rules=["hook-bypass"])
    add(outcome="denied", rules=["hook-bypass", "protected-path"])
    repo.gates("scan")
    first, *tables = [line.split() for line in repo.gates("audit").stdout.splitlines() if line]
    assert first[:2] == ["4", "entries,"]
    assert tables == [
        ["agent", "passed", "denied"],
        ["claude", "1", "2"],
        ["person", "1", "-"],
        ["event", "action", "passed", "denied"],
        ["tool", "Bash", "1", "2"],
        ["verdict", "scan", "1", "-"],
        ["blocked", "or", "denied", "by", "times"],
        ["hook-bypass", "2"],
        ["protected-path", "1"],
    ]


def test_since_takes_ages_dates_and_times_in_any_zone(repo, add):
    for days_ago in (20, 10, 0.25, 0):
        add(days_ago=days_ago)
    now = datetime.now(UTC)
    hour_ago = now - timedelta(hours=1)
    expected = {
        **dict.fromkeys(["30m", "1H", " 2 hours ago", hour_ago.isoformat(), f"{hour_ago:%Y-%m-%d %H:%M}"], 1),
        hour_ago.astimezone(timezone(timedelta(hours=-9))).isoformat(): 1,
        **dict.fromkeys(["7d", "yesterday"], 2),
        **dict.fromkeys(["2w", "2.weeks.ago", f"{now - timedelta(11):%Y-%m-%d}"], 3),
        "0001-01-01": 4,
        "2999-01-01": 0,
    }
    assert {since: len(list(Trail(str(folder(repo)), since))) for since in expected} == expected
    assert len(rows(repo, "--since", "7d")) == 1 + 2


@pytest.mark.parametrize("since", ["", "01/02/2026", "2026-13-01", "7", "99999999999d"])
def test_a_time_that_is_unclear_is_refused(repo, since):
    done = repo.gates("audit", "--since", since)
    assert (done.returncode, done.stdout) == (2, "") and "is not a time" in done.stderr


@pytest.mark.parametrize("delimiter", [",", ";"])
def test_no_csv_cell_can_run_as_a_formula(repo, add, delimiter):
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", "  =1", "＝1", "x\n=1", "x;=1;", 'x";"=1', '",=1']
    for formula in formulas:
        add(formula, note=formula)
    table = rows(repo, delimiter=delimiter)
    assert len(table) == 1 + len(formulas)
    assert [cell for row in table for cell in row if cell.lstrip().startswith(tuple("=+-@＝"))] == []


def test_csv_keeps_commas_quotes_and_other_scripts(repo, add):
    add('echo "a, b" 支払い')
    heading, row = rows(repo)
    assert dict(zip(heading, row, strict=True))["target"] == 'echo "a, b" 支払い'


def test_a_terminal_is_sent_no_control_characters(repo, add):
    add("\x1b[2J\nforged \udcff", outcome="denied", rules=["\x1b]0;x\x07"])
    assert repo.gates("audit", "--format", "detailed").stdout.count("\n") == 1
    assert all("\x1b" not in repo.gates("audit", "--format", name).stdout for name in VIEWS)


def test_a_reader_that_stops_early_is_no_error(repo, add):
    add("x" * 400)
    [day] = day_files(repo)
    day.write_bytes(day.read_bytes() * 1000)
    done = repo.run("sh", "-c", "gates audit --format detailed | head -n 1")
    assert (done.stdout.count("\n"), done.stderr) == (1, "")


def test_unreadable_lines_are_counted_aloud(repo, add):
    add()
    with open(day_files(repo)[0], "ab") as file:
        file.write(b'\xff\n[]\n{"v":1,"time":7}\n' + b"[" * 100_000 + b"\n")
        file.write(b'{"v":null,"time":""}\n{"v":1,"time":""}\r{"v":1,"time":""}\r')
    done = repo.gates("audit")
    assert done.stdout.startswith("1 entry") and "6 unreadable lines" in done.stderr


@pytest.mark.parametrize("view", VIEWS)
def test_memory_does_not_grow_with_the_trail(repo, add, view):
    add("x" * 400)
    [day] = day_files(repo)
    day.write_bytes(day.read_bytes() * 3000)
    tracemalloc.start()
    try:
        assert sum(1 for _ in VIEWS[view](Trail(str(folder(repo))))) > 1
        assert tracemalloc.get_traced_memory()[1] < day.stat().st_size / 5
    finally:
        tracemalloc.stop()
