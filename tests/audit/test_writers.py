"""Writers that run at once, die, or keep the lock."""

import fcntl
import subprocess
import sys

import pytest

from tests.audit.trail import day_files, entries, folder, verify

# Prints each entry's name once `record` has returned.
WRITER = """
import sys
from gates.audit import record
for number in range(int(sys.argv[2])):
    record(".git", None, "tool", "Bash", f"{sys.argv[1]}-{number}", "passed")
    print(f"{sys.argv[1]}-{number}", flush=True)
"""


def start(repo, name, count):
    command = [sys.executable, "-c", WRITER, name, str(count)]
    return subprocess.Popen(command, cwd=repo.path, env=repo.sandbox.env, stdout=subprocess.PIPE, text=True)


def test_sixteen_processes_appending_500_entries_each_leave_8000_that_verify(repo):
    writers = [start(repo, f"w{number}", 500) for number in range(16)]
    finished = [name for writer in writers for name in writer.communicate()[0].split()]
    assert verify(repo).stdout.startswith("intact: 8,000 entries")
    assert sorted(entry["target"] for entry in entries(repo)) == sorted(finished)


def test_killed_writers_lose_no_finished_entry(repo):
    finished = []
    for round_ in range(3):
        writers = [start(repo, f"r{round_}w{number}", 10**6) for number in range(5)]
        for number, writer in enumerate(writers):
            finished += [writer.stdout.readline().strip() for _ in range(20 + number)]
        for writer in writers:
            with writer:
                writer.kill()
                finished += writer.stdout.read().split("\n")[:-1]
        assert verify(repo).returncode == 0
    start(repo, "last", 1).communicate()
    assert {*finished, "last-0"} <= {entry["target"] for entry in entries(repo)}
    assert verify(repo).returncode == 0


def die_while_writing(repo, add, kept, **options):
    """Leaves what a writer leaves that is killed after `line[:kept]`: part of a line, and the head as it was."""
    head = (folder(repo) / "head").read_bytes()
    add("dying", **options)
    *before, line = day_files(repo)[-1].read_bytes().splitlines(keepends=True)
    day_files(repo)[-1].write_bytes(b"".join(before) + line[:kept])
    (folder(repo) / "head").write_bytes(head)


@pytest.mark.parametrize("days_ago", [0, 1])
@pytest.mark.parametrize("kept", [1, 60, -2])
def test_a_torn_line_costs_that_line_alone_and_is_no_tampering(repo, add, kept, days_ago):
    add("before", days_ago=days_ago)
    die_while_writing(repo, add, kept, days_ago=days_ago)
    assert verify(repo).returncode == 0
    add("after")
    done = verify(repo)
    assert done.returncode == 0 and "1 unfinished line" in done.stdout and ".jsonl:2" in done.stdout
    listed = repo.gates("audit", "--format", "detailed")
    assert [line.split()[6] for line in listed.stdout.splitlines()] == ["before", "after"] and not listed.stderr


@pytest.mark.parametrize("days_ago", [0, 1])
@pytest.mark.parametrize("kept", [-1, None], ids=["all but the newline", "all but the head"])
def test_a_whole_entry_counts_though_its_writer_died(repo, add, kept, days_ago):
    add("before", days_ago=2)
    die_while_writing(repo, add, kept, days_ago=days_ago)
    add("after")
    assert [entry["target"] for entry in entries(repo)] == ["before", "dying", "after"]
    assert verify(repo).stdout.startswith("intact: 3 entries")


def test_a_lock_that_is_never_released_neither_hangs_a_hook_nor_loses_its_entry(repo, add):
    add("first")
    with open(folder(repo) / "head") as head:
        fcntl.flock(head, fcntl.LOCK_EX)
        done = repo.gates("hook", "pre-commit")
        assert (done.returncode, done.output, len(entries(repo))) == (0, "", 1)
        assert "1 entry waits" in verify(repo).stdout
    assert verify(repo).stdout.startswith("intact: 2 entries")
    assert entries(repo)[1]["action"] == "pre-commit"


def test_a_clock_that_is_set_back_keeps_the_chain_in_order(repo, add):
    for days_ago in (3, 0, 2, 0):
        add(days_ago=days_ago)
    assert verify(repo).stdout.startswith("intact: 4 entries")


def test_an_entry_longer_than_the_tail_that_is_read_first_is_found(repo, add):
    add("first")
    die_while_writing(repo, lambda target: add(target, paths=["語" * 400] * 20), None)
    add("last")
    assert verify(repo).stdout.startswith("intact: 3 entries")
