"""The trail's entries, one at a time, so that memory does not grow with it."""

import json
import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from gates.audit import lines, writer
from gates.errors import CannotCheck
from gates.text import plural

Entry = dict[str, Any]

_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), "seconds"),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), "minutes"),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), "hours"),
    **dict.fromkeys(("d", "day", "days"), "days"),
    **dict.fromkeys(("w", "week", "weeks"), "weeks"),
}
_NAMED_DAYS = ("today", "yesterday")


class Trail:
    """Iterating gives the entries from `since` on, oldest first. It checks no hash: `verify` does."""

    def __init__(self, folder: str, since: str | None = None) -> None:
        self.folder = folder
        self.since = "" if since is None else parse_since(since)
        self.unreadable = 0  # lines that are neither an entry nor torn, so far

    @property
    def caveat(self) -> str:
        return f"left out {plural(self.unreadable, 'unreadable line')}; `gates audit --verify` shows where"

    def __iter__(self) -> Iterator[Entry]:
        decode, since = json.JSONDecoder().raw_decode, self.since
        for _, _, line in stored_lines(self.folder, since[:10]):
            try:
                text = line.decode()
                entry, end = decode(text)
                version, wanted = entry["v"], entry["time"] >= since
            except (ValueError, KeyError, TypeError, RecursionError):
                self.unreadable += bool(line.strip()) and not lines.is_torn(line)
                continue
            if type(version) is int and version > lines.VERSION:
                raise newer_format()
            if version != lines.VERSION or text[end:].strip():
                self.unreadable += 1
            elif wanted:
                yield entry


def stored_lines(folder: str, first_day: str = "") -> Iterator[tuple[str, int, bytes]]:
    """Each line with its day and its number."""
    if not os.path.lexists(folder):
        return
    if writer.waiting(folder):
        with suppress(OSError), writer.locked(folder):  # which chains them in
            pass
    for day in lines.days_in(folder):
        if day >= first_day:
            with open(lines.day_file(folder, day), "rb", opener=writer.open_private) as file:
                if file.read(len(BOM_UTF8)) != BOM_UTF8:  # an editor may add one to a copy
                    file.seek(0)
                for number, line in enumerate(file, 1):
                    yield day, number, line


def newer_format() -> CannotCheck:
    return CannotCheck("the audit trail holds entries in the format of a later release", "upgrade git-gates")


def parse_since(text: str) -> str:
    """The moment, written as entries write it. A time without a zone is UTC, as all of the trail's are."""
    now, words = datetime.now(UTC), text.strip().lower()
    ago = re.fullmatch(r"(\d+)[ .]*([a-z]+)(?:[ .]+ago)?", words)
    try:
        if ago and ago[2] in _UNITS:
            moment = now - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
        elif words in _NAMED_DAYS:
            moment = now.replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(_NAMED_DAYS.index(words))
        else:
            moment = datetime.fromisoformat(words.upper())
            moment = moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        raise CannotCheck(
            f"{text[:40]!r} is not a time", "give a date (2026-03-01), a time (2026-03-01T09:00Z) or an age (12h, 7d)"
        ) from None
    return moment.replace(tzinfo=None).isoformat(timespec="milliseconds") + "Z"
