"""The decisions that a command's own words settle."""

from collections.abc import Iterator, Sequence
from functools import partial

from gates.errors import CannotCheck
from gates.guard.commands.git import FIX_THE_CAUSE, GitCall, commits, loses_work, pushes, skips_hooks
from gates.guard.commands.hazards import hazard
from gates.guard.model import Denial
from gates.guard.script import Step
from gates.guard.session import Session
from gates.guard.shell.model import Command, shown


def built_in(session: Session, steps: Sequence[Step]) -> Iterator[Denial]:
    for command, git, _ in steps:
        denial = hazard(command)
        if git and not denial:
            denial = skips_hooks(git) or _hides_agent(git) or loses_work(git, partial(_status, session))
        if denial:
            yield denial


def of_team(session: Session, steps: Sequence[Step]) -> Iterator[Denial]:
    policy = session.home.policy
    if policy.guard_git == "deny" and any(step.git and (commits(step.git) or pushes(step.git)) for step in steps):
        remedy = "leave the changes in the working tree, and tell the user what is ready"
        yield Denial("git-denied", "this repository's policy leaves commits and pushes to people", remedy)
    switches = any(step.git and step.git.name in ("switch", "checkout") for step in steps)
    branch = None if switches else session.home.branch
    for pattern, unless_branch, reason in policy.guard_deny_commands:
        if not (branch and branch in unless_branch) and any(_matches(pattern, step.command) for step in steps):
            yield Denial(
                "team-command", f"the team's policy denies this command: {reason}", "ask the user how to go on"
            )


def _hides_agent(git: GitCall) -> Denial | None:
    if not git.command.env or not commits(git):
        return None
    from gates.authorship.marks import VARIABLES

    for name, *_ in (*VARIABLES, ("AI_AGENT",)):
        if not git.command.env.get(name, "set"):
            return Denial(
                "skip-hooks", f"without {name} the hooks would take this for a person's commit", FIX_THE_CAUSE
            )
    return None


def _status(session: Session, folder: str, pathspecs: Sequence[str]) -> list[str] | None:
    from gates.git.status import start_status, status

    try:
        repository = session.home.repository
        entries = status(start_status(repository.git, folder, pathspecs)) if repository else []
    except CannotCheck:  # the folder or a pathspec is wrong, and git will say so itself
        return None
    return [entry.state.replace(".", " ") for entry in entries if entry.state != "??"]


def _matches(pattern: str, command: Command) -> bool:
    """A match may run on into an argument that holds spaces, but not start in one: that is a message or other data."""
    import re2

    for program in dict.fromkeys((*command.words[:1], command.program)):
        words = [shown(word).encode(errors="replace") for word in (program, *command.arguments)]
        prose, offset = [], 0
        for word in words:
            prose += [range(offset, offset + len(word))] * (len(word.split()) > 1)
            offset += len(word) + 1
        matches = re2.finditer(pattern.encode(), b" ".join(words))
        if program and any(all(match.start() not in stretch for stretch in prose) for match in matches):
            return True
    return False
