"""GitHub Copilot. The spelling of an event in its settings decides which of two payloads it sends."""

from typing import Any

from gates.guard.clients import Payload, arguments, claude, given, passed_on, text
from gates.guard.model import Answer, Call, Event

REWRITES_ARGUMENTS = True
EVENTS: dict[str, Event] = {
    "preToolUse": "before",
    "postToolUse": "after",
    "sessionStart": "start",
    "userPromptSubmitted": "prompt",
    "preCompact": "compact",
    "agentStop": "stop",
}
# Its own payload does not name the event, so the first of these fields that is there tells it.
_SIGNS: dict[str, Event] = {
    "toolResult": "after",
    "toolName": "before",
    "source": "start",
    "trigger": "compact",
    "stopReason": "stop",
    "prompt": "prompt",
}


def read(payload: Payload) -> Call:
    result = payload.get("toolResult") or payload.get("tool_result")
    output = text(result, "textResultForLlm", "text_result_for_llm") if isinstance(result, dict) else result
    if "hook_event_name" in payload:
        return claude.read_as("copilot", claude.EVENTS | EVENTS, payload)._replace(output=output)
    event: Event = next((event for field, event in _SIGNS.items() if field in payload), "other")
    return Call(
        "copilot",
        "other" if payload.get("stop_hook_active") else event,
        folder=text(payload, "cwd"),
        conversation=text(payload, "sessionId"),
        tool=text(payload, "toolName"),
        arguments=arguments(payload.get("toolArgs")),
        output=output,
    )


def reply(call: Call, answer: Answer) -> dict[str, Any]:
    if call.event == "stop":
        return given(decision=answer.denial and "block", reason=answer.denial)
    context = passed_on(answer) if call.event in ("before", "after", "start") else ""
    shared = given(
        permissionDecision=answer.denial and "deny", permissionDecisionReason=answer.denial, additionalContext=context
    )
    return shared | given(
        modifiedArgs=answer.arguments,
        modifiedResult=answer.output and {"resultType": "success", "textResultForLlm": answer.output},
        # In VS Code it reads the same hooks, and Claude Code's kind of reply.
        hookSpecificOutput=claude.for_event(claude.EVENTS, call, shared | given(updatedInput=answer.arguments)),
    )
