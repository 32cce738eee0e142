"""Running the gates through pre-commit or prek: their configuration, and their hook scripts."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator

from gates.git import Repository
from gates.git.setup import path_settings
from gates.install import hook_files, hooks_path
from gates.install.files import read_file, shown, write_file
from gates.install.part import Options, Status
from gates.install.pre_commit_config import HOOK_IDS, Config
from gates.install.scripts import CLIENT_HOOKS
from gates.install.source import find_source

_NAMES = (".pre-commit-config.yaml", ".pre-commit-config.yml")  # only prek reads the second
_ADDED = "gates.preCommitHooks"  # the scripts that `init` had it install


def gated_stages(repository: Repository) -> list[str]:
    """The stages for which the configuration names the gates."""
    name, text = _read(repository)
    return Config(name, text).stages if "gates" in text else []


def configure(repository: Repository, options: Options) -> Iterator[str]:
    config = Config(*_read(repository))
    source = None if config.stages else find_source(options.source)
    edited = config.with_gates(source, _installed(repository))
    if write_file(os.path.join(repository.root, config.name), edited.text):
        yield f"added the gates to {config.name}"
        if not config.stages and source is None:
            yield "note: its hooks run `gates` from PATH; with `--source URL@REV`, pre-commit installs it for everyone"


def install_scripts(repository: Repository) -> Iterator[str]:
    before = _installed(repository)
    if all(stage in before and _is_executable(repository, stage) for stage in CLIENT_HOOKS):
        return
    manager = _manager(repository)
    if manager is None:
        yield "note: pre-commit is not on PATH, so in this clone git runs the gates directly"
        return
    if hooks_path.lasting_settings(repository):
        yield f"note: pre-commit cannot be installed with {hooks_path.KEY} set, so here git runs the gates directly"
        return
    from gates.git.writer import Writer

    added = [*_added(repository), *(stage for stage in CLIENT_HOOKS if stage not in before)]
    Writer(repository).set_option(_ADDED, " ".join(dict.fromkeys(added)))
    folder = hooks_path.default_folder(repository)
    # It would overwrite an old `NAME.legacy`, and its renaming breaks a hook that goes by its own name.
    stages = [stage for stage in CLIENT_HOOKS if stage in before or not os.path.lexists(f"{folder}/{stage}.legacy")]
    for stage in stages:
        if stage not in before:
            hook_files.shelter(os.path.join(folder, stage))
    command = [manager, "install", *(f"--hook-type={stage}" for stage in stages)]
    done = subprocess.run(command, cwd=repository.root, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        said = (done.stdout + done.stderr).decode(errors="replace").strip()
        yield f"note: `{os.path.basename(manager)} install` failed, so here git runs the gates directly: {said}"
    else:
        yield f"ran {os.path.basename(manager)} install"


def uninstall(repository: Repository) -> Iterator[str]:
    name, text = _read(repository)
    path, unused = os.path.join(repository.root, name), _added(repository)
    if gated_stages(repository):
        config = Config(name, text).without_gates()
        if config.text.strip() == "repos: []":
            os.unlink(path)
            unused = list(CLIENT_HOOKS)  # with no configuration, they would fail every commit
            yield f"removed {name}"
        else:
            write_file(path, config.text)
            yield f"restored {name}"
    for stage in (stage for stage in _installed(repository) if stage in unused):
        script = os.path.join(hooks_path.active_folder(repository), stage)
        if os.path.lexists(f"{script}.legacy"):
            os.replace(f"{script}.legacy", script)
        else:
            os.unlink(script)
        yield f"removed pre-commit's {shown(repository, script)}"
    if _added(repository):
        from gates.git.writer import Writer

        Writer(repository).unset_option(_ADDED)


def status(repository: Repository) -> Iterator[Status]:
    if not gated_stages(repository):
        return
    config = Config(*_read(repository))
    if missing := [stage for stage in CLIENT_HOOKS if stage not in config.install_types or stage not in config.stages]:
        detail = f"a new clone's `pre-commit install` would not run the gates at {', '.join(missing)}"
        yield Status("warning", config.name, detail, "gates init --pre-commit")
    for repo in config.data["repos"]:
        is_ours = any(hook["id"] in HOOK_IDS.values() for hook in repo["hooks"])
        if is_ours and str(repo.get("repo")).startswith(("file:", "/")):
            detail = f"only this machine can fetch {repo['repo']}"
            yield Status("warning", config.name, detail, "set `repo` to a URL of git-gates that the team can reach")
    skipped = {hook.strip() for hook in os.environ.get("SKIP", "").split(",")} & set(HOOK_IDS.values())
    if skipped:
        yield Status("warning", config.name, f"this shell's SKIP switches off {min(skipped)}", "unset SKIP")


def _read(repository: Repository) -> tuple[str, str]:
    for name in _NAMES if repository.has_work_tree else ():
        if (content := read_file(os.path.join(repository.root, name))) is not None:
            return name, os.fsdecode(content)
    return _NAMES[0], ""


def _installed(repository: Repository) -> list[str]:
    folder = hooks_path.active_folder(repository)
    return [stage for stage in CLIENT_HOOKS if hook_files.is_pre_commit_script(os.path.join(folder, stage))]


def _is_executable(repository: Repository, stage: str) -> bool:
    return os.access(os.path.join(hooks_path.active_folder(repository), stage), os.X_OK)


def _added(repository: Repository) -> list[str]:
    return [stage for setting in path_settings(repository, _ADDED) for stage in setting.value.split()]


def _manager(repository: Repository) -> str | None:
    """The one that this clone already uses, if it does."""
    uses_prek = "prek" in hook_files.read_hook(os.path.join(hooks_path.active_folder(repository), "pre-commit"))
    folders = (*os.get_exec_path(), os.path.dirname(sys.executable))
    names = ("prek", "pre-commit") if uses_prek else ("pre-commit", "prek")
    return next((found for folder in folders for name in names if (found := shutil.which(name, path=folder))), None)
