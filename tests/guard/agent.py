"""Stands in for a client: sends payloads to the installed command. The commands in them are data, and never run."""

import json
import re


class Reply(dict):
    """What the guard printed for Claude Code."""

    @property
    def specific(self):
        return self.get("hookSpecificOutput", {})

    @property
    def denial(self):
        assert self.specific.get("permissionDecision", "deny") == "deny"
        return self.specific.get("permissionDecisionReason", "")

    @property
    def context(self):
        return self.specific.get("additionalContext", "")

    @property
    def rules(self):
        return sorted(set(re.findall(r"(?m)^\[([\w-]+)\]", self.denial or self.context or self.get("reason", ""))))


class Agent:
    def __init__(self, repo, conversation="s1"):
        self.repo = repo
        self.conversation = conversation

    def policy(self, text, files=None):
        """Commits a policy, and moves main up to it."""
        self.repo.write({".gates.yaml": text, **(files or {})})
        self.repo.git("add", ".gates.yaml", *(files or {}))
        self.repo.git("commit", "-qm", "Add the policy")
        self.repo.git("update-ref", "refs/heads/main", "HEAD")

    def raw(self, client, payload, **options):
        done = self.repo.gates("guard", client, input=json.dumps(payload), **options)
        assert done.returncode == 0, done.output
        assert "internal error" not in done.output, done.output
        return json.loads(done.stdout or "{}")

    def send(self, event, env=None, **fields):
        payload = {"session_id": self.conversation, "cwd": str(self.repo.path), "hook_event_name": event}
        return Reply(self.raw("claude", payload | fields, env=env))

    def tool(self, name, event="PreToolUse", **arguments):
        return self.send(event, tool_name=name, tool_input=arguments)

    def shell(self, command, **fields):
        return self.send("PreToolUse", tool_name="Bash", tool_input={"command": command}, **fields)

    def write(self, path, content):
        return self.tool("Write", file_path=str(self.repo.path / path), content=content)

    def edit(self, path, old, new):
        return self.tool("Edit", file_path=str(self.repo.path / path), old_string=old, new_string=new)

    def read(self, path):
        return self.tool("Read", file_path=str(self.repo.path / path))

    def wrote(self, path, content):
        """Writes the file, and reports that as done."""
        self.repo.write({path: content})
        return self.tool("Write", "PostToolUse", file_path=str(self.repo.path / path), content=content)
