"""Agents' and people's commits over time, as stacked bars in SVG."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import count

from gates.model import CommitResult
from gates.report.page.markup import Markup, tag
from gates.tuples import NamedTuple

_WIDTH, _HEIGHT = 1000, 240
_LEFT, _TOP, _BOTTOM = 48, 36, 214
_MOST_BARS, _MOST_LABELS, _WIDEST_BAR = 64, 8, 56
_HOUR, _DAY = 3600, 86400
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LAST_SECOND = 253402300799  # of the year 9999


class _Period(NamedTuple):
    name: str
    index_of: Callable[[int], int]  # counts the periods up to the one that holds a time
    label: Callable[[int], str]  # of an index


def moment(time: int) -> datetime:
    """Git stores any number as a commit's time."""
    return _EPOCH + timedelta(seconds=_clamped(time))


def _clamped(time: int) -> int:
    return min(max(time, 0), _LAST_SECOND)


def _month(time: int) -> int:
    date = moment(time)
    return date.year * 12 + date.month - 1


def _years(name: str, length: int) -> _Period:
    return _Period(name, lambda time: moment(time).year // length, lambda index: str(index * length))


_PERIODS = (
    _Period("hour", lambda time: time // _HOUR, lambda index: f"{moment(index * _HOUR):%Y-%m-%d %H:00}"),
    _Period("day", lambda time: time // _DAY, lambda index: f"{moment(index * _DAY):%Y-%m-%d}"),
    # Weeks start on Monday, and 1970 began on a Thursday.
    _Period("week", lambda time: (time // _DAY + 3) // 7, lambda index: f"{moment((index * 7 - 3) * _DAY):%Y-%m-%d}"),
    _Period("month", _month, lambda index: f"{index // 12}-{index % 12 + 1:02}"),
    _Period("quarter", lambda time: _month(time) // 3, lambda index: f"{index // 4} Q{index % 4 + 1}"),
    _years("year", 1),
    _years("decade", 10),
    _years("century", 100),
)


def chart(commits: Sequence[CommitResult]) -> Markup:
    times = [_clamped(commit.time) for commit in commits]
    start, end = min(times), max(times)
    period = next((p for p in _PERIODS if p.index_of(end) - p.index_of(start) < _MOST_BARS), _PERIODS[-1])
    indexes = [period.index_of(time) for time in times]
    everyone = Counter(indexes)
    agents = Counter(index for index, commit in zip(indexes, commits, strict=True) if commit.agent)
    highest = max(everyone.values())
    step = next(step for power in count() for digit in (1, 2, 5) if 4 * (step := digit * 10**power) >= highest)
    top = -(-highest // step) * step
    scale = (_BOTTOM - _TOP) / top
    parts = list(_legend(period, agents.total(), len(commits) - agents.total()))
    for level in range(0, top + 1, step):
        y = round(_BOTTOM - level * scale, 1)
        parts.append(tag("line", x1=_LEFT, x2=_WIDTH, y1=y, y2=y))
        parts.append(tag("text", f"{level:,}", x=_LEFT - 8, y=y + 4, text_anchor="end"))
    slots = range(min(indexes), max(indexes) + 1)
    room = (_WIDTH - _LEFT) / len(slots)
    for place, index in enumerate(slots):
        middle = round(_LEFT + (place + 0.5) * room, 1)
        parts.append(_bar(period.label(index), agents[index], everyone[index], middle, room, scale))
        if place % -(-len(slots) // _MOST_LABELS) == 0 and middle < _WIDTH - 50:
            parts.append(tag("text", period.label(index), x=middle, y=_BOTTOM + 18, text_anchor="middle"))
    description = f"Commits by {period.name}: {agents.total():,} of {len(commits):,} by agents"
    return tag("svg", *parts, viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img", aria_label=description)


def _bar(label: str, agents: int, everyone: int, middle: float, room: float, scale: float) -> Markup:
    width = round(min(room * 0.78, _WIDEST_BAR), 1)

    def block(kind: str, bottom: int, top: int) -> Markup:
        y, height = round(_BOTTOM - top * scale, 1), round((top - bottom) * scale, 1)
        return tag("rect", class_=kind, x=round(middle - width / 2, 1), y=y, width=width, height=height)

    title = tag("title", f"{label}: {agents:,} by agents, {everyone - agents:,} by people")
    return tag("g", title, block("agents", 0, agents), block("people", agents, everyone))


def _legend(period: _Period, agents: int, people: int) -> Iterator[Markup]:
    yield tag("text", f"Commits per {period.name}", x=0, y=16)
    for x, kind, total in ((_WIDTH - 250, "agents", agents), (_WIDTH - 120, "people", people)):
        yield tag("rect", class_=kind, x=x, y=6, width=12, height=12)
        yield tag("text", f"{kind.capitalize()} ({total:,})", x=x + 18, y=16)
