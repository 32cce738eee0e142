"""Reading and writing the user's files so that an interruption leaves the old content or the new, never a part."""

import os
import stat
from contextlib import suppress

from gates.git import Repository


def read_file(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def write_file(path: str, content: str | bytes, executable: bool = False) -> bool:
    """Whether anything changed. Folders are made, a link is written through, and the file keeps its permissions."""
    path = os.path.realpath(path)
    data = os.fsencode(content)
    old = read_file(path)
    if old == data and (not executable or os.access(path, os.X_OK)):
        return False
    os.makedirs(os.path.dirname(path), exist_ok=True)
    draft = f"{path}.{os.getpid()}.tmp"
    try:
        with open(draft, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        mode = stat.S_IMODE(os.stat(draft if old is None else path).st_mode)
        os.chmod(draft, mode | (mode & 0o444) >> 2 if executable else mode)
        os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)
    return True


def remove_file(path: str, root: str) -> None:
    """Also removes the folders below `root` that this leaves empty."""
    os.unlink(path)
    with suppress(OSError):
        while (path := os.path.dirname(path)).startswith(root + os.sep):
            os.rmdir(path)


def shown(repository: Repository, path: str) -> str:
    """The path as a message gives it: from the repository's root where it is inside."""
    return path.removeprefix(repository.root + os.sep)
