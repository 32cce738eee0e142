"""opencode 1 and 2. They have no command hooks, so the other end of this protocol is our own plugin."""

from typing import Any

from gates.guard.clients import Payload, arguments, given, text
from gates.guard.model import Answer, Call, Event

REWRITES_ARGUMENTS = True
EVENTS: dict[str, Event] = {
    "tool.execute.before": "before",
    "tool.execute.after": "after",
    "session.start": "start",
    "chat.message": "prompt",
}


def read(payload: Payload) -> Call:
    return Call(
        "opencode",
        EVENTS.get(text(payload, "event") or "tool.execute.before", "other"),
        folder=text(payload, "cwd"),
        conversation=text(payload, "sessionID"),
        tool=text(payload, "tool"),
        arguments=arguments(payload.get("args", payload.get("input"))),
        output=payload.get("output"),
    )


def reply(call: Call, answer: Answer) -> dict[str, Any]:
    return given(
        decision=answer.denial and "deny",
        reason=answer.denial,
        context=answer.context,
        notice=answer.notice,
        args=answer.arguments,
        output=answer.output,
    )
