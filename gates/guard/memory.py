"""The little that the guard remembers between calls, kept in the git folder. It holds paths and rule ids only."""

import json
import os
import time
import zlib
from contextlib import suppress
from typing import Any

_FORGOTTEN_AFTER_SECONDS = 30 * 24 * 3600


def _folder(git_folder: str, *names: str) -> str:
    return os.path.join(git_folder, "gates", "guard", *names)


def _write(path: str, text: str) -> bool:
    draft = f"{path}.{os.getpid()}"
    try:
        # Not `makedirs`, which would make a git folder where there is none.
        parent = os.path.dirname(path)
        for folder in (os.path.dirname(os.path.dirname(parent)), os.path.dirname(parent), parent):
            with suppress(FileExistsError):
                os.mkdir(folder, 0o700)
        with open(draft, "w", encoding="ascii") as file:
            file.write(text)
        os.replace(draft, path)
    except OSError:
        return False
    return True


class Memory:
    """Of one conversation."""

    def __init__(self, git_folder: str, client: str, conversation: str) -> None:
        name = f"{client}-{zlib.crc32(conversation.encode(errors='replace')):08x}"
        self._path = _folder(git_folder, "conversations", name)
        self._facts: dict[str, Any] = {}
        with suppress(OSError, ValueError, TypeError), open(self._path, "rb") as file:
            self._facts = dict(json.load(file))

    def get(self, name: str, default: Any) -> Any:
        return self._facts.get(name, default)

    def set(self, name: str, value: Any) -> bool:
        """False if it cannot be kept. Whatever should happen only once must then not happen at all."""
        if self._facts.get(name) == value or not (value or name in self._facts):
            return True
        self._facts[name] = value
        return _write(self._path, json.dumps(self._facts))

    def forget_old_conversations(self) -> None:
        with suppress(OSError):
            for entry in list(os.scandir(os.path.dirname(self._path))):
                if entry.path != self._path and entry.stat().st_mtime < time.time() - _FORGOTTEN_AFTER_SECONDS:
                    os.unlink(entry.path)


def note_fired(git_folder: str, client: str, event: str) -> None:
    path = _folder(git_folder, "fired", f"{client}-{event}")
    try:
        os.utime(path)
    except OSError:
        _write(path, "")


def last_fired(git_folder: str, client: str, event: str) -> float | None:
    try:
        return os.stat(_folder(git_folder, "fired", f"{client}-{event}")).st_mtime
    except OSError:
        return None
