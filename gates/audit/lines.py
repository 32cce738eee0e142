"""The stored format, version 1. Every later release must still read it: docs/audit.md describes it for users."""

import os
from _json import encode_basestring_ascii as quoted  # `json` would take a hook 2 ms to import
from collections.abc import Mapping, Sequence

from gates.digest import sha256
from gates.tuples import NamedTuple

VERSION = 1
SUFFIX = ".jsonl"
HEAD = "head"  # the writers' lock, and where the chain ended after the last write
HEAD_BYTES = 256  # more than it holds
TORN = b" #torn\n"  # ends what a killed writer left, so that the next entry starts on a line of its own

START = b'{"v":%d,"seq":' % VERSION
_HASH_FIELD = len(b',"hash":""}') + 64

Value = str | int | Sequence[str] | None


class Link(NamedTuple):
    """A place in the chain. `Link()` is the place before the first entry."""

    seq: int = 0
    hash: str = "0" * 64


def folder_in(common_dir: str) -> str:
    return os.path.join(common_dir, "gates", "audit")


def days_in(folder: str) -> list[str]:
    """The days that have a file, oldest first."""
    days = (name.removesuffix(SUFFIX) for name in os.listdir(folder) if name.endswith(SUFFIX))
    return sorted(day for day in days if len(day) == 10 and day[4] == day[7] == "-" and day.replace("-", "").isdigit())


def day_file(folder: str, day: str) -> str:
    return os.path.join(folder, day + SUFFIX)


def members(fields: Mapping[str, Value]) -> bytes:
    """The fields as they stand between the braces of a JSON object."""
    return ",".join(f"{quoted(name)}:{_json(value)}" for name, value in fields.items()).encode()


def _json(value: Value) -> str:
    if value is None:
        return "null"
    if isinstance(value, int):
        return str(value).lower()
    return quoted(value) if isinstance(value, str) else f"[{','.join(map(quoted, value))}]"


def chained(body: bytes, last: Link) -> tuple[bytes, Link]:
    """The line that puts these members after `last`, and its own place."""
    hashed = b'%s%d,%s,"prev":"%s"' % (START, last.seq + 1, body, last.hash.encode())
    digest = sha256(hashed).hexdigest()
    return b'%s,"hash":"%s"}\n' % (hashed, digest.encode()), Link(last.seq + 1, digest)


def unchained(line: bytes) -> tuple[Link, Link] | None:
    """The place that an entry says it follows, and its own. None unless the line matches its hash."""
    line = line.rstrip(b"\r\n")
    hashed = line[:-_HASH_FIELD]
    digest = sha256(hashed).hexdigest()
    if line[-_HASH_FIELD:] != b',"hash":"%s"}' % digest.encode():
        return None
    seq = hashed[:40].partition(b'"seq":')[2].partition(b",")[0]
    if not seq.isdigit():
        return None
    return Link(int(seq) - 1, hashed[-65:-1].decode(errors="replace")), Link(int(seq), digest)


def is_torn(line: bytes) -> bool:
    """Whether a line that is no entry is what a killed writer leaves."""
    return not line.endswith(b"\n") or line.rstrip(b"\r\n").endswith(TORN.rstrip())


def head_text(last: Link, day: str) -> bytes:
    """Always of one length, so that a single write replaces it whole."""
    return f"{VERSION} {day} {last.seq:015} {last.hash}\n".encode()


def parse_head(text: bytes) -> tuple[Link, str] | None:
    fields = text.partition(b"\n")[0].decode(errors="replace").split()
    if [len(field) for field in fields[1:]] != [10, 15, 64] or not (fields[1].replace("-", "") + fields[2]).isdecimal():
        return None
    return Link(int(fields[2]), fields[3]), fields[1]
