"""After a tool has run, and when the agent wants to stop."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable

from gates.guard.actions import actions_of
from gates.guard.model import Answer
from gates.guard.session import Session
from gates.guard.wording import as_denial, listed
from gates.guard.workspace import Workspace
from gates.limits import MAX_REMINDERS_IN_A_ROW
from gates.model import Finding

_UNMARKED = (
    "Git's hooks are off in this shell, so the commit is neither marked as an agent's nor stamped. "
    '`git commit --amend --no-edit --trailer "Assisted-by: {0}"` and then `gates stamp` do both.'
)


def decide(session: Session) -> Answer:
    call, notes = session.call, list[str]()
    with session.despite_failure("the edit was not checked"):
        actions = actions_of(session)
        if any(access.kind == "write" for access in actions.accesses):
            from gates.guard.edits import edits_of

            for edits in edits_of(session, (access._replace(content=None, added="") for access in actions.accesses)):
                notes += _after_edit(session, edits.workspace, list(dict.fromkeys(edits.paths)))
        if call.client == "gemini" and any(step.git and step.git.name == "commit" for step in actions.steps):
            notes += [_UNMARKED.format(call.client)] * _head_is_unmarked(session.home)
    if session.memory.get("compacted", False) and session.memory.set("compacted", False):
        from gates.guard.briefing import briefing

        notes.append(briefing(session))
    output = None
    if call.output and session.home.policy.guard_mask_output:
        with session.despite_failure("the tool's output was not masked"):
            output = _each_text(call.output, session.mask)
    if output is not None and output != call.output:
        notes.append("git-gates masked the sensitive values in this result (guard.mask_output). The dots are not real.")
    else:
        output = None
    return Answer(context="\n\n".join(filter(None, notes)), output=output)


def before_stopping(session: Session) -> Answer:
    """Holds the agent back once for errors in its edits. An unfinished plan is work in progress, and may stay so."""
    memory = session.memory
    if memory.get("held_back", False):
        return Answer()
    errors = []
    for top, files in memory.get("findings", {}).items():
        errors += [f for f in _findings(session, session.workspace(top), files) if f.severity == "error"]
    if errors and session.home.policy.enforce and _may_remind(session) and memory.set("held_back", True):
        return Answer(
            denial=listed("git-gates: these findings in your edits will block the commit.", map(as_denial, errors))
        )
    return Answer()


def _after_edit(session: Session, workspace: Workspace, paths: list[str]) -> list[str]:
    notes: list[str] = []
    paths = [path for path in paths if os.path.isfile(os.path.join(workspace.top, path))]
    if paths and workspace.policy.guard_after_edit:
        from gates.guard.formatters import run_hooks

        with session.despite_failure("the hooks in guard.after_edit were not run"):
            notes += run_hooks(session, workspace, paths)
    if news := _not_yet_reported(session, workspace, paths, _findings(session, workspace, paths)):
        heading = "git-gates found this in the edit. An error blocks the commit; a warning does not."
        notes.append(listed(heading, (as_denial(f._replace(message=f"{f.severity}: {f.message}")) for f in news)))
    return [*notes, _reminder(session, workspace, paths)]


def _findings(session: Session, workspace: Workspace, paths: Collection[str]) -> list[Finding]:
    from gates.guard.edits import introduced

    def found_in(files: Iterable[str]) -> list[Finding]:
        versions = {path: (workspace.committed(path), workspace.on_disk(path)) for path in files}
        return [f for f in introduced(session, workspace, versions) if f.severity != "info" and f.path in paths]

    findings, repository = found_in(paths), workspace.repository
    if not (findings and repository):
        return findings
    from gates.git.status import start_status, status

    # Look again as a commit would: an ignored file is no part of it, and a finding may have moved from another file.
    changed = status(start_status(repository.git, repository.root))
    return found_in(entry.path for entry in changed if entry.path in paths or entry.state != "??")


def _not_yet_reported(session: Session, workspace: Workspace, paths: list[str], found: list[Finding]) -> list[Finding]:
    """By count for each file and rule, so that nothing about a value need be kept."""
    everywhere = session.memory.get("findings", {})
    known = everywhere.get(workspace.top, {})
    counts = {path: Counter(finding.rule for finding in found if finding.path == path) for path in paths}
    now = {path: dict(rules) for path, rules in (known | counts).items() if rules}
    if now != known:
        session.memory.set("findings", everywhere | {workspace.top: now})
    return [f for f in found if f.path and counts[f.path][f.rule] > known.get(f.path, {}).get(f.rule, 0)]


def _reminder(session: Session, workspace: Workspace, paths: list[str]) -> str:
    from gates.plans.layouts import locate
    from gates.rules.filetypes import is_source

    if any(locate(path, workspace.policy.plan_layouts) for path in paths):
        session.memory.set("reminders", 0)
    elif any(map(is_source, paths)) and session.memory.get("reminders", 0) < MAX_REMINDERS_IN_A_ROW:
        from gates.guard.briefing import progress, task_line
        from gates.guard.planning import active_plans

        plan = next((plan for plan in active_plans(session, workspace) if plan.content.open), None)
        if plan and _may_remind(session):
            task = next(task for task in plan.content.tasks if task.state == "open")
            return (
                f"git-gates: {progress(plan)}. Tick each in the plan when it is done. Next: {task_line(session, task)}"
            )
    return ""


def _may_remind(session: Session) -> bool:
    count = session.memory.get("reminders", 0)
    return count < MAX_REMINDERS_IN_A_ROW and session.memory.set("reminders", count + 1)


def _head_is_unmarked(workspace: Workspace) -> bool:
    from gates.changes.commits import attributed
    from gates.git.history import list_commits

    repository = workspace.repository
    # Only a commit that was made just now is this agent's.
    made = list_commits(repository.git, ["-1", "--since=2.minutes", "HEAD"]) if repository and repository.head else []
    return any(commit.agent is None for commit in attributed(made, workspace.policy))


def _each_text(value: object, change: Callable[[str], str]) -> object:
    """A client takes a replacement only in the shape of the original."""
    if isinstance(value, dict):
        return {key: _each_text(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
