"""The gates' entries in each client's settings.

These files are committed and shared, so they name no path of this machine. `gates` is taken from PATH, or else from
the launcher that `gates init` leaves in each clone's git folder. Where there is neither, the user is told and the
agent goes on: several clients would take a failed start for the refusal of every call.
"""

import json
import re
from importlib import resources
from typing import Any

from gates.guard.clients import adapter
from gates.guard.model import Event
from gates.install.scripts import LAUNCHER

HOOK_FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "opencode": ".opencode/plugins/gates.js",
    "cursor": ".cursor/hooks.json",
    "copilot": ".github/hooks/gates.json",
}
SERVER_FILES = {
    "claude": ".mcp.json",
    "copilot": ".mcp.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/mcp.json",
}
CODEX_SERVER_FILE = ".codex/config.toml"
VERSIONED = ("cursor", "copilot")  # their hook files say which version of the format they use

_NOT_STARTED = "git-gates: the guard did not start, so this was not checked. Install git-gates and run: gates init"
_SECONDS = 60
_GUARDED_TOOLS = {
    "claude": "Bash|PowerShell|Monitor|Read|Grep|Write|Edit|MultiEdit|NotebookEdit",
    "gemini": "run_shell_command|read_file|read_many_files|grep_search|search_file_content|write_file|replace",
}


def hook_entries(client: str) -> dict[str, dict[str, Any]]:
    """What goes into the list of each event."""
    return {name: _entry(client, event) for name, event in adapter(client).EVENTS.items()}


def is_ours(handler: object) -> bool:
    commands = (handler.get(key) for key in ("command", "bash")) if isinstance(handler, dict) else ()
    return any(isinstance(command, str) and re.search(r"\bgates guard\b", command) for command in commands)


def server() -> dict[str, Any]:
    return {"command": "sh", "args": ["-c", f'{_find()}; exec "$@"', "sh", "gates", "mcp"]}


def codex_server() -> str:
    return "[mcp_servers.gates]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in server().items())


def opencode_plugin() -> str:
    template = resources.files("gates.install").joinpath("opencode_plugin.js").read_text("utf-8")
    return template.replace('"@FIND@"', json.dumps(_find())).replace('"@NOT_STARTED@"', json.dumps(_NOT_STARTED))


def _entry(client: str, event: Event) -> dict[str, Any]:
    command = _command(client)
    if client == "cursor":
        return {"command": command, "timeout": _SECONDS}
    if client == "copilot":
        return {"type": "command", "bash": command, "timeoutSec": _SECONDS}
    handler = {"type": "command", "command": command, "timeout": _SECONDS * (1000 if client == "gemini" else 1)}
    # After a call there is no matcher, since `guard.mask_output` is about every tool.
    matcher = _GUARDED_TOOLS.get(client) if event == "before" else None
    return {"matcher": matcher, "hooks": [handler]} if matcher else {"hooks": [handler]}


def _command(client: str) -> str:
    warning = f"'{_NOT_STARTED}' >&2" if client in VERSIONED else f"'{json.dumps({'systemMessage': _NOT_STARTED})}'"
    # Claude Code's hooks follow the agent's `cd`, even out of the repository.
    find = _find(' -C "${CLAUDE_PROJECT_DIR:-.}"' if client == "claude" else "")
    return f"{find}; gates guard {client} || echo {warning}"


def _find(where: str = "") -> str:
    folder = f"$(git{where} rev-parse --path-format=absolute --git-common-dir)/{LAUNCHER.rpartition('/')[0]}"
    return f'command -v gates >/dev/null || PATH="$PATH:{folder}"'
