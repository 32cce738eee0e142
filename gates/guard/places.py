"""Where a path lies: in the repository, in a folder that is free to use, or outside."""

import os
from functools import cached_property
from typing import Literal

from gates.tuples import NamedTuple

_DEVICES = ("/dev/null", "/dev/zero", "/dev/tty", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/full")
_DEVICE_FOLDERS = ("/dev/fd/", "/proc/self/fd/", "/dev/tcp/", "/dev/udp/", "/dev/pts/")
_TEMP_FOLDERS = ("/tmp", "/var/tmp", "/dev/shm", "/var/folders")
# Where a client keeps plans and memories: the variable that moves its home, that home, and the paths in it.
_OWN_FOLDERS = {
    "claude": ("CLAUDE_CONFIG_DIR", "~/.claude", ("plans", "todos", "tasks", "agent-memory", "projects/*/memory")),
    "codex": ("CODEX_HOME", "~/.codex", ("plans", "memories")),
    "gemini": ("", "~/.gemini", ("tmp", "GEMINI.md")),
    "opencode": ("XDG_DATA_HOME", "~/.local/share", ("opencode/plans", "opencode/tool-output")),
    "cursor": ("", "~/.cursor", ("plans", "projects")),
    "copilot": ("COPILOT_HOME", "~/.copilot", ("session-state",)),
}


class Place(NamedTuple):
    kind: Literal["tree", "git", "free", "outside"]  # a working tree, or the git folder
    path: str  # relative to the top, with forward slashes, for the first two; the top itself is "."
    top: str = ""


def top_of(folder: str) -> str | None:
    """The nearest working tree around a path. Asking git would cost a process for each."""
    folder = os.path.normpath(folder)
    while not os.path.lexists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


def own_git_folder(top: str) -> str:
    """In a linked working tree or a submodule, `.git` is a file that points to it."""
    return _pointed_to(os.path.join(top, ".git"), "gitdir:") or os.path.join(top, ".git")


def git_folder_of(top: str) -> str:
    """The git folder that all the working trees of a repository share."""
    folder = own_git_folder(top)
    return os.path.realpath(_pointed_to(os.path.join(folder, "commondir"), "") or folder)


def _pointed_to(pointer: str, prefix: str) -> str | None:
    if not os.path.isfile(pointer):
        return None
    with open(pointer, "rb") as file:
        return os.path.join(os.path.dirname(pointer), os.fsdecode(file.read()).removeprefix(prefix).strip())


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def is_device(path: str) -> bool:
    return path in _DEVICES or path.startswith(_DEVICE_FOLDERS)


class Places:
    def __init__(self, top: str, client: str) -> None:
        self.top = top
        self.git_folder = git_folder_of(top)
        self._client = client

    def locate(self, path: str) -> Place:
        """`path` has its links resolved."""
        if is_within(path, self.git_folder):
            return Place("git", _relative(path, self.git_folder), self.git_folder)
        # Another working tree of the same repository is as much the agent's to work in, wherever it is.
        top = top_of(path)
        if not top or top == self.top or git_folder_of(top) != self.git_folder:
            top = self.top
        if is_within(path, top):
            return Place("tree", _relative(path, top), top)
        return Place("free" if self._is_own(path) or self._is_temporary(path) else "outside", path)

    def _is_temporary(self, path: str) -> bool:
        """A repository or a home may itself be under /tmp. What is around it there is no scratch space."""
        for folder in self._temp_folders:
            if path != folder and is_within(path, folder):
                entry = os.path.join(folder, os.path.relpath(path, folder).split(os.sep)[0])
                if not any(is_within(kept, entry) for kept in (self.top, os.path.realpath(os.path.expanduser("~")))):
                    return True
        return False

    def is_temp_folder(self, path: str) -> bool:
        return path in self._temp_folders

    @cached_property
    def _temp_folders(self) -> list[str]:
        named = (os.environ.get(name, "") for name in ("TMPDIR", "TEMP", "TMP", "RUNNER_TEMP"))
        return [os.path.realpath(folder) for folder in (*named, *_TEMP_FOLDERS) if os.path.isabs(folder)]

    def _is_own(self, path: str) -> bool:
        variable, default, own = _OWN_FOLDERS[self._client]
        home = os.path.realpath(os.environ.get(variable) or os.path.expanduser(default))
        names = _relative(path, home).split("/")
        return any(
            len(names) >= len(wanted) and all(want in ("*", name) for want, name in zip(wanted, names, strict=False))
            for wanted in (pattern.split("/") for pattern in own)
        )


def _relative(path: str, folder: str) -> str:
    return os.path.relpath(path, folder).replace(os.sep, "/")
