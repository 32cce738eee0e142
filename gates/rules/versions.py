"""Scanning a text by way of another version of it. A history holds each line of a file many times over."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import TypeVar

from gates.patterns import compiled
from gates.rules.confirm import Confirmed, confirmed
from gates.rules.source import LOOK, Source, Spot, Stretch
from gates.rules.triggers import Firing, fired

T = TypeVar("T")

_BLOCK = 256
# What decides a spot lies within `LOOK` bytes of its line, or within this many lines above: more than any form's.
_LINES_ABOVE = 9
_ABOVE = compiled(rb"(?=(?:[^\n]*+\n){%d}())(?s:.{%d})[^\n]*+\n" % (_LINES_ABOVE, LOOK))


def confirmed_again(
    data: bytes, in_code: bool, path: str | None, earlier: bytes, found: Confirmed | None
) -> Confirmed | None:
    """What `confirmed` gives for the whole text. Away from the edits, the triggers and settled spots are `found`'s."""
    firings: list[Firing] = []
    settled: list[tuple[int, Spot]] = []
    known = 0  # the triggers that end before this are dealt with
    stretches = list(_away_from_edits(earlier, data))
    for start, stop, shift in (*stretches, (len(data) + 1, 0, 0)):
        if known < start:
            lead = _context_start(data, known)
            if again := fired(data[lead:start], in_code):
                firings += [(lead + end, form) for end, form in again if known <= lead + end < start]
        known, bounds = stop, ((start - shift,), (stop - shift,))
        if found and found.unsettled:
            firings += [(end + shift, form) for end, form in _between(found.unsettled, *bounds)]
        if found and found.settled:
            settled += [(end + shift, spot.moved(shift)) for end, spot in _between(found.settled, *bounds)]
    if not (firings or settled):
        return None
    source = Source(data, path)
    if found:
        source.follows(found.source, stretches)
    return confirmed(source, firings, settled)


def _between(items: list[tuple[int, T]], start: tuple[int], stop: tuple[int]) -> list[tuple[int, T]]:
    return items[bisect_left(items, start) : bisect_left(items, stop)]


def _away_from_edits(earlier: bytes, data: bytes) -> Iterator[Stretch]:
    """Whole lines, with the same context above and below them in both texts."""
    for start, stop, shift in _shared_stretches(earlier, data):
        if start or shift:
            above = _ABOVE.match(data, start, stop)
            start = max(above.end(), above.end(1)) if above else stop + 1
        ends_both = stop == len(data) == len(earlier) + shift
        stop = stop + 1 if ends_both else data.rfind(b"\n", 0, max(0, stop - LOOK)) + 1
        if start < stop:
            yield start, stop, shift


def _context_start(data: bytes, line_start: int) -> int:
    at = line_start
    for _ in range(_LINES_ABOVE + 1):
        if (at := data.rfind(b"\n", 0, at)) < 0:
            break
    return max(0, min(at, line_start - LOOK))


def _shared_stretches(earlier: bytes, data: bytes) -> Iterator[Stretch]:
    """Where `data` repeats `earlier`, in order. It need not find them all."""
    at, shift, stride, view, size = 0, 0, _BLOCK, memoryview(data), len(data)
    while at + _BLOCK <= size:
        # Near where it should be, and further off with each miss, so that a rewritten file costs linear time.
        reach, source = 8 * stride, max(0, at - shift)
        block = data[at : at + _BLOCK]
        if not earlier.startswith(block, source):
            source = earlier.find(block, max(0, source - reach), source + reach)
        if source < 0:
            at, stride = at + stride, 2 * stride
            continue
        start, shift, stride = at, at - source, _BLOCK
        for step in (64 * _BLOCK, 8 * _BLOCK, _BLOCK):
            while at < size and earlier.startswith(view[at : at + step], at - shift):
                at += step
        yield start, min(at, size), shift
        at += _BLOCK  # the block that differs
