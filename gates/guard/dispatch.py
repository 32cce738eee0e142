"""From a client's payload to the reply that it expects."""

import json
import os
from contextlib import closing
from typing import Any

from gates.errors import CannotCheck, explain
from gates.guard.clients import adapter, sender
from gates.guard.memory import note_fired
from gates.guard.model import Answer, Call
from gates.guard.session import Session
from gates.limits import MAX_GUARD_PAYLOAD_BYTES, MEBIBYTE
from gates.text import printable

# The settings through which a client that also reads Claude Code's would send the same call a second time.
_OWN_SETTINGS = {"cursor": ".cursor/hooks.json", "copilot": ".github/hooks/gates.json"}


def respond(named: str, data: bytes) -> tuple[dict[str, Any], str]:
    """The reply, and what the user should be told. It never raises."""
    call = Call(named, "other", "")
    if len(data) > MAX_GUARD_PAYLOAD_BYTES:
        limit = f"git-gates cannot check a call of more than {MAX_GUARD_PAYLOAD_BYTES // MEBIBYTE} MiB"
        return adapter(named).reply(call._replace(event="before"), Answer(f"{limit}\n  fix: make it smaller")), limit
    try:
        payload = _parsed(data)
        call = adapter(sender(named, payload)).read(payload)
        call = call._replace(folder=os.path.abspath(call.folder))
        answer = Answer() if call.event == "other" else _answer(named, call)
    except Exception as error:
        answer = Answer(notice=f"gates guard: this call was not checked: {explain(error)}")
    notice = "\n".join(map(printable, answer.notice.split("\n")))
    return adapter(call.client).reply(call, answer._replace(notice=notice)), notice


def _parsed(data: bytes) -> dict[str, Any]:
    try:
        payload = json.loads(data.decode(errors="surrogateescape").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise CannotCheck("the hook's input is not a JSON object", "let the client run it: see `gates init --agent`")
    return payload


def _answer(named: str, call: Call) -> Answer:
    with closing(Session(call)) as session:
        if call.client != named and b"gates guard" in (session.home.on_disk(_OWN_SETTINGS[call.client]) or b""):
            return Answer()
        note_fired(session.places.git_folder, call.client, call.event)
        return _decide(session)._replace(notice="\n".join(dict.fromkeys(session.notices)))


def _decide(session: Session) -> Answer:
    event = session.call.event
    if event == "before":
        from gates.guard import before

        return before.decide(session)
    if event in ("after", "stop"):
        from gates.guard import after

        return after.decide(session) if event == "after" else after.before_stopping(session)
    if event == "start":
        from gates.guard.briefing import briefing

        session.memory.forget_old_conversations()
        return Answer(context=briefing(session))
    if event == "compact":
        session.memory.set("compacted", True)
    else:  # the user has spoken
        session.memory.set("reminders", 0)
        session.memory.set("held_back", False)
    return Answer()
