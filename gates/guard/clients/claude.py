"""Claude Code. Codex and Gemini CLI took over the shape of its payloads."""

import os
from collections.abc import Mapping
from typing import Any

from gates.guard.clients import Payload, arguments, given, text
from gates.guard.model import Answer, Call, Event

REWRITES_ARGUMENTS = True
EVENTS: dict[str, Event] = {
    "PreToolUse": "before",
    "PostToolUse": "after",
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "Stop": "stop",
}


def read(payload: Payload) -> Call:
    return read_as("claude", EVENTS, payload)._replace(project=os.environ.get("CLAUDE_PROJECT_DIR", ""))


def read_as(client: str, events: Mapping[str, Event], payload: Payload) -> Call:
    name = text(payload, "hook_event_name")
    event = events.get(name, "other") if name or "tool_name" not in payload else "before"
    return Call(
        client,
        "other" if event == "stop" and payload.get("stop_hook_active") else event,
        folder=text(payload, "cwd"),
        conversation=text(payload, "session_id") + text(payload, "agent_id"),
        tool=text(payload, "tool_name"),
        arguments=arguments(payload.get("tool_input")),
        output=payload.get("tool_response"),
    )


def reply(call: Call, answer: Answer) -> dict[str, Any]:
    if call.event == "stop":
        return given(decision=answer.denial and "block", reason=answer.denial, systemMessage=answer.notice)
    specific = given(
        permissionDecision=answer.denial and "deny",
        permissionDecisionReason=answer.denial,
        additionalContext=answer.context,
        updatedInput=answer.arguments,
        updatedToolOutput=answer.output,
    )
    return given(hookSpecificOutput=for_event(EVENTS, call, specific), systemMessage=answer.notice)


def for_event(events: Mapping[str, Event], call: Call, fields: dict[str, Any]) -> dict[str, Any]:
    return fields and {"hookEventName": next(name for name in events if events[name] == call.event), **fields}
