"""The little that the guard remembers between calls, kept in the git folder. It holds nothing that a call wrote."""

import json
import os
import time
import zlib
from contextlib import suppress
from typing import Any

from gates.cache import write_whole

_FORGOTTEN_AFTER_SECONDS = 30 * 24 * 3600


def _folder(git_folder: str, *names: str) -> str:
    return os.path.join(git_folder, "gates", "guard", *names)


def load(git_folder: str, kind: str, name: str) -> bytes:
    with suppress(OSError), open(_folder(git_folder, kind, name), "rb") as file:
        return file.read()
    return b""


def store(git_folder: str, kind: str, name: str, content: bytes) -> bool:
    return os.path.isdir(git_folder) and write_whole(_folder(git_folder, kind, name), content)


class Memory:
    """Of one conversation."""

    def __init__(self, git_folder: str, client: str, conversation: str) -> None:
        self._git_folder = git_folder
        self._name = f"{client}-{zlib.crc32(conversation.encode(errors='replace')):08x}"
        self._facts: dict[str, Any] = {}
        with suppress(ValueError, TypeError):
            self._facts = dict(json.loads(load(git_folder, "conversations", self._name)))

    def get(self, name: str, default: Any) -> Any:
        return self._facts.get(name, default)

    def set(self, name: str, value: Any) -> bool:
        """False if it cannot be kept. Whatever should happen only once must then not happen at all."""
        if self._facts.get(name) == value or not (value or name in self._facts):
            return True
        self._facts[name] = value
        return store(self._git_folder, "conversations", self._name, json.dumps(self._facts).encode())

    def forget_old_conversations(self) -> None:
        with suppress(OSError):
            for entry in list(os.scandir(_folder(self._git_folder, "conversations"))):
                if entry.name != self._name and entry.stat().st_mtime < time.time() - _FORGOTTEN_AFTER_SECONDS:
                    os.unlink(entry.path)


def note_fired(git_folder: str, client: str, event: str) -> None:
    try:
        os.utime(_folder(git_folder, "fired", f"{client}-{event}"))
    except OSError:
        store(git_folder, "fired", f"{client}-{event}", b"")


def last_fired(git_folder: str, client: str, event: str) -> float | None:
    try:
        return os.stat(_folder(git_folder, "fired", f"{client}-{event}")).st_mtime
    except OSError:
        return None
