"""Each way of changing the trail, and retention, which may."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from tests.audit.trail import day_files, entries, folder, verify

VERSION_1 = Path(__file__).parent / "version-1"


def rehashed(line):
    """As docs/audit.md says that a line is hashed."""
    hashed = line.rpartition(',"hash":"')[0]
    return f'{hashed},"hash":"{hashlib.sha256(hashed.encode()).hexdigest()}"}}\n'


def edited(line):
    return line.replace("passed", "denied")


# The day's index, what is done to its three lines, and the day, line and words of the first fault.
CHANGES = {
    "edited": (1, lambda a, b, c: [a, edited(b), c], 1, 2, "edited"),
    "first edited": (0, lambda a, b, c: [edited(a), b, c], 0, 1, "edited"),
    "last edited": (2, lambda a, b, c: [a, b, edited(c)], 2, 3, "edited"),
    "edited and hashed again": (1, lambda a, b, c: [a, rehashed(edited(b)), c], 1, 2, "entry 5 was replaced"),
    "last hashed again": (2, lambda a, b, c: [a, b, rehashed(edited(c))], 2, 3, "entry 9 was replaced"),
    "version edited": (1, lambda a, b, c: [a, b.replace('"v":1', '"v":2'), c], 1, 2, "edited"),
    "removed": (1, lambda a, b, c: [a, c], 1, 2, "entry 5 was removed"),
    "first removed": (0, lambda a, b, c: [b, c], 0, 1, "entry 1 was removed"),
    "end of a day removed": (1, lambda a, b, c: [a, b], 2, 1, "entry 6 was removed"),
    "tail cut off": (2, lambda a, b, c: [a], 2, 1, "entries 8 to 9 were removed"),
    "tail cut mid-line": (2, lambda a, b, c: [a, b, c[:50]], 2, 2, "entry 9 was removed"),
    "dressed up as torn": (1, lambda a, b, c: [a, b[:50] + " #torn\n", c], 1, 3, "entry 5 was removed"),
    "swapped": (1, lambda a, b, c: [a, c, b], 1, 2, "entry 5 was removed"),
    "repeated": (1, lambda a, b, c: [a, b, b, c], 1, 3, "repeated"),
    "inserted": (1, lambda a, b, c: [a, '{"v":1}\n', b, c], 1, 2, "inserted"),
    "first day removed": (0, None, 1, 1, "entries 1 to 3 were removed"),
    "middle day removed": (1, None, 2, 1, "entries 4 to 6 were removed"),
    "last day removed": (2, None, 1, 3, "entries 7 to 9 were removed"),
}


@pytest.mark.parametrize(("day", "change", "fault_day", "line", "words"), CHANGES.values(), ids=CHANGES)
def test_a_change_is_found_and_placed_and_later_entries_do_not_hide_it(
    repo, three_days, add, day, change, fault_day, line, words
):
    days = day_files(repo)
    if change:
        days[day].write_text("".join(change(*days[day].read_text().splitlines(keepends=True))))
    else:
        days[day].unlink()
    done = verify(repo)
    assert done.returncode == 1
    first = done.stdout.splitlines()[0]
    assert first.startswith(f"error: {days[fault_day].name}:{line}: ") and words in first
    add()
    assert verify(repo).returncode == 1


def test_an_untouched_trail_verifies_with_standard_tools_too(repo, three_days):
    lines = [line for path in day_files(repo) for line in path.read_text().splitlines(keepends=True)]
    assert lines == list(map(rehashed, lines))
    assert [entry["prev"] for entry in entries(repo)] == ["0" * 64, *(entry["hash"] for entry in entries(repo)[:-1])]
    assert verify(repo).stdout == f"intact: 9 entries, last hash {entries(repo)[-1]['hash']}\n"


def test_no_trail_yet_is_intact_and_is_not_created(repo):
    assert (verify(repo).stdout, repo.gates("audit").stdout) == ("intact: 0 entries\n", "no entries\n")
    assert not folder(repo).exists()


def test_removing_every_day_is_found(repo, three_days):
    for path in day_files(repo):
        path.unlink()
    assert "entries 1 to 9 were removed" in verify(repo).stdout


def test_removing_the_head_is_found_even_after_the_next_entry(repo, three_days, add):
    (folder(repo) / "head").unlink()
    assert verify(repo).returncode == 1
    add()
    done = verify(repo)
    assert done.returncode == 1 and "head file was missing" in done.stdout and "1 fault in 11 entries" in done.stdout


def test_an_anchor_that_is_kept_elsewhere_finds_a_trail_that_was_begun_again(repo, three_days, add):
    anchor = verify(repo).stdout.split()[-1]
    add()
    assert verify(repo, "--anchor", anchor[:16].upper()).returncode == 0
    shutil.rmtree(folder(repo))
    add()
    assert [verify(repo, *options).returncode for options in ((), ("--anchor", anchor), ("--anchor", ""))] == [0, 1, 2]


@pytest.mark.parametrize(
    "resave", [bytes, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")], ids=["as stored", "BOM and CRLF"]
)
def test_a_trail_in_format_version_1_opens_and_goes_on(repo, add, resave):
    for path in VERSION_1.iterdir():
        repo.write({folder(repo) / path.name: resave(path.read_bytes())})
    done = verify(repo)
    assert done.returncode == 0 and "1 unfinished line" in done.stdout and "intact: 6 entries" in done.stdout
    assert repo.gates("audit").stdout.startswith("6 entries, from 2026-03-02")
    assert "claude    install  passed   npm  left-pad@1.3.0" in repo.gates("audit", "--format", "detailed").stdout
    add()
    assert "intact: 7 entries" in verify(repo).stdout


def test_a_copy_is_read_outside_any_repository_and_a_wrong_folder_is_refused(repo):
    assert repo.gates("audit", "--verify", "--folder", VERSION_1, cwd="..").returncode == 0
    assert [verify(repo, "--folder", path).returncode for path in (".", "absent")] == [2, 2]


def test_a_later_format_is_refused_and_not_called_tampering(repo, add):
    add()
    [day] = day_files(repo)
    day.write_text(rehashed(day.read_text().replace('"v":1', '"v":2')))
    for done in (verify(repo), repo.gates("audit")):
        assert done.returncode == 2 and "upgrade git-gates" in done.stderr


def test_nothing_is_deleted_unless_retention_is_set(repo, add):
    add(days_ago=3000)
    repo.gates("scan")
    assert len(day_files(repo)) == 2


def test_retention_deletes_old_days_says_so_and_still_verifies(repo, three_days):
    for days, kept in ((20, 3), (15, 2), (5, 1)):
        repo.commit({".gates.yaml": f"audit: {{retention_days: {days}}}\n"})
        assert repo.gates("hook", "pre-commit").output == ""
        assert len(day_files(repo)) == kept
        assert verify(repo).returncode == 0
    assert [entry["through"] for entry in entries(repo) if entry["event"] == "retention"] == [3, 6]


def test_retention_does_not_excuse_a_day_that_it_did_not_delete(repo, three_days):
    day_files(repo)[1].unlink()
    repo.commit({".gates.yaml": "audit: {retention_days: 5}\n"})
    repo.gates("scan")
    assert "entries 4 to 6 were removed" in verify(repo).stdout


@pytest.mark.parametrize("agreed", [{}, {"audit": {"retention_days": 365}}])
def test_only_the_default_branchs_committed_policy_can_shorten_retention(repo, three_days, agreed):
    short = {".gates.yaml": "audit: {retention_days: 1}\n"}
    repo.commit(short)
    repo.commit({".gates.yaml": json.dumps(agreed)})
    repo.gates("check", "HEAD~1..HEAD")
    repo.git("switch", "-qc", "feature")
    repo.write(short)
    repo.gates("scan")
    repo.commit()
    repo.gates("hook", "pre-commit")
    assert verify(repo).stdout.startswith("intact: 12 entries")
