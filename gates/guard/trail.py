"""A guarded call's entries in the audit trail."""

import os
from collections.abc import Sequence
from functools import partial

from gates.audit import record
from gates.guard import tools
from gates.guard.actions import Actions
from gates.guard.session import Session


def log(session: Session, actions: Actions, outcome: str, rules: Sequence[str]) -> None:
    call, workspace = session.call, session.home
    if not os.path.isdir(session.places.git_folder):
        return
    add = partial(
        record,
        session.places.git_folder,
        workspace.policy if workspace.is_sound else None,
        outcome=outcome,
        agent=call.client,
        rules=list(dict.fromkeys(rules)),
        conversation=call.conversation,
        reason=session.notices[0].partition("\n")[0] if session.notices else None,
    )
    script = tools.script(call)
    if script is None:
        paths = (os.path.normpath(access.path).removeprefix(workspace.top + os.sep) for access in actions.accesses)
        add("tool", call.tool, " ".join(dict.fromkeys(paths)))
        return
    from gates.guard.commands.git import commits
    from gates.guard.commands.installs import installed
    from gates.guard.shell.lexer import without_content
    from gates.guard.shell.model import shown

    written = [text for access in actions.accesses if len(text := access.added.strip()) > 1]
    add("tool", call.tool, without_content(script, written) if actions.steps else "")
    for command, git, _ in actions.steps:
        if git and commits(git):
            subject = next(iter(git.options.values("-m --message")), "").partition("\n")[0]
            branch = workspace.branch
            add("commit", f"git {git.name}", shown(subject), branch=branch)
        elif (packages := installed(command)) is not None:
            add("install", command.program, shown(" ".join(packages)) or "the project's dependencies")
