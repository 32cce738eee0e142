"""The trail as a summary, as lines and as CSV. Each view yields lines of text as it reads."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from gates.audit.reading import Entry
from gates.text import printable

COLUMNS = ("seq", "time", "event", "agent", "action", "target", "outcome", "policy")
_NOT_DETAILS = {*COLUMNS, "v", "prev", "hash"}
_REFUSALS = ("blocked", "denied")
_MOST_RULES = 10
# Where the list separator is a semicolon, a spreadsheet starts a new cell there too.
_FORMULA_START = re.compile(r"""(?:^|(?<=;))(?=[\s"]*[-=+@＝＋－＠])""")


def summary(entries: Iterable[Entry]) -> Iterator[str]:
    counts: defaultdict[tuple[str, str, str, str], int] = defaultdict(int)
    rules = Counter[str]()
    first, last = "~", ""
    for entry in entries:
        get, time = entry.get, entry["time"]
        counts[str(get("event")), str(get("action")), str(get("agent") or "person"), str(get("outcome"))] += 1
        first, last = time if time < first else first, time if time > last else last
        if get("outcome") in _REFUSALS and isinstance(get("rules"), list):
            rules.update(map(str, entry["rules"]))
    total = sum(counts.values())
    if not total:
        yield "no entries"
        return
    yield printable(f"{total:,} {'entry' if total == 1 else 'entries'}, from {_moment(first)} to {_moment(last)} UTC")
    by_agent, by_action = (
        defaultdict[tuple[str, ...], Counter[str]](Counter),
        defaultdict[tuple[str, ...], Counter[str]](Counter),
    )
    for (event, action, agent, outcome), count in counts.items():
        by_agent[agent,][outcome] += count
        by_action[event, action][outcome] += count
    yield from _outcome_table(("agent",), by_agent)
    yield from _outcome_table(("event", "action"), by_action)
    if rules:
        yield from _table(
            [("blocked or denied by", "times"), *((r, f"{n:,}") for r, n in rules.most_common(_MOST_RULES))], 1
        )


def detailed(entries: Iterable[Entry]) -> Iterator[str]:
    for entry in entries:
        _, time, event, agent, action, target, outcome, policy = (_text(entry.get(name)) for name in COLUMNS)
        facts = "; ".join(filter(None, (policy and f"policy: {policy}", _details(entry))))
        line = f"{_moment(time)}Z  {agent or 'person':<8}  {event:<7}  {outcome:<7}  {action}  {target}"
        yield printable(f"{line}  ({facts})" if facts else line)


def as_csv(entries: Iterable[Entry]) -> Iterator[str]:
    buffer = io.StringIO()
    rows = csv.writer(buffer, lineterminator="")
    yield ",".join((*COLUMNS, "details", "hash"))
    for entry in entries:
        cells = [*(_text(entry.get(name)) for name in COLUMNS), _details(entry), _text(entry.get("hash"))]
        rows.writerow(_FORMULA_START.sub("'", printable(cell)) for cell in cells)
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


VIEWS: dict[str, Callable[[Iterable[Entry]], Iterator[str]]] = {"summary": summary, "detailed": detailed, "csv": as_csv}


def _outcome_table(heading: tuple[str, ...], groups: dict[tuple[str, ...], Counter[str]]) -> Iterator[str]:
    outcomes = [outcome for outcome, _ in sum(groups.values(), Counter[str]()).most_common()]
    rows = [(*key, *(f"{groups[key][o]:,}" if groups[key][o] else "-" for o in outcomes)) for key in sorted(groups)]
    return _table([(*heading, *outcomes), *rows], len(heading))


def _table(rows: Sequence[Sequence[str]], labels: int) -> Iterator[str]:
    """The first `labels` columns are text, and the rest numbers."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield ""
    for row in rows:
        yield "  ".join((cell.ljust if at < labels else cell.rjust)(widths[at]) for at, cell in enumerate(row))


def _details(entry: Entry) -> str:
    return "; ".join(f"{name}: {_text(value)}" for name, value in entry.items() if name not in _NOT_DETAILS)


def _text(value: object) -> str:
    return "" if value is None else ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _moment(time: str) -> str:
    return time[:19].replace("T", " ")
