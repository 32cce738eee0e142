"""Whether git would really run the gates at each hook."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from functools import cache

from gates.errors import CannotCheck
from gates.git import Repository
from gates.git.setup import path_settings
from gates.install import hook_files, hooks_path, lefthook, pre_commit, scripts
from gates.install.files import shown
from gates.install.part import Status
from gates.install.scripts import Script

_INIT = "gates init"


def hook_names(repository: Repository) -> tuple[str, ...]:
    if repository.has_work_tree:
        return scripts.CLIENT_HOOKS
    if repository.settings.get("core.bare") != "true":
        raise CannotCheck("this is the inside of a repository's git folder", "run this in its work tree")
    return scripts.SERVER_HOOKS


def script_folder(folder: str) -> str:
    """Husky 9 points git at `.husky/_`, which it generates. The team's scripts are one level up."""
    return os.path.dirname(folder) if os.path.basename(folder) == "_" else folder


def status(repository: Repository) -> Iterator[Status]:
    folder, names = hooks_path.active_folder(repository), hook_names(repository)
    try:
        gated = pre_commit.gated_stages(repository)
        advice = list(pre_commit.status(repository))
    except CannotCheck as error:
        gated, advice = [], [Status("problem", "pre-commit", error.cause, error.remedy)]
    yield from (_hook_status(repository, folder, name, name in gated) for name in names)
    yield from advice
    if hooks_path.is_private(repository, folder):
        yield from lefthook.status(repository)
    if unseen := hook_files.unlinked_neighbours(folder):
        yield Status("warning", "hooks", f"the earlier hooks cannot see {unseen[0]}, which is new beside them", _INIT)
    if hooks_path.is_redirected(repository):
        for name in hooks_path.users_hooks(repository):
            if not os.path.exists(os.path.join(folder, name)):
                detail = f"{hooks_path.users_value(repository)} has this hook, and it does not run here"
                yield Status("problem", name, detail, _INIT)
    if any(setting.scope == "command" for setting in path_settings(repository, hooks_path.KEY)):
        detail = f"this shell overrides {hooks_path.KEY} through GIT_CONFIG_* variables, so its commits skip the hooks"
        yield Status("warning", "hooks", detail, "run `gates stamp` and `gates check` before pushing from this shell")


def _hook_status(repository: Repository, folder: str, name: str, gated: bool) -> Status:
    def problem(detail: str, fix: str = _INIT) -> Status:
        return Status("problem", name, detail, fix)

    entry, path = os.path.join(folder, name), hook_files.slot(script_folder(folder), name)
    is_husky = script_folder(folder) != folder
    if gated and name in pre_commit.registered(repository):
        return _managed_status(name, Script.of(hook_files.read_hook(path)))
    if is_husky and not os.path.exists(entry):
        return problem(f"husky has not generated {shown(repository, entry)} in this work tree", "npx husky")
    if not os.path.exists(entry):
        return problem(f"not installed: there is no {shown(repository, entry)}")
    text = hook_files.read_hook(path)
    if lefthook.RC_FILE in text:
        text = hook_files.read_hook(lefthook.rc_path(repository))
    script = Script.of(text)
    for needed in (entry, *([path] if script.runs_gates and not is_husky else [])):
        if not os.access(needed, os.X_OK):
            needed = shown(repository, needed)
            return problem(f"{needed} is not executable, so it is ignored", f"chmod +x {shlex.quote(needed)}")
    if gated:
        return _managed_status(name, script)
    if not script.runs_gates:
        if re.search(rf"^[^#\n]*\bgates\W? hook (--direct )?{name}\b", text, re.MULTILINE):
            return Status("ok", name, f"{shown(repository, path)} calls the gates in its own way")
        return problem(f"{shown(repository, entry)} does not run the gates; another tool may have replaced them")
    launcher = hook_files.read_hook(os.path.join(repository.common_dir, scripts.LAUNCHER))
    interpreter = script.interpreter or Script.of(launcher).interpreter
    if interpreter is None:
        return Status("warning", name, "it looks for `gates` on PATH, which a GUI client may lack", _INIT)
    if not _starts_gates(interpreter):
        return problem(f"its interpreter, {interpreter}, is gone or cannot import git-gates")
    if script.has_unreachable_tail:
        return problem(f"the lines added at the end of {shown(repository, path)} never run")
    kept = hook_files.earlier_hook(path)
    return Status("ok", name, shown(repository, path) + (f", with {shown(repository, kept)}" if kept else ""))


def _managed_status(name: str, legacy: Script) -> Status:
    if name == "pre-push" and not (legacy.interpreter and _starts_gates(legacy.interpreter)):
        return Status("warning", name, "through pre-commit, which shows the gates only one ref of a push", _INIT)
    if name != "pre-push" and legacy.runs_gates:
        return Status("warning", name, "the gates run twice, directly and through pre-commit", _INIT)
    return Status("ok", name, "through pre-commit")


@cache
def _starts_gates(interpreter: str) -> bool:
    command = [interpreter, *scripts.PYTHON_ARGUMENTS, "hook", "--help"]
    return os.access(interpreter, os.X_OK) and not subprocess.run(command, capture_output=True).returncode
