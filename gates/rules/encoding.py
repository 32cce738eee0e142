"""Brings a file to the one form that the rules are written for: UTF-8, no BOM, lines that end in LF."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress

from gates.rules.model import Unscannable

_SAMPLE = 4096
_CHUNK = 1 << 20
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROLS = bytes([*range(1, 8), *range(14, 27), *range(28, 32)])
# Rules look for Korean words, and the second byte of a Shift-JIS character can be a backslash, so these two cannot
# be read byte by byte. Much else decodes as them by accident: each must also yield its own script.
_DOUBLE_BYTE = (("euc_kr", "[가-힣]"), ("cp932", "[ぁ-ヶ]"), ("cp949", "[가-힣]{2}"), ("cp932", "[一-龠]{2}"))


def _as_latin1(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return chr(error.object[error.start]), error.start + 1


codecs.register_error("gates.latin-1", _as_latin1)


def normalise(data: bytes) -> bytes:
    """Raises Unscannable for binary content."""
    if b"\0" in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        if codec := wide_codec(data):
            data = _recode(data, codec, "replace")
        if _is_binary(data):
            raise Unscannable("binary content")
        data = data.replace(b"\0", b" ")
    if not data.isascii():
        data = data.removeprefix(codecs.BOM_UTF8)
        if (codec := narrow_codec(data)) != "utf-8":
            data = _recode(data, codec or "utf-8", "gates.latin-1")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n") if b"\n" in data else data.replace(b"\r", b"\n")
    return data


def blanked(data: bytes) -> bytes:
    """UTF-8 with spaces for what `normalise` would take out, so that offsets into it hold for the original."""
    return data.replace(b"\r", b" ").replace(b"\0", b" ").replace(codecs.BOM_UTF8, b"   ")


def wide_codec(data: bytes) -> str | None:
    """The codec of UTF-16 or UTF-32 text. Without a BOM, it shows in the zero bytes of its ASCII characters."""
    for mark, codec in _BOMS:
        if data.startswith(mark):
            return codec
    head = data[:_SAMPLE]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(len(head) // 20, 4 * min(even, odd), 3):
        codec = "utf-16-be" if even > odd else "utf-16-le"
        text = head.decode(codec, "replace")
        # ASCII that merely has NULs in it pairs up into CJK characters, with no ASCII word left.
        if re.search("[!-~]{3}", text):
            return codec
    return None


def _is_binary(data: bytes) -> bool:
    # Taken from all over the file, and without the NULs, so that neither padding nor an odd header hides text.
    sample = data[:: len(data) // _SAMPLE | 1].replace(b"\0", b"")
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    return controls > max(2, len(sample) // 50)


def narrow_codec(data: bytes) -> str | None:
    """The codec of text that is not wide; None if it is none of them, which leaves Latin-1 and damaged UTF-8."""
    with suppress(UnicodeDecodeError):
        if len(data) <= _CHUNK and data.decode():
            return "utf-8"
    for codec, script in (("utf-8", ""), *_DOUBLE_BYTE):
        try:
            if sum(bool(re.search(script, text)) for text in _decoded(data, codec, "strict")):
                return codec
        except UnicodeDecodeError:
            continue
    return None


def _recode(data: bytes, codec: str, errors: str) -> bytes:
    return b"".join(text.encode() for text in _decoded(data, codec, errors))


def _decoded(data: bytes, codec: str, errors: str) -> Iterator[str]:
    # In pieces: as one string, a file can take four times its size.
    return codecs.iterdecode((data[at : at + _CHUNK] for at in range(0, len(data), _CHUNK)), codec, errors)
