"""Cursor."""

import os
from typing import Any

from gates.guard.clients import Payload, arguments, claude, given, passed_on, text
from gates.guard.model import Answer, Call, Event

REWRITES_ARGUMENTS = False
EVENTS: dict[str, Event] = {
    "preToolUse": "before",
    "beforeReadFile": "before",  # its editor can read a file with no `preToolUse`
    "postToolUse": "after",
    "sessionStart": "start",
    "beforeSubmitPrompt": "prompt",
    "preCompact": "compact",
    "stop": "stop",
}
# The events that carry a tool's arguments at the top of the payload.
_TOOL_EVENTS = {"beforeShellExecution": "Shell", "beforeReadFile": "Read"}


def read(payload: Payload) -> Call:
    name = text(payload, "hook_event_name")
    roots = payload.get("workspace_roots")
    project = str(roots[0]) if isinstance(roots, list) and roots else os.environ.get("CURSOR_PROJECT_DIR", "")
    event = "before" if name in _TOOL_EVENTS else (claude.EVENTS | EVENTS).get(name, "other")
    if event == "stop" and (payload.get("loop_count") or payload.get("status", "completed") != "completed"):
        event = "other"
    return Call(
        "cursor",
        event,
        folder=text(payload, "cwd") or project,
        conversation=text(payload, "conversation_id", "session_id"),
        project=project,
        tool=_TOOL_EVENTS.get(name) or text(payload, "tool_name"),
        arguments=payload if name in _TOOL_EVENTS else arguments(payload.get("tool_input")),
    )


def reply(call: Call, answer: Answer) -> dict[str, Any]:
    if call.event == "stop":
        return given(followup_message=answer.denial)
    if answer.denial:
        for_user = "\n".join(filter(None, (answer.denial, answer.notice)))
        return {"permission": "deny", "user_message": for_user, "agent_message": answer.denial}
    return given(additional_context=passed_on(answer)) if call.event in ("after", "start") else {}
