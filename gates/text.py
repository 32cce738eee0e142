"""Bytes to text, and users' text to something that a terminal shows and does not obey."""

import codecs

_WIDE_MARKS = {codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
# Control characters, line separators and the marks that reorder text on screen.
_UNPRINTABLE = [*range(0x20), *range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A)]
_ESCAPES = {code: ascii(chr(code))[1:-1] for code in _UNPRINTABLE} | {ord("\t"): " "}


def decode(data: bytes) -> str:
    """A document that a person saved: a plan, a policy, a settings file."""
    return data.decode(_WIDE_MARKS.get(data[:2], "utf-8-sig"), "replace")


def printable(text: str) -> str:
    """One line, with control characters, workflow commands and the undecodable bytes of a file name spelled out."""
    if not text.isprintable():
        text = text.translate(_ESCAPES).encode(errors="backslashreplace").decode()
    # GitHub's runner obeys `::` at the start of a line, after any white space, and `##[` anywhere in it.
    if text.lstrip().startswith("::"):
        text = text.replace(":", "\\x3a", 1)
    return text.replace("##[", "##\\x5b")


def json_text(data: object) -> str:
    """JSON for standard output, where a CI runner may be reading too: `##[` is written another way."""
    import json

    return json.dumps(data).replace("##[", "##\\u005b")


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
