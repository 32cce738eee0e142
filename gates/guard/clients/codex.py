"""Codex CLI."""

import json
from typing import Any

from gates.guard.clients import Payload, claude
from gates.guard.model import Answer, Call

REWRITES_ARGUMENTS = False  # it takes `updatedInput` only beside "allow"
EVENTS = claude.EVENTS


def read(payload: Payload) -> Call:
    return claude.read_as("codex", EVENTS, payload)


def reply(call: Call, answer: Answer) -> dict[str, Any]:
    fields = claude.reply(call, answer._replace(output=None))
    if answer.output is None:
        return fields
    # After a tool has run, the reason for a block takes the place of its result.
    shown = answer.output if isinstance(answer.output, str) else json.dumps(answer.output, ensure_ascii=False)
    return fields | {"decision": "block", "reason": shown}
