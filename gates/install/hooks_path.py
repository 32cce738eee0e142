"""Where git looks for hooks, and pointing it at a folder of the gates' own when that place cannot be changed."""

import os
import shlex
from collections.abc import Iterator

from gates.git import Repository
from gates.git.setup import Setting, path_settings
from gates.install.files import write_file
from gates.install.hook_files import has_block, remove
from gates.install.scripts import SHEBANG, forwarder

KEY = "core.hooksPath"
_OWN_FOLDER = "git-gates-hooks"
_PREVIOUS = "gates.previousHooksPath"
_WORKTREE_FILE = f"{_OWN_FOLDER}/worktrees.config"
_WORKTREE_INCLUDE = "includeIf.gitdir:**/.git/worktrees/*.path"


def lasting_settings(repository: Repository) -> list[Setting]:
    """Without what holds for this shell only: Gemini's sets the key empty."""
    return [setting for setting in path_settings(repository, KEY) if setting.scope != "command"]


def active_folder(repository: Repository) -> str:
    settings = lasting_settings(repository)
    return _resolved(repository, settings[-1].value if settings else default_folder(repository))


def default_folder(repository: Repository) -> str:
    return os.path.realpath(os.path.join(repository.common_dir, "hooks"))


def own_folder(repository: Repository) -> str:
    return os.path.join(os.path.realpath(repository.common_dir), _OWN_FOLDER)


def is_private(repository: Repository, folder: str) -> bool:
    """Whether it belongs to this clone alone."""
    return folder.startswith(os.path.realpath(repository.common_dir) + os.sep)


def is_in_work_tree(repository: Repository, folder: str) -> bool:
    inside = repository.has_work_tree and (folder + os.sep).startswith(repository.root + os.sep)
    return inside and not is_private(repository, folder)


def is_redirected(repository: Repository) -> bool:
    return any(_is_ours(setting) for setting in lasting_settings(repository))


def users_value(repository: Repository) -> str:
    """The folder that would be in force without the gates, as it is configured."""
    settings = [setting for setting in lasting_settings(repository) if not _is_ours(setting)]
    settings += path_settings(repository, _PREVIOUS) if is_redirected(repository) else []
    return settings[-1].value if settings else default_folder(repository)


def users_hooks(repository: Repository) -> list[str]:
    folder = _resolved(repository, users_value(repository))
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    paths = {name: os.path.join(folder, name) for name in names if "." not in name}
    return [name for name, path in paths.items() if os.path.isfile(path) and os.access(path, os.X_OK)]


def users_hook(repository: Repository, name: str) -> str:
    """As a shell word. A relative one stays so, since git runs hooks where it resolves that setting."""
    return shlex.quote(os.path.join(".", users_value(repository) or os.devnull, name))


def forward(repository: Repository, name: str) -> bool:
    path = os.path.join(own_folder(repository), name)
    if os.path.lexists(path) and not has_block(path):  # another tool has installed it there
        return False
    return write_file(path, SHEBANG + forwarder(users_hook(repository, name)), executable=True)


def redirect(repository: Repository) -> None:
    from gates.git.writer import Writer

    git, own = Writer(repository), own_folder(repository)
    previous = git.run("config", "--local", "--default=\n", KEY)
    if previous != "\n" and _OWN_FOLDER not in previous:
        git.set_option(_PREVIOUS, previous)
    # A relative path survives a move of the repository. Linked worktrees, which do not, need the absolute one.
    if not repository.has_work_tree:
        git.set_option(KEY, _OWN_FOLDER)
    elif os.path.basename(repository.common_dir) == ".git":
        git.run("config", "--file", os.path.join(repository.common_dir, _WORKTREE_FILE), KEY, own)
        git.set_option(KEY, f".git/{_OWN_FOLDER}")
        git.set_option(_WORKTREE_INCLUDE, _WORKTREE_FILE)
    else:
        git.set_option(KEY, own)


def restore(repository: Repository) -> Iterator[str]:
    own = own_folder(repository)
    if not os.path.isdir(own):
        return
    from gates.git.writer import Writer

    git = Writer(repository)
    if _OWN_FOLDER in git.run("config", "--local", "--default=", KEY):
        if path_settings(repository, _PREVIOUS):
            git.set_option(KEY, git.run("config", "--local", _PREVIOUS))
        else:
            git.unset_option(KEY)
        yield f"restored {KEY}"
    git.unset_option(_PREVIOUS)
    git.run("config", "--local", "--fixed-value", "--unset-all", _WORKTREE_INCLUDE, _WORKTREE_FILE, accept=(0, 5))
    for name in os.listdir(own):
        (os.unlink if _WORKTREE_FILE.endswith(f"/{name}") else remove)(os.path.join(own, name))
    if others := os.listdir(own):
        yield f"kept {own}, where another tool put {', '.join(sorted(others))}: install that tool's hooks again"
    else:
        os.rmdir(own)


def _is_ours(setting: Setting) -> bool:
    return os.path.basename(setting.value) == _OWN_FOLDER


def _resolved(repository: Repository, value: str) -> str:
    start = repository.root if repository.has_work_tree else repository.git_dir
    return os.path.realpath(os.path.join(start, value or os.devnull))
