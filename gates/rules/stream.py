"""Masks a stream of any length, passing each line on as soon as it is complete."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from gates.errors import CannotCheck
from gates.limits import MAX_FILE_BYTES, MEBIBYTE
from gates.rules.encoding import narrow_codec, wide_codec

_CONTEXT = 2000  # characters that are read again, because a name can stand lines above its value
_LONGEST_KEY = 20_000
# A private key whose rows are still coming.
_OPEN_KEY = re.compile(rb"BEGIN [A-Z0-9 ]*PRIVATE KEY(?!(?s:.*)END [A-Z0-9 ]*PRIVATE KEY)")
_KEY_ROW = re.compile(rb"PRIVATE KEY|[A-Za-z0-9+/]{16}|[A-Za-z0-9+/]=|\w: |\A\s*\Z")


def masked(chunks: Iterable[bytes], mask: Callable[[str], str]) -> Iterator[bytes]:
    """The same bytes in the same encoding, but for what `mask` hides. It must keep the number of lines."""
    rest = iter(chunks)
    head = b""
    # Enough to tell UTF-16, without waiting for more than a line.
    while len(head) < 64 and b"\n" not in head and (chunk := next(rest, b"")):
        head += chunk
    chunks = chain([head], rest)
    if wide := wide_codec(head):
        narrowed = (text.encode() for text in codecs.iterdecode(chunks, wide, "replace"))
        return codecs.iterencode((lines.decode() for lines in _masked(narrowed, mask)), wide)
    return _masked(chunks, mask)


def _masked(chunks: Iterable[bytes], mask: Callable[[str], str]) -> Iterator[bytes]:
    context = ""
    for lines in _batches(chunks):
        codec = narrow_codec(lines) or "utf-8"
        text = context + lines.decode(codec, "surrogateescape")
        hidden = mask(text)
        if hidden == text:
            yield lines
        else:
            new = hidden.split("\n", context.count("\n"))[-1]
            # The Korean and Japanese encodings have no bullet.
            yield (new if codec == "utf-8" else new.replace("•", "*")).encode(codec, "surrogateescape")
        context = text[-_CONTEXT:]


def _batches(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Whole lines, and whole private keys."""
    pending = bytearray()
    for chunk in chunks:
        pending += chunk
        if b"\n" in chunk and (end := _complete(pending)):
            yield bytes(pending[:end])
            del pending[:end]
        if len(pending) > MAX_FILE_BYTES:
            raise CannotCheck(f"a line is longer than the limit of {MAX_FILE_BYTES // MEBIBYTE} MiB", "break it up")
    if pending:
        yield bytes(pending)


def _complete(pending: bytearray) -> int:
    end = pending.rfind(b"\n") + 1
    key = _OPEN_KEY.search(pending, max(0, end - _LONGEST_KEY), end)
    if key and _KEY_ROW.search(pending[pending.rfind(b"\n", 0, end - 1) + 1 : end]):
        return pending.rfind(b"\n", 0, key.start()) + 1
    return end
