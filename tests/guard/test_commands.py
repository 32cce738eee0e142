"""Labelled shell commands, judged in this process for speed. They are data, and never run."""

import json
import os

import pytest

from gates.guard.dispatch import respond
from tests.sandbox import OPEN_PLAN, PLAN, PROJECT, Sandbox

CASES = [
    json.loads(line)
    for file in sorted((PROJECT / "tests/cases").glob("commands*.jsonl"))
    for line in file.read_text().splitlines()
]
RULES = {
    "skip-hooks": ("skip-hooks", "gates-configuration"),
    "protected-write": ("protected-path", "write-outside"),
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory, cache_home):
    sandbox = Sandbox(tmp_path_factory.mktemp("commands"), cache_home)
    repo = sandbox.repo("home/shop")
    repo.commit({".gates.yaml": "version: 1\n", "src/cart.py": "total = 0\n", "api/README.md": "# API\n"})
    repo.write({PLAN: OPEN_PLAN})
    return repo


@pytest.fixture
def judge(shop, monkeypatch):
    monkeypatch.setattr(os, "environ", shop.sandbox.env)

    def judge(command, tool="Bash"):
        payload = {"hook_event_name": "PreToolUse", "cwd": str(shop.path), "tool_name": tool}
        reply, notice = respond("claude", json.dumps(payload | {"tool_input": {"command": command}}).encode())
        assert not notice
        return reply.get("hookSpecificOutput", {}).get("permissionDecisionReason", "")

    return judge


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_labelled_command(judge, case):
    denial = judge(case["command"])
    if case["expect"] == "allow":
        assert not denial, case["command"]
    else:
        assert any(f"[{rule}]" in denial for rule in RULES.get(case["class"], [case["class"]])), case["command"]
        assert "fix: " in denial
