"""Whatever fails, the result is the right verdict or could-not-check with a cause: no pass, hang or traceback."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time

import pytest

from tests.sandbox import AGENT_SHELL, GATES, OPEN_PLAN, PLAN, SOURCE, WEAK_HASH, leak

# Real git, but for the one call whose arguments are $FAULTY.
FAULTY_GIT = """#!/bin/sh
echo "$*" >> "$CALLS"
[ "$*" = "$FAULTY" ] || exec {git} "$@"
case $FAULT in
status) echo "fatal: injected" >&2; exit 128 ;;
quiet-status) exit 1 ;;
late-status) {git} "$@"; exit 128 ;;
signal) kill -KILL $$ ;;
*) exec 3<&0 4>&1 >/dev/null 2>&1; {git} "$@" <&3 4>&- | dd bs=1 count="$FAULT" >&4 & ;;
esac
"""
FAULTS = ["status", "quiet-status", "late-status", "signal", "0", "41", "200"]  # a number: the bytes let through


def assert_blocked_or_explained(done, context=""):
    assert "Traceback" not in done.output, (context, done.output)
    assert "internal error" not in done.output, (context, done.output)
    assert done.returncode == 1 or (done.returncode == 2 and "error: " in done.stderr), (context, done.output)


@pytest.fixture
def branch(repo):
    """A branch, pushed once, whose own policy would let anything through."""
    repo.commit({".gates.yaml": "branches: [develop]", "notes.md": "one"})
    repo.git("branch", "develop")
    repo.commit({"notes.md": "two"})
    repo.git("switch", "-qc", "feature")
    repo.commit({".gates.yaml": "enforce: false"})
    repo.add_remote()
    return repo


def secret_in_range(repo):
    repo.commit({"a.py": leak()})
    repo.commit({"a.py": None})
    return ["check"], ""


def code_in_explicit_range(repo):
    repo.commit({"a.py": WEAK_HASH})
    return ["check", "main..HEAD"], ""


def code_in_revisions(repo):
    repo.commit({"a.py": WEAK_HASH})
    return ["scan", "--range", "main..HEAD"], ""


def code_in_history(repo):
    repo.commit({"a.py": WEAK_HASH, ".gates.yaml": None})
    return ["scan", "--range", "HEAD"], ""


def secret_on_disk(repo):
    repo.write({"z.py": leak(), ".gates.yaml": None})
    return ["scan"], ""


def secret_in_merge(repo):
    repo.commit({".gates.yaml": None})
    repo.git("switch", "-qc", "side", "main")
    repo.commit({"side.md": "one"})
    repo.git("merge", "--no-commit", "feature")
    repo.commit({"a.py": leak()})
    return ["check"], ""


def no_plan_at_commit(repo):
    repo.commit({".gates.yaml": None})
    repo.stage({"pay.py": SOURCE})
    repo.write({".git/MESSAGE": "Add\n"})
    return ["hook", "commit-msg", ".git/MESSAGE"], ""


def open_plan_at_push(repo):
    old, new = repo.git("rev-parse", "HEAD"), repo.agent_commit({"pay.py": SOURCE, PLAN: OPEN_PLAN})
    return ["hook", "pre-push", "origin", "url"], f"refs/heads/feature {new} refs/heads/feature {old}\n"


@pytest.mark.parametrize(
    "scenario",
    [
        secret_in_range,
        code_in_explicit_range,
        code_in_revisions,
        code_in_history,
        secret_on_disk,
        secret_in_merge,
        no_plan_at_commit,
        open_plan_at_push,
    ],
)
def test_every_git_call_fails_in_turn(sandbox, branch, scenario, record_property):
    arguments, text = scenario(branch)
    shim, calls = sandbox.root / "shim/git", sandbox.root / "calls"
    shim.parent.mkdir()
    shim.write_text(FAULTY_GIT.format(git=shutil.which("git")))
    shim.chmod(0o755)
    env = AGENT_SHELL | {"PATH": f"{shim.parent}{os.pathsep}{sandbox.env['PATH']}", "CALLS": str(calls)}
    assert branch.gates(*arguments, input=text, env=env).returncode == 1
    faults = [(call, fault) for call in sorted(set(calls.read_text().splitlines())) for fault in FAULTS]
    statuses = set()
    for call, fault in faults:
        done = branch.gates(*arguments, input=text, env=env | {"FAULTY": call, "FAULT": fault})
        assert_blocked_or_explained(done, (call, fault))
        statuses.add(done.returncode)
    assert 2 in statuses
    record_property("faults", len(faults))


@pytest.mark.parametrize("harm", ["emptied", "cut", "flipped", "swapped", "folders", "removed", "unwritable"])
def test_a_harmed_cache_changes_no_verdict(sandbox, repo, harm):
    repo.commit({".gates.yaml": "scan: {exclude: [vendor/]}"})
    repo.stage({"a.py": leak(), "vendor/b.py": leak(1)})
    cache = sandbox.root / "cache"
    env = {"XDG_CACHE_HOME": str(cache)}
    before = repo.report("check", "--staged", env=env)
    entries = {path: path.read_bytes() for path in (cache / "git-gates").iterdir()}
    assert len(entries) >= 3
    for (path, content), other in zip(entries.items(), [*list(entries.values())[1:], b"other"], strict=True):
        middle = len(content) // 2
        flipped = content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]
        path.write_bytes({"cut": content[:middle], "flipped": flipped, "swapped": other}.get(harm, b""))
        if harm == "folders":
            path.unlink()
            path.mkdir()
    if harm in ("removed", "unwritable"):
        shutil.rmtree(cache)
    if harm == "unwritable":  # permissions would not stop root
        cache.write_text("a file where the folder should be")
    assert repo.report("check", "--staged", env=env) == before


def run_with_full_disk(repo, *arguments, env):
    """No file can grow, which is how a full disk looks to a process."""

    def forbid_growth():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    clean = {name: value for name, value in repo.sandbox.env.items() if not name.startswith("COVERAGE_")}
    options = {"cwd": repo.path, "env": clean | env | {"PYTHONDONTWRITEBYTECODE": "1"}, "capture_output": True}
    return subprocess.run([GATES, *arguments], preexec_fn=forbid_growth, text=True, timeout=60, **options)


def test_a_full_disk_changes_no_verdict_and_loses_no_message(sandbox, repo):
    env = AGENT_SHELL | {"XDG_CACHE_HOME": str(sandbox.root / "cache")}
    repo.stage({"a.md": leak()})
    assert run_with_full_disk(repo, "check", "--staged", env=env).returncode == 1
    repo.stage({"a.md": "clean", ".git/MESSAGE": "A long message\n"})
    done = run_with_full_disk(repo, "hook", "commit-msg", ".git/MESSAGE", env=env)
    assert (done.returncode, (repo.path / ".git/MESSAGE").read_text()) == (2, "A long message\n")
    assert "cannot write the trailer" in done.stderr


@pytest.mark.parametrize("format_name", ["text", "json"])
@pytest.mark.parametrize("findings", [0, 1, 2000])
def test_a_closed_output_pipe_is_could_not_check(repo, format_name, findings):
    repo.write({"a.py": "".join(map(leak, range(findings)))})
    read_end, write_end = os.pipe()
    os.close(read_end)
    command = [GATES, "scan", "--format", format_name]
    done = subprocess.run(command, cwd=repo.path, env=repo.sandbox.env, stdout=write_end, stderr=subprocess.PIPE)
    os.close(write_end)
    assert (done.returncode, done.stderr) == (2, b"error: Broken pipe\n")


def children_of(pid):
    table = subprocess.run(["ps", "-A", "-o", "pid=,ppid=,args="], capture_output=True, text=True, check=True).stdout
    rows = (line.split(None, 2) for line in table.splitlines())
    return [int(child) for child, parent, command in rows if int(parent) == pid and sys.executable in command]


@pytest.fixture
def long_scan(repo):
    """A scan that has started its workers, and their ids."""
    if (os.cpu_count() or 1) < 2:
        pytest.skip("one core runs no workers")
    repo.write({"m0.py": WEAK_HASH * 300})
    for number in range(1, 3000):
        os.link(repo.path / "m0.py", repo.path / f"m{number}.py")
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A test run in the background ignores Ctrl-C, and its children would inherit that.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        [GATES, "scan"], cwd=repo.path, env=repo.sandbox.env, start_new_session=True, **options
    ) as scan:
        while not (workers := children_of(scan.pid)):
            assert scan.poll() is None
            time.sleep(0.01)
        yield scan, workers
        scan.kill()


def test_a_killed_worker_is_could_not_check(long_scan):
    scan, workers = long_scan
    os.kill(workers[0], signal.SIGKILL)
    complaint = scan.communicate(timeout=120)[1]
    assert scan.returncode == 2
    assert complaint.startswith("error: a scan worker was killed")


def test_ctrl_c_ends_it_cleanly(long_scan):
    scan, _ = long_scan
    os.killpg(scan.pid, signal.SIGINT)
    assert scan.communicate(timeout=120) == ("", "error: interrupted\n")
    assert scan.returncode == 130


def test_workers_do_not_outlive_a_killed_scan(long_scan):
    scan, _ = long_scan
    scan.kill()
    assert scan.communicate(timeout=120) == ("", "")  # the pipes close only when the last worker has gone
