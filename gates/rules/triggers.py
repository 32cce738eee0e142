"""The first stage: a Hyperscan pass finds every place that a rule could match."""

import os
from _thread import allocate_lock
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from gates.cache import load, store
from gates.rules import catalogue

if TYPE_CHECKING:
    from threading import Thread

    from hyperscan import Database

Firing = tuple[int, int]  # where a trigger ends, and the index of its form in the catalogue

# A database has one scratch space, and a server may scan from several threads.
_SCRATCH_LOCK = allocate_lock()


def fired(data: bytes, in_code: bool) -> list[Firing]:
    """In order. There are two databases: one for any text, and one for the forms that only code and settings have."""
    firings: list[Firing] = []
    with _SCRATCH_LOCK:
        _database(False).scan(data, _note, 0, firings)
        if in_code:
            _database(True).scan(data, _note, 0, firings)
    firings.sort()
    return firings


def begin_loading() -> None:
    """On a cold cache, the databases compile while the caller goes on."""
    with suppress(Exception):  # whoever needs them reports it
        if not _kept(False):
            _compiling()


def load_if_cached() -> None:
    if _kept(False) and _kept(True):
        prepare()


def prepare() -> None:
    """Loads both databases, and leaves no thread running."""
    with _SCRATCH_LOCK:
        _database(False)
        _database(True)


def _note(form: int, _start: int, end: int, _flags: int, firings: object) -> None:
    firings.append((end, form))  # type: ignore[attr-defined]


@cache
def _database(for_code: bool) -> "Database":
    import hyperscan

    def loaded(serialised: bytes) -> "Database":
        database = hyperscan.loadb(serialised, hyperscan.HS_MODE_BLOCK)
        database.scratch = hyperscan.Scratch(database)
        return database

    if kept := _kept(for_code):
        with suppress(hyperscan.error):  # the cache may have been filled on another kind of processor
            return loaded(kept)
    elif thread := _compiling().get(for_code):
        thread.join()
    return loaded(_compiled(for_code))


@cache
def _kept(for_code: bool) -> bytes | None:
    serialised: bytes | None = load("triggers", _key(for_code))
    return serialised


@cache
def _compiling() -> dict[bool, "Thread"]:
    """Those that the cache lacks, side by side: Hyperscan releases the interpreter's lock."""
    from threading import Thread

    def compile_one(for_code: bool) -> None:
        with suppress(Exception):  # it is tried again by whoever needs it
            _compiled(for_code)

    catalogue.forms()
    threads = {}
    for for_code in (for_code for for_code in (False, True) if not _kept(for_code)):
        with suppress(RuntimeError):  # the system may have no thread to spare
            (thread := Thread(target=compile_one, args=[for_code])).start()
            threads[for_code] = thread
    return threads


@cache
def _compiled(for_code: bool) -> bytes:
    import hyperscan

    forms = catalogue.forms()
    chosen = (at for at, form in enumerate(forms) if ("text" not in (form.languages or ["text"])) == for_code)
    pairs = [(trigger.encode(), at) for at in chosen for trigger in forms[at].triggers]
    database = hyperscan.Database(mode=hyperscan.HS_MODE_BLOCK)
    database.compile(expressions=[trigger for trigger, _ in pairs], ids=[at for _, at in pairs], flags=0)
    serialised: bytes = hyperscan.dumpb(database)
    store("triggers", _key(for_code), serialised)
    return serialised


def _key(for_code: bool) -> bytes:
    import hyperscan

    return f"{os.stat(hyperscan.__file__).st_mtime_ns} {for_code} ".encode() + catalogue.fingerprint()
