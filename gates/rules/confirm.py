"""The second stage: RE2 and a rule's own check confirm, around each trigger."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from gates.rules import catalogue
from gates.rules.catalogue import Form
from gates.rules.source import Source, Spot

Check = Callable[[Source, Spot], Iterable[Spot]]

_LONGEST_MATCH = 8192
_LONGEST_LEAD = 2048  # from the start of a match to the end of its trigger


def confirmed(source: Source, fired: dict[int, list[int]]) -> Iterator[Spot]:
    forms = catalogue.forms()
    for index, ends in fired.items():
        form = forms[index]
        if form.languages and source.language not in form.languages:
            continue
        for spot in (
            _matches(source, form, ends) if form.pattern else (Spot(form.rule, end, end, b"") for end in sorted(ends))
        ):
            yield from _check(form.check)(source, spot)


@cache
def linear(pattern: str) -> Any:
    """An RE2 pattern that reads bytes as bytes."""
    import re2

    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    return re2.compile(pattern.encode(), options)


def _matches(source: Source, form: Form, ends: list[int]) -> Iterator[Spot]:
    pattern = linear(form.pattern)
    done = resume = 0  # where the last window and the last match ended
    for end in sorted(ends):
        if end <= done:
            continue
        stop = source.line_end(end - 1, 2 * _LONGEST_MATCH)
        # Where the window cuts a line, a match in its second half could be cut too: the next window takes those.
        trusted = stop if stop < end - 1 + 2 * _LONGEST_MATCH else stop - _LONGEST_MATCH
        start = end
        for _ in range(form.lines):
            start = source.line_start(max(0, start - 1), _LONGEST_LEAD)
        start, done = max(resume, start), trusted
        while start < trusted and (found := pattern.search(source.data, start, stop)) and found.start() < trusted:
            spans = [span for span in map(found.span, range(1, pattern.groups + 1)) if span[0] >= 0] or [found.span()]
            first, last = spans[-1]
            label = source.data[slice(*spans[0])] if len(spans) > 1 else b""
            yield Spot(form.rule, first, last, source.data[first:last], form.at_most, label=label)
            resume = start = max(last, found.start() + 1)


@cache
def _check(name: str) -> Check:
    module, function = name.split(".")
    check: Check = getattr(__import__(f"gates.rules.checks.{module}", fromlist=[function]), function)
    return check
