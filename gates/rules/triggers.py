"""The first stage: a Hyperscan pass finds every place that a rule could match."""

import os
from _thread import allocate_lock
from functools import cache
from typing import TYPE_CHECKING

from gates.cache import cached
from gates.rules import catalogue

if TYPE_CHECKING:
    from hyperscan import Database

Firing = tuple[int, int]  # where a trigger ends, and the index of its form in the catalogue

# A database has one scratch space, and a server may scan from several threads.
_SCRATCH_LOCK = allocate_lock()


def fired(data: bytes, in_code: bool) -> list[Firing]:
    """In order. There are two databases: one for any text, and one for the forms that only code and settings have."""
    firings: list[Firing] = []
    with _SCRATCH_LOCK:
        for for_code in (False, True)[: 1 + in_code]:
            _database(for_code).scan(data, _note, context=firings)
    firings.sort()
    return firings


def prepare() -> None:
    """Loads both databases."""
    with _SCRATCH_LOCK:
        _database(False)
        _database(True)


def _note(form: int, _start: int, end: int, _flags: int, firings: object) -> None:
    firings.append((end, form))  # type: ignore[attr-defined]


@cache
def _database(for_code: bool) -> "Database":
    import hyperscan

    def load(serialised: bytes) -> "Database":
        loaded = hyperscan.loadb(serialised, hyperscan.HS_MODE_BLOCK)
        loaded.scratch = hyperscan.Scratch(loaded)
        return loaded

    key = f"{os.stat(hyperscan.__file__).st_mtime_ns} {for_code} ".encode() + catalogue.fingerprint()
    try:
        return load(cached("triggers", key, lambda: _compiled()[for_code]))
    except hyperscan.error:  # a cache that was filled on another kind of processor
        return load(_compiled()[for_code])


@cache
def _compiled() -> dict[bool, bytes]:
    """Both at once, on two cores: Hyperscan releases the interpreter's lock, and in CI this is most of a check."""
    import hyperscan

    from gates.overlap import meanwhile

    forms, compiled = catalogue.forms(), {}

    def compile_one(for_code: bool) -> None:
        chosen = (at for at, form in enumerate(forms) if ("text" not in (form.languages or ["text"])) == for_code)
        pairs = [(trigger.encode(), at) for at in chosen for trigger in forms[at].triggers]
        database = hyperscan.Database(mode=hyperscan.HS_MODE_BLOCK)
        database.compile(expressions=[trigger for trigger, _ in pairs], ids=[at for _, at in pairs], flags=0)
        compiled[for_code] = hyperscan.dumpb(database)

    with meanwhile(lambda: compile_one(True)):
        compile_one(False)
    if True not in compiled:
        compile_one(True)
    return compiled
