"""One adapter for each client: it reads the client's payload into a `Call`, and words an `Answer` as it expects."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any, Protocol, cast

from gates.guard.model import Answer, Call, Event

CLIENTS = ("claude", "codex", "gemini", "opencode", "cursor", "copilot")

Payload = Mapping[str, Any]


class Adapter(Protocol):
    # Whether a call's arguments can be replaced without also answering "allow".
    REWRITES_ARGUMENTS: bool
    EVENTS: dict[str, Event]  # those that `gates init` sets up, by the client's names

    def read(self, payload: Payload) -> Call: ...

    def reply(self, call: Call, answer: Answer) -> dict[str, Any]: ...


def adapter(client: str) -> Adapter:
    return cast(Adapter, import_module(f"gates.guard.clients.{client}"))


def sender(named: str, payload: Payload) -> str:
    """Cursor and Copilot run the hooks in Claude Code's settings too, with payloads of their own."""
    if named != "claude":
        return named
    if "cursor_version" in payload or "conversation_id" in payload:
        return "cursor"
    return "copilot" if "sessionId" in payload or ("timestamp" in payload and "COPILOT_CLI" in os.environ) else named


def text(payload: Payload, *keys: str) -> str:
    """The first of these fields that holds some text."""
    return next((value for key in keys if isinstance(value := payload.get(key), str) and value), "")


def arguments(value: object) -> Mapping[str, Any]:
    """A tool's arguments, which some clients send as JSON in a string, and a patch as bare text."""
    if isinstance(value, str):
        with suppress(ValueError):  # a shell group opens with a brace too
            if value.lstrip().startswith("{"):
                return arguments(json.loads(value))
        return {"command": value}
    return value if isinstance(value, dict) else {}


def given(**fields: object) -> dict[str, Any]:
    """The fields that hold something. Codex ignores a whole reply for one key that it does not expect."""
    return {name: value for name, value in fields.items() if value}


def passed_on(answer: Answer) -> str:
    """The context, for a client whose hooks cannot speak to the user: the agent is asked to."""
    return "\n\n".join(filter(None, (answer.context, answer.notice and f"For the user to know: {answer.notice}")))
