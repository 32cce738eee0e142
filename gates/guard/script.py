"""A shell call as a list of steps, with what git aliases and one-off programs would run in their turn."""

import os
from collections.abc import Iterator

from gates.guard import tools
from gates.guard.commands import files
from gates.guard.commands.git import GitCall, parse, scripts_in
from gates.guard.model import Access
from gates.guard.session import Session
from gates.guard.shell.interpreters import is_language
from gates.guard.shell.model import Command, shown
from gates.guard.shell.reader import read
from gates.tuples import NamedTuple

_DEEPEST = 5  # aliases may call one another without end
# An alias cannot hide one of git's own commands, so for the usual ones the configuration is not read.
_BUILT_IN = (
    "add am apply bisect blame branch checkout cherry-pick clean clone commit config describe diff fetch grep init log "
    "ls-files merge mv pull push rebase reflog remote reset restore rev-list rev-parse revert rm show stash status "
    "switch tag worktree"
)


class Step(NamedTuple):
    command: Command
    git: GitCall | None
    accesses: list[Access]


def steps_of(session: Session, text: str) -> list[Step]:
    start = Command((), os.path.normpath(tools.script_folder(session.call)), {})
    return list(_steps(session, text, start, 0))


def _steps(session: Session, text: str, start: Command, depth: int) -> Iterator[Step]:
    aliases: dict[str, str] = {}  # those that the script itself defines
    for command in read(text, start, os.environ):
        git = parse(command)
        if git and git.name == "config" and len(words := git.options.operands) > 1 and words[-2].startswith("alias."):
            aliases[words[-2].lower()] = words[-1]
        git = git and git._replace(settings={**aliases, **git.settings})
        yield Step(command, git, list(_accesses(command, git)))
        for script in _scripts(session, command, git) if depth < _DEEPEST else ():
            yield from _steps(session, script, git.command if git else command, depth + 1)


def _accesses(command: Command, git: GitCall | None) -> Iterator[Access]:
    if command.place == "host":
        yield from (access for access in files.accesses(command, git) if access.kind == "clear")
    elif command.place == "here":
        yield from files.accesses(command, git)
        patch = command.stdin if command.program == "patch" or (git and git.name == "apply") else ""
        if command.program in ("apply_patch", "applypatch"):
            patch = "".join(command.arguments) or command.stdin
        if patch and {"--check", "--stat", "--dry-run", "-R", "--reverse"}.isdisjoint(command.words):
            from gates.guard import patches

            yield from patches.accesses(shown(patch), (git.command if git else command).folder)


def _scripts(session: Session, command: Command, git: GitCall | None) -> list[str]:
    if command.code and is_language(command):
        from gates.guard.commands.inline import as_shell

        return as_shell(command.code)
    if git is None:
        return []
    alias = _alias(session, git) if git.name not in _BUILT_IN.split() else None
    if alias is None:
        return scripts_in(git)
    import shlex

    settings = shlex.join(word for key, value in git.settings.items() for word in ("-c", f"{key}={value}"))
    return [(alias[1:] if alias.startswith("!") else f"git {settings} {alias}") + " " + shlex.join(git.arguments)]


def _alias(session: Session, git: GitCall) -> str | None:
    key = f"alias.{git.name.lower()}"
    if key not in git.settings:
        with session.despite_failure("git's aliases were not read"):
            repository = session.home.repository
            return repository.settings.get(key) if repository else None
    return git.settings.get(key)
