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
    key = sha256(f"{__version__} {sys.hexversion} ".encode() + key).digest()
    path = os.path.join(cache_folder(), f"{kind}-{key[:8].hex()}")
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        checksum, body = file.read(4), file.readall()
        if body and checksum == zlib.crc32(body).to_bytes(4):
            stored_key, stored = marshal.loads(body)
            if stored_key == key:
                return stored  # type: ignore[no-any-return]
    value = build()
    _store(path, (key, value))
    return value


def _store(path: str, entry: tuple[bytes, Any]) -> None:
    body, draft = marshal.dumps(entry), f"{path}.{os.getpid()}"
    try:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with open(draft, "wb") as file:
            file.write(zlib.crc32(body).to_bytes(4) + body)
        os.replace(draft, path)
    except OSError:
        with suppress(OSError):
            os.unlink(draft)
