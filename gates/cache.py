"""Costly derived data, kept in the user's cache folder and keyed by everything it was derived from.

The cache can only save time: an entry that is missing, damaged or unwritable is built again. Verdicts and
scanned content never go here.
"""

import marshal
import os
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from gates import __version__
from gates.digest import sha256

T = TypeVar("T")


def cache_folder() -> str:
    home = os.environ.get("XDG_CACHE_HOME", "")
    return os.path.join(home if os.path.isabs(home) else os.path.expanduser("~/.cache"), "git-gates")


def cached(kind: str, key: bytes, build: Callable[[], T]) -> T:
    """What `build` returns, which must be plain data that `marshal` can store."""
    value: T | None = load(kind, key)
    if value is None:
        value = build()
        store(kind, key, value)
    return value


def load(kind: str, key: bytes) -> Any:
    """None where there is no sound entry."""
    path, digest = _place(kind, key)
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        checksum, body = file.read(4), file.readall()
        if body and checksum == zlib.crc32(body).to_bytes(4):
            stored_digest, value = marshal.loads(body)
            if stored_digest == digest:
                return value
    return None


def store(kind: str, key: bytes, value: Any) -> None:
    path, digest = _place(kind, key)
    body = marshal.dumps((digest, value))
    write_whole(path, zlib.crc32(body).to_bytes(4) + body)


def write_whole(path: str, content: bytes) -> bool:
    """No reader sees a part of it. False if it cannot be written."""
    draft = f"{path}.{os.getpid()}"
    try:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with open(draft, "wb") as file:
            file.write(content)
        os.replace(draft, path)
    except OSError:
        with suppress(OSError):
            os.unlink(draft)
        return False
    return True


def _place(kind: str, key: bytes) -> tuple[str, bytes]:
    digest = sha256(f"{__version__} {sys.hexversion} ".encode() + key).digest()
    return os.path.join(cache_folder(), f"{kind}-{digest[:8].hex()}"), digest
