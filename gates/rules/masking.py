"""Hides the sensitive stretches of a text."""

from bisect import bisect_right
from collections.abc import Iterable

from gates.rules.source import regex

_DOTS = ("•" * 8).encode()
_HINT = 4  # characters left in clear, so that a person can tell which credential it is
_HINTED_FROM = 20  # below this length, that would give away too much
_EMAIL = r"(?<![\w.%+-])[\w.%+-]{1,64}+(?:@|%40)(?:[A-Za-z0-9-]{1,63}+\.){1,8}[A-Za-z]{2,24}\b"


class Mask:
    def __init__(self, data: bytes, stretches: Iterable[tuple[int, int, bool]]) -> None:
        """Each stretch is a start, an end, and whether its first characters may show."""
        self._data = data
        self._ends: list[int] = []
        self._starts: list[int] = []
        for start, end, hinted in sorted(stretches, key=lambda stretch: (stretch[0], stretch[2])):
            if self._ends and start < self._ends[-1]:
                self._ends[-1] = max(end, self._ends[-1])
            else:
                shows = hinted and end - start >= _HINTED_FROM and data[start : start + _HINT].isascii()
                self._starts.append(start + _HINT if shows else start)
                self._ends.append(end)

    def apply(self, start: int, end: int) -> bytes:
        """This part of the text, masked. It keeps its number of lines."""
        pieces = []
        index = bisect_right(self._ends, start)
        while index < len(self._ends) and self._starts[index] < end:
            first, last = max(start, self._starts[index]), min(end, self._ends[index])
            pieces += [self._data[start:first], _DOTS, *regex(r"\r?\n").findall(self._data, first, last)]
            start = last
            index += 1
        return b"".join([*pieces, self._data[start:end]])


def without_emails(text: bytes) -> bytes:
    return regex(_EMAIL).sub(_DOTS, text) if b"@" in text or b"%40" in text else text


def without_lookalikes(text: bytes) -> bytes:
    """Also hides what no rule claims but could be a credential. In a quoted line, that costs the reader nothing."""
    return regex(r"(?<![\w+-])(?=[\w+-]{0,40}\d[A-Za-z]{1,9}\d)[\w+-]{20,}").sub(_DOTS, without_emails(text))
