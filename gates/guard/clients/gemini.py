"""Gemini CLI."""

import json
import os
from typing import Any

from gates.guard.clients import Payload, claude, given
from gates.guard.model import Answer, Call, Event

REWRITES_ARGUMENTS = True
EVENTS: dict[str, Event] = {
    "BeforeTool": "before",
    "AfterTool": "after",
    "SessionStart": "start",
    "BeforeAgent": "prompt",
    "PreCompress": "compact",
    "AfterAgent": "stop",
}


def read(payload: Payload) -> Call:
    call = claude.read_as("gemini", EVENTS, payload)
    output = call.output.get("llmContent") if isinstance(call.output, dict) else call.output
    return call._replace(project=os.environ.get("GEMINI_PROJECT_DIR", ""), output=output)


def reply(call: Call, answer: Answer) -> dict[str, Any]:
    # After a tool has run, the reason for a denial takes the place of its result.
    reason = answer.denial or answer.output
    specific = given(additionalContext=answer.context, tool_input=answer.arguments)
    return given(
        decision=reason and "deny",
        reason=reason if not reason or isinstance(reason, str) else json.dumps(reason, ensure_ascii=False),
        hookSpecificOutput=claude.for_event(EVENTS, call, specific),
        systemMessage=answer.notice,
    )
