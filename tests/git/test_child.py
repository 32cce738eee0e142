import os
import signal
import subprocess

import pytest

from gates import overlap
from gates.git.child import Child
from tests.sandbox import GATES, leak

ENV = {"PATH": os.defpath}


def test_large_input_output_and_complaints_do_not_block_one_another():
    request = os.urandom(5_000_000)
    child = Child(("sh", "-c", "head -c 3000000 /dev/zero >&2; cat; exit 3"), ENV)
    assert child.communicate(request) == (request, bytes(3_000_000))
    assert child.returncode == 3


def test_one_that_stops_reading_is_known_by_its_status():
    child = Child(("sh", "-c", "kill -TERM $$"), ENV)
    assert (child.communicate(bytes(5_000_000)), child.returncode) == ((b"", b""), -signal.SIGTERM)


def test_a_missing_program_is_named():
    with pytest.raises(FileNotFoundError, match="no-such-program"):
        Child(("no-such-program",), ENV)


def test_a_wait_goes_to_the_idle_tasks_past_one_that_fails(tmp_path):
    overlap.when_idle("no_such_module", (tmp_path / "done").touch)
    wait = f"for _ in $(seq 300); do [ -e {tmp_path}/done ] && echo seen && break; sleep 0.1; done"
    assert Child(("sh", "-c", wait), ENV).communicate() == (b"seen\n", b"")


def test_a_caller_may_have_had_child_signals_ignored(repo):
    repo.stage({"a.py": leak()})
    options = {"cwd": repo.path, "env": repo.sandbox.env, "capture_output": True}
    done = subprocess.run(
        [GATES, "scan", "--staged"], preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN), **options
    )
    assert (done.returncode, done.stderr) == (1, b"")
