import json
import os
import signal
import subprocess
import sys

import pytest

from gates import overlap
from gates.git import portable_child
from gates.git.child import Child
from tests.sandbox import GATES, leak

ENV = {"PATH": os.defpath}


either = pytest.mark.parametrize("kind", [Child, portable_child.Child])


@either
def test_large_input_output_and_complaints_do_not_block_one_another(kind):
    request = os.urandom(5_000_000)
    child = kind(("sh", "-c", "head -c 3000000 /dev/zero >&2; cat; exit 3"), ENV)
    assert b"".join(child.exchange(request)) == request
    assert (child.complaints, child.returncode) == (bytes(3_000_000), 3)


@either
def test_one_that_stops_reading_is_known_by_its_status(kind):
    child = kind(("sh", "-c", "kill -TERM $$"), ENV)
    assert (b"".join(child.exchange(bytes(5_000_000))), child.returncode) == (b"", -signal.SIGTERM)


@either
def test_a_missing_program_is_named(kind):
    with pytest.raises(FileNotFoundError, match="no-such-program"):
        kind(("no-such-program",), ENV)


def test_a_wait_goes_to_the_idle_tasks_past_one_that_fails(tmp_path):
    overlap.when_idle("no_such_module", (tmp_path / "done").touch)
    wait = f"for _ in $(seq 300); do [ -e {tmp_path}/done ] && echo seen && break; sleep 0.1; done"
    assert list(Child(("sh", "-c", wait), ENV).exchange()) == [b"seen\n"]


def test_a_check_is_the_same_without_poll_and_fork(feature):
    feature.agent_commit({f"src/m{number}.py": leak(number) for number in range(400)})
    start = "import os, select; del select.poll, os.fork, os.posix_spawnp; from gates.cli import main; main()"
    command = [sys.executable, "-c", start, "check", "--format", "json"]
    done = subprocess.run(command, cwd=feature.path, env=feature.sandbox.env, capture_output=True)
    assert (done.returncode, json.loads(done.stdout)) == (1, feature.report("check"))


def test_a_caller_may_have_had_child_signals_ignored(repo):
    repo.stage({"a.py": leak()})
    options = {"cwd": repo.path, "env": repo.sandbox.env, "capture_output": True}
    done = subprocess.run(
        [GATES, "scan", "--staged"], preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN), **options
    )
    assert (done.returncode, done.stderr) == (1, b"")
    program = "import gates, signal; signal.signal(signal.SIGCHLD, signal.SIG_IGN); gates.scan(staged=True)"
    assert b"CannotCheck: the status of git" in subprocess.run([sys.executable, "-c", program], **options).stderr
