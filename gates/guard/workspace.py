"""One working tree, and the policy of its HEAD."""

import marshal
import os
import zlib
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from gates.guard import memory
from gates.guard.places import git_folder_of, own_git_folder
from gates.limits import MAX_FILE_BYTES
from gates.policy import POLICY_FILE, Policy, load_policy

if TYPE_CHECKING:
    from gates.git import Repository


class Workspace:
    """Where git or the policy fails, it still serves, with the defaults."""

    def __init__(self, top: str) -> None:
        self.top = top
        self.head: str | None = None
        self.branch: str | None = None
        self.policy = Policy()
        self.is_sound = False  # its policy has been read
        self._committed_policy: bytes | None = None

    def open(self) -> None:
        """Starting git would be a fifth of a call's time, so what it said is kept for as long as HEAD stays put."""
        name, state = f"{zlib.crc32(os.fsencode(self.top)):08x}", self._head_state()
        files: dict[str, bytes | None] = {}
        with suppress(ValueError, EOFError, TypeError):
            kept_state, *kept = marshal.loads(memory.load(git_folder_of(self.top), "heads", name))
            if state and kept_state == state:
                self.head, self.branch, files = kept
        if files:
            self.policy = load_policy(lambda path: files[path] if path in files else self.committed(path))
        elif self.repository:
            self.head, self.branch = self.repository.head, self.repository.branch
            self.policy = load_policy(lambda path: files.setdefault(path, self.committed(path)))
            if state and state == self._head_state():
                known = marshal.dumps((state, self.head, self.branch, files))
                memory.store(git_folder_of(self.top), "heads", name, known)
        self.is_sound, self._committed_policy = True, files.get(POLICY_FILE)

    def tighten(self) -> None:
        """A policy that is not committed yet can add to what the guard denies or masks, and never take from it."""
        if not self.is_sound or self.on_disk(POLICY_FILE) in (None, self._committed_policy):
            return
        policy, draft = self.policy, load_policy(self.on_disk)
        self.policy = policy._replace(
            guard_git="deny" if draft.guard_git == "deny" else policy.guard_git,
            guard_deny_commands=policy.guard_deny_commands + draft.guard_deny_commands,
            guard_read_first=policy.guard_read_first + draft.guard_read_first,
            guard_mask_output=policy.guard_mask_output or draft.guard_mask_output,
        )

    def close(self) -> None:
        if repository := vars(self).get("repository"):
            repository.close()

    @cached_property
    def repository(self) -> "Repository | None":
        from gates.git import Repository

        return Repository(self.top) if os.path.lexists(os.path.join(self.top, ".git")) else None

    @property
    def has_policy(self) -> bool:
        """A broken one counts."""
        return not self.is_sound or self.policy.id != Policy().id

    def committed(self, path: str) -> bytes | None:
        return self.repository.tree(self.repository.head).read(path) if self.repository else None

    def on_disk(self, path: str) -> bytes | None:
        """Also for an absolute path. A pipe or a device is no file: reading it could block."""
        path = os.path.join(self.top, path)
        if os.path.isfile(path):
            with suppress(OSError), open(path, "rb") as file:
                return file.read(min(os.fstat(file.fileno()).st_size, MAX_FILE_BYTES + 1))
        return None

    def _head_state(self) -> tuple[str | bytes | int, ...] | None:
        """Something that changes whenever HEAD does. None where that cannot be told from outside git."""
        own, common = own_git_folder(self.top), git_folder_of(self.top)
        tables = [self.on_disk(os.path.join(folder, "reftable", "tables.list")) or b"" for folder in (own, common)]
        if any(tables):  # each update of a reftable adds a table with a new name
            return self.top, *tables
        head = self.on_disk(os.path.join(own, "HEAD"))
        if not head:
            return None
        ref = os.path.join(common, os.fsdecode(head.removeprefix(b"ref:").strip()))
        if not head.startswith(b"ref:"):
            return self.top, head
        if loose := self.on_disk(ref):
            return None if loose.startswith(b"ref:") else (self.top, head, loose)
        with suppress(OSError):
            packed = os.stat(os.path.join(common, "packed-refs"))
            return self.top, head, packed.st_ino, packed.st_mtime_ns, packed.st_size
        return None
