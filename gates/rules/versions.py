"""The triggers of a text, from those of another version of it. A history holds each line of a file many times over."""

from bisect import bisect_left
from collections.abc import Iterator

from gates.rules.triggers import Firing, fired

_BLOCK = 128
_CONTEXT_LINES = 12  # more than any form's `lines`, so that a trigger with this much before it is seen whole


def fired_again(data: bytes, in_code: bool, earlier: bytes, earlier_firings: list[Firing]) -> list[Firing]:
    """What `fired` gives. Only the stretches that differ from `earlier` go through Hyperscan again."""
    firings: list[Firing] = []
    known = 0  # every trigger that ends before this is in `firings`

    def scan_up_to(stop: int) -> None:
        start = known
        for _ in range(_CONTEXT_LINES):
            start = max(0, data.rfind(b"\n", 0, start))
        found = fired(data[start:stop], in_code)
        firings.extend((start + end, form) for end, form in found if known <= start + end < stop)

    for start, stop, shift in _shared_stretches(earlier, data):
        for _ in range(_CONTEXT_LINES if start or shift else 0):
            start = data.find(b"\n", start, stop) + 1 or stop
        if start < stop:
            if known < start:
                scan_up_to(start)
            first, last = (bisect_left(earlier_firings, (at - shift,)) for at in (start, stop))
            firings += [(end + shift, form) for end, form in earlier_firings[first:last]]
            known = stop
    scan_up_to(len(data) + 1)
    return firings


def _shared_stretches(earlier: bytes, data: bytes) -> Iterator[tuple[int, int, int]]:
    """Where `data` repeats `earlier`, in order: start, stop, and how far it has moved. It need not find them all."""
    at, shift, stride = 0, 0, _BLOCK
    while at + _BLOCK <= len(data):
        # Near where it should be, and further off with each miss, so that a rewritten file costs linear time.
        reach, expected = 8 * stride, max(0, at - shift)
        block = data[at : at + _BLOCK]
        source = expected
        if not earlier.startswith(block, source):
            source = earlier.find(block, max(0, expected - reach), expected + reach)
        if source < 0:
            at, stride = at + stride, 2 * stride
            continue
        start, shift, stride, step = at, at - source, _BLOCK, 64 * _BLOCK
        while step >= _BLOCK and at < len(data):
            if earlier.startswith(piece := data[at : at + step], at - shift):
                at += len(piece)
            else:
                step //= 4
        yield start, at, shift
        at += _BLOCK  # the block that differs
