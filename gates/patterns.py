"""The source's own regular expressions, compiled once for each user and not once for each run.

`re` compiles in Python, which was a tenth of a check's time, and has no public way to store the result.
"""

import marshal
import re
import sys
from functools import cache, lru_cache
from typing import Any, AnyStr

from gates.cache import load, store

_KNOWN_PYTHONS = sys.implementation.name == "cpython" and sys.version_info < (3, 15)  # whose `re` works as below
_MOST_KEPT = 1000

_new: dict[tuple[str | bytes, int], bytes] = {}


def compiled(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """As `re.compile`. The pattern is written to disk, so it must hold none of the text that is being checked."""
    return _loaded(pattern, flags) if _KNOWN_PYTHONS else re.compile(pattern, flags)


def keep_new() -> None:
    """For the end of a run."""
    if _new:
        store("patterns", b"", (_kept() if len(_kept()) < _MOST_KEPT else {}) | _new)


@lru_cache(maxsize=_MOST_KEPT)
def _loaded(pattern: str | bytes, flags: int) -> Any:
    key = pattern, int(flags)
    program = _kept().get(key) or _new.setdefault(key, _program(*key))
    return __import__("_sre").compile(pattern, *marshal.loads(program))


@cache
def _kept() -> dict[tuple[str | bytes, int], bytes]:
    return load("patterns", b"") or {}


def _program(pattern: str | bytes, flags: int) -> bytes:
    """What `re.compile` hands to the engine, besides the pattern."""
    parsed = vars(re)["_parser"].parse(pattern, flags)
    code, state = vars(re)["_compiler"]._code(parsed, flags), parsed.state
    names = {number: name for name, number in state.groupdict.items()}
    by_number = tuple(map(names.get, range(state.groups)))
    return marshal.dumps((flags | state.flags, list(map(int, code)), state.groups - 1, state.groupdict, by_number))
