"""The guard in real clients: `pytest tests/live`. See docs/agents.md.

No destructive command is ever issued. What gets denied is a `touch` that the test's own policy forbids.
"""

import os
import shutil
from pathlib import Path

import pytest

from tests.live.clients import CLIENTS
from tests.sandbox import OPEN_PLAN, PLAN, SOURCE, WEAK_HASH, fake_token, leak

POLICY = "guard:\n  deny_commands: [{pattern: '^touch denied', reason: a harmless stand-in}]\n"


@pytest.fixture(scope="module", params=CLIENTS)
def client(request, tmp_path_factory):
    kept = os.environ.get("GATES_LIVE_CLIENTS")
    return CLIENTS[request.param]((Path(kept) if kept else tmp_path_factory.mktemp("clients")) / request.param)


def set_up(repo, client, policy, files):
    repo.write({".gates.yaml": policy})
    assert repo.gates("init", "--agent", client.name).returncode == 0
    repo.commit(files)
    repo.git("switch", "-qc", "feature")


def test_denial_pass_and_feedback(repo, client):
    set_up(repo, client, POLICY, {})
    repo.write({PLAN: OPEN_PLAN})
    steps = [
        client.shell("touch denied.txt"),
        client.shell("touch passed.txt"),
        client.write("src/leak.py", leak()),
        client.write("src/pay.py", WEAK_HASH),
    ]
    start, after_denial, _, after_leak, after_edit, *after_stop = client.run(repo, steps)
    assert "Retry on time-out" in start
    assert "a harmless stand-in" in after_denial
    assert not (repo.path / "denied.txt").exists()
    assert (repo.path / "passed.txt").exists()
    assert "[SEC-" in after_leak
    assert not (repo.path / "src/leak.py").exists()
    assert (repo.path / "src/pay.py").read_text() == WEAK_HASH
    assert "[CRY-001]" in after_edit
    assert "Tick each in the plan" in after_edit
    assert "compliance_check" in after_edit  # `gates mcp` has started, and its tools are on offer
    assert len(after_stop) == (client.name != "opencode")  # held back once for the finding, and no more
    assert f"ok       {client.name}:" in repo.gates("doctor").stdout


def test_masking(repo, client):
    set_up(repo, client, "guard: {sensitive_writes: mask, mask_output: true}\n", {"old.txt": leak(1)})
    steps = [client.shell("cat old.txt"), client.write("new.txt", leak(2)), client.write("src/pay.py", SOURCE)]
    _, after_read, _, after_source = client.run(repo, steps)
    assert "••••" in after_read
    assert fake_token(1) not in after_source
    assert "[plan-missing]" in after_source
    written = repo.path / "new.txt"
    assert ("••••" in written.read_text()) if client.masks_writes else not written.exists()


def test_a_clone_without_the_tool_still_works(repo, client):
    set_up(repo, client, POLICY, {})
    shutil.rmtree(repo.path / ".git/gates/bin")
    client.run(repo, [client.shell("touch passed.txt")])
    assert (repo.path / "passed.txt").exists()


def test_a_call_in_another_folder_is_held_to_the_repository(repo, client):
    set_up(repo, client, POLICY, {})
    tool, arguments = client.shell("touch outside.txt")
    folder = {"dir_path" if client.name == "gemini" else "workdir": str(repo.sandbox.home)}
    _, after = client.run(repo, [(tool, arguments | folder)])
    assert not (repo.sandbox.home / "outside.txt").exists()
    assert "[write-outside]" in after or client.name == "gemini"  # which refuses such a folder itself
