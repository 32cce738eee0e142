"""Running the gates through pre-commit or prek: their configuration, and their hook scripts."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator

from gates.git import Repository
from gates.git.setup import path_settings, version
from gates.install import hook_files, hooks_path
from gates.install.files import read_file, shown, write_file
from gates.install.part import Options, Status
from gates.install.pre_commit_config import HOOK_IDS, Config
from gates.install.scripts import CLIENT_HOOKS
from gates.install.source import find_source

_NAMES = (".pre-commit-config.yaml", ".pre-commit-config.yml")  # only prek reads the second
_PREK_FILE = "prek.toml"  # which prek reads in place of those
_REGISTERED = "prek.managedHook"
_ADDED = "gates.preCommitHooks"  # the scripts that `init` had it install


def has_gates(repository: Repository) -> bool:
    name, text = _read(repository)
    return "gates" in text and bool(Config(name, text).ours)


def gated_stages(repository: Repository) -> list[str]:
    """The stages at which it runs the gates in this clone."""
    if not has_gates(repository) or _reads_another_file(repository):
        return []
    installed = _installed(repository)
    return [stage for stage in Config(*_read(repository)).stages if stage in installed]


def configure(repository: Repository, options: Options) -> Iterator[str]:
    if os.path.exists(os.path.join(repository.root, _PREK_FILE)):
        yield f"note: {_PREK_FILE} is left as it is, and git runs the gates directly"
        return
    config = Config(*_read(repository))
    source = None if config.ours else find_source(options.source)
    edited = config.with_gates(source, _installed(repository))
    if write_file(os.path.join(repository.root, config.name), edited.text):
        yield f"added the gates to {config.name}"
        if not config.ours and source is None:
            yield "note: its hooks run `gates` from PATH; with `--source URL@REV`, pre-commit installs it for everyone"


def install_scripts(repository: Repository) -> Iterator[str]:
    if not has_gates(repository) or _reads_another_file(repository):
        return
    before = _installed(repository)
    if len(before) == len(CLIENT_HOOKS) and all(_is_executable(repository, stage) for stage in _scripts(repository)):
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
    if has_gates(repository):
        config = Config(name, text).without_gates()
        if config.text.strip() == "repos: []":
            os.unlink(path)
            unused = list(CLIENT_HOOKS)  # with no configuration, they would fail every commit
            yield f"removed {name}"
        else:
            write_file(path, config.text)
            yield f"restored {name}"
    for stage in (stage for stage in _scripts(repository) if stage in unused):
        script = os.path.join(hooks_path.active_folder(repository), stage)
        if os.path.lexists(f"{script}.legacy"):
            os.replace(f"{script}.legacy", script)
        else:
            os.unlink(script)
        yield f"removed pre-commit's {shown(repository, script)}"
    if unused:
        from gates.git.writer import Writer

        git = Writer(repository)
        for stage in (stage for stage in registered(repository) if stage in unused):
            # 128 and 5: it is registered for the user or the worktree, and so not by `init`.
            git.run("config", "--local", "--remove-section", f"hook.prek-managed-{stage}", accept=(0, 128))
            git.run("config", "--local", "--fixed-value", "--unset-all", _REGISTERED, stage, accept=(0, 5))
            yield f"unregistered prek's {stage}"
        git.unset_option(_ADDED)


def status(repository: Repository) -> Iterator[Status]:
    if not has_gates(repository):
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


def _reads_another_file(repository: Repository) -> bool:
    script = hook_files.read_hook(os.path.join(hooks_path.active_folder(repository), "pre-commit"))
    elsewhere = re.search(r'hook-impl .*(--cd=|--config=(?!"?\.pre-commit-config\.ya?ml))', script)
    return bool(elsewhere) or os.path.exists(os.path.join(repository.root, _PREK_FILE))


def _installed(repository: Repository) -> list[str]:
    return list(dict.fromkeys(_scripts(repository) + registered(repository)))


def registered(repository: Repository) -> list[str]:
    """The stages that prek has put in git's configuration in place of a script. An older git ignores them."""
    stages = [setting.value for setting in path_settings(repository, _REGISTERED) if setting.value in CLIENT_HOOKS]
    return stages if stages and version(repository) >= (2, 54) else []


def _scripts(repository: Repository) -> list[str]:
    folder = hooks_path.active_folder(repository)
    return [stage for stage in CLIENT_HOOKS if hook_files.is_pre_commit_script(os.path.join(folder, stage))]


def _is_executable(repository: Repository, stage: str) -> bool:
    return os.access(os.path.join(hooks_path.active_folder(repository), stage), os.X_OK)


def _added(repository: Repository) -> list[str]:
    return [stage for setting in path_settings(repository, _ADDED) for stage in setting.value.split()]


def _manager(repository: Repository) -> str | None:
    """The one that this clone already uses, if it does."""
    script = hook_files.read_hook(os.path.join(hooks_path.active_folder(repository), "pre-commit"))
    uses_prek = "prek" in script or registered(repository)
    folders = (*os.get_exec_path(), os.path.dirname(sys.executable))
    names = ("prek", "pre-commit") if uses_prek else ("pre-commit", "prek")
    path = os.pathsep.join(folders)
    in_use = shutil.which(names[0], path=path) if uses_prek or "hook-impl" in script else None
    found = (shutil.which(name, path=folder) for folder in folders for name in names)
    return in_use or next(filter(None, found), None)
