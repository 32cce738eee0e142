"""The first stage: one Hyperscan pass finds every place that a rule could match."""

import os
from _thread import allocate_lock
from functools import cache
from typing import TYPE_CHECKING

from gates.cache import cached
from gates.rules import catalogue

if TYPE_CHECKING:
    from hyperscan import Database

# A database has one scratch space, and a server may scan from several threads.
_SCRATCH_LOCK = allocate_lock()


def fired(data: bytes) -> dict[int, list[int]]:
    """Where triggers end, by the index of their form in the catalogue."""
    ends: dict[int, list[int]] = {}
    with _SCRATCH_LOCK:
        database().scan(data, _note, context=ends)
    return ends


def _note(form: int, _start: int, end: int, _flags: int, ends: object) -> None:
    ends.setdefault(form, []).append(end)  # type: ignore[attr-defined]


@cache
def database() -> "Database":
    import hyperscan

    key = f"{os.stat(hyperscan.__file__).st_mtime_ns} ".encode() + catalogue.fingerprint()
    try:
        return _load(cached("triggers", key, _compile))
    except hyperscan.error:  # a cache that was filled on another kind of processor
        return _load(_compile())


def _load(serialised: bytes) -> "Database":
    import hyperscan

    loaded = hyperscan.loadb(serialised, hyperscan.HS_MODE_BLOCK)
    loaded.scratch = hyperscan.Scratch(loaded)
    return loaded


def _compile() -> bytes:
    import hyperscan

    pairs = [(trigger.encode(), index) for index, form in enumerate(catalogue.forms()) for trigger in form.triggers]
    compiled = hyperscan.Database(mode=hyperscan.HS_MODE_BLOCK)
    compiled.compile(expressions=[trigger for trigger, _ in pairs], ids=[index for _, index in pairs], flags=0)
    return hyperscan.dumpb(compiled)
