"""What the fuzzer feeds, and the seeds that it starts from. A target may refuse its input, and may not crash."""

import json
import os
from contextlib import suppress

from gates.authorship import Authorship
from gates.errors import CannotCheck
from gates.git import diffs, history
from gates.guard import patches
from gates.guard.clients import CLIENTS
from gates.guard.dispatch import respond
from gates.guard.shell.model import Command
from gates.guard.shell.reader import read
from gates.message import TRAILER, TRAILER_KEY, restamped, trailer_values
from gates.plans.parser import parse_plan
from gates.policy import parsing
from gates.protection import gates_entry
from tests.sandbox import CO_AUTHOR, PROJECT

ID = "1" * 40
PATCH = "*** Begin Patch\n*** Update File: a.py\n*** Move to: b.py\n@@ x\n one\n-two\n+three\n*** End Patch"


def text(data):
    return data.decode(errors="surrogateescape")


def plan(data):
    with suppress(CannotCheck):
        assert all(task.line >= 1 for task in parse_plan(data.decode(errors="replace")).tasks)


def message(data):
    Authorship().mark(text(data[:30]), "", text(data))
    assert trailer_values(restamped(f"Subject\n{text(data)}", [TRAILER]), TRAILER_KEY) == ["passed"]


def git_output(data):
    with suppress(CannotCheck):
        diffs.parse_commits(text(data))
    with suppress(CannotCheck):
        list(history.parse_commits([data[:40], data[40:]]))


def shell(data):
    with suppress(CannotCheck):
        list(read(text(data), Command((), "/nowhere/shop", {}), {"HOME": "/nowhere"}))


def patch(data):
    for access in patches.accesses(text(data), "/nowhere/shop"):
        for value in filter(callable, access):
            value("one\ntwo\n")


def payload(data):
    """Run in a scratch repository, which the payload may not leave: the guard keeps its trail where the call is."""
    with suppress(ValueError, TypeError, RecursionError):
        data = json.dumps(json.loads(data) | {"cwd": os.getcwd(), "workspace_roots": [os.getcwd()]}).encode()
    notice = respond(CLIENTS[len(data) % len(CLIENTS)], data)[1]
    assert "internal error" not in notice, notice


def configuration(data):
    for path in (".gates.yaml", "rules.json"):
        with suppress(CannotCheck):
            parsing.parse(path, data)
    for path in (".pre-commit-config.yaml", ".github/workflows/a.yml", "lefthook.yml", ".claude/settings.json"):
        gates_entry(path, data)


def cases(name, field):
    return [json.loads(line)[field] for line in (PROJECT / f"tests/cases/{name}.jsonl").read_text().splitlines()]


def payloads():
    calls = [("Bash", {"command": command}) for command in cases("commands", "command")[::3]]
    calls += [
        ("Edit", {"file_path": "a.py", "old_string": "a", "new_string": "b"}),
        ("apply_patch", {"command": PATCH}),
    ]
    calls += [("Write", {"file_path": "a.md", "content": "a"}), ("MultiEdit", {"file_path": "a.md", "edits": [{}]})]
    events = ["PreToolUse", "BeforeTool", "preToolUse", "PostToolUse", "SessionStart", "Stop"]
    return [
        json.dumps({"hook_event_name": event, "session_id": "s", "tool_name": tool, "tool_input": arguments})
        for tool, arguments in calls
        for event in (events if tool != "Bash" else events[:1])
    ] + [json.dumps({"sessionId": "s", "toolName": "bash", "toolArgs": '{"command": "ls"}'})]


SEEDS = {
    plan: cases("plans", "text"),
    message: [*cases("commits", "message"), f"Fix\n\n{CO_AUTHOR}\n{TRAILER}\n more\n# comment\n"],
    git_output: [
        f"{ID}\0:000000 100644 {ID} {ID} A\0a.py\0::100644 100644 120000 {ID} {ID} {ID} MM\0b\0end of output\n",
        f"{ID}\0{ID} {ID}\x001700000000\0A <a@b>\0C <c@d>\nSubject\n\0\n",
    ],
    shell: cases("commands", "command"),
    patch: [PATCH, "--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-one\n+two\n", "*** Add File: a\n+one\n*** Delete File: b"],
    payload: payloads(),
    configuration: [
        "scan:\n  severity: {LOG-001: off}\n  rules: [{id: A, pattern: 'a+', paths: ['[a-z]/**']}]\nbranches: &b [x]\n",
        '{"rules": [{"id": "A", "pattern": "a"}], "auditLogRetentionDays": 9}',
        '{"hooks": {"Stop": [{"hooks": [{"command": "gates guard claude"}]}]}}',
        "exclude: a\nrepos: [{repo: local, hooks: [{id: gates}]}]\nci: {skip: [gates]}\n",
        "on: push\njobs: {a: {steps: [{run: gates ci}], if: !reference [a]}}\n",
    ],
}
