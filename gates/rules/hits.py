"""Turns confirmed matches into hits: a line, a column, a masked excerpt and any waiver."""

import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache

from gates.model import Severity
from gates.rules.credentials import without_credentials
from gates.rules.masking import Mask, without_lookalikes
from gates.rules.model import SENSITIVE_CATEGORIES, Hit
from gates.rules.source import Source, Spot
from gates.rules.waivers import ANY_SENSITIVE, waivers

_SHOWN_BEFORE = 80
_SHOWN_AFTER = 120


def locate(source: Source, spots: Iterable[tuple[Spot, str, Severity]], mask: Mask) -> Iterator[Hit]:
    """Spots come in order, with their category and severity. Counting resumes from one to the next."""
    data = source.data
    waived: dict[str, tuple[int, int]] = {}
    line, column, counted = 1, 1, 0
    line_start, line_end, line_id = 0, -1, 0
    for spot, category, severity in spots:
        if spot.start > line_end:
            line += data.count(b"\n", counted, spot.start)
            line_start, line_end = source.line_start(spot.start, len(data)), source.line_end(spot.start, len(data))
            line_id = zlib.crc32(data[line_start:line_end].strip())
            waived = waivers(source, line_start, line_end)
            column, counted = 1, line_start
        column += len(data[counted : spot.start].decode(errors="ignore"))
        counted = spot.start
        waiver = waived.get(spot.rule.upper()) or (category in SENSITIVE_CATEGORIES and waived.get(ANY_SENSITIVE))
        reason = _shown(mask, *waiver) if waiver else None
        excerpt = _excerpt(data, mask, spot.start, line_start, line_end)
        yield Hit(spot.rule, category, severity, line, column, spot.value, line_id, excerpt, reason)


def _excerpt(data: bytes, mask: Mask, at: int, line_start: int, line_end: int) -> str:
    start, end = max(line_start, at - _SHOWN_BEFORE), min(line_end, at + _SHOWN_AFTER)
    # Cut between words: half an address or token would no longer be recognised, and so not masked.
    if start > line_start:
        start = data.find(b" ", start, at) + 1 or at
    if end < line_end:
        end = max(data.rfind(mark, at, end) for mark in (b" ", b",", b'"', b"'", b"(")) + 1 or end
    return "…" * (start > line_start) + _shown(mask, start, end) + "…" * (end < line_end)


def _shown(mask: Mask, start: int, end: int) -> str:
    return _as_text(mask.apply(start, end))


@lru_cache(maxsize=1024)  # a file's versions have the same lines
def _as_text(masked: bytes) -> str:
    return without_credentials(without_lookalikes(masked).decode(errors="ignore")).strip()
