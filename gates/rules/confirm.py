"""The second stage: RE2 and a rule's own check confirm, around each trigger."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from gates.rules import catalogue
from gates.rules.catalogue import Form
from gates.rules.source import Source, Spot
from gates.rules.triggers import Firing

Check = Callable[[Source, Spot], Iterable[Spot]]

_LONGEST_MATCH = 8192
_LONGEST_LEAD = 2048  # from the start of a match to the end of its trigger


def confirmed(source: Source, firings: Iterable[Firing]) -> Iterator[Spot]:
    forms = catalogue.forms()
    ends_by_form: dict[int, list[int]] = {}
    for end, index in firings:
        ends_by_form.setdefault(index, []).append(end)
    for index, ends in ends_by_form.items():
        form = forms[index]
        if form.languages and source.language not in form.languages:
            continue
        for spot in _matches(source, form, ends) if form.pattern else (Spot(form.rule, end, end, b"") for end in ends):
            yield from _check(form.check)(source, spot)


@cache
def linear(pattern: str) -> Any:
    """An RE2 pattern that reads bytes as bytes."""
    import re2

    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    return re2.compile(pattern.encode(), options)


def _matches(source: Source, form: Form, ends: list[int]) -> Iterator[Spot]:
    """Searches a window around the triggers. Windows overlap by a bounded amount, so the time stays linear."""
    pattern = linear(form.pattern)
    groups = range(1, pattern.groups + 1)
    index = resume = 0
    while index < len(ends):
        start = end = ends[index]
        for _ in range(form.lines):
            start = source.line_start(max(0, start - 1), _LONGEST_LEAD)
        start, stop = max(resume, start), source.line_end(end - 1, 2 * _LONGEST_MATCH)
        # The window may cut a long line, and with it a match, so it serves only the triggers in its first half.
        index = bisect_right(ends, min(stop, end + _LONGEST_MATCH), index + 1)
        last_trigger = ends[index - 1]
        while start < last_trigger and (found := pattern.search(source.data, start, stop)):
            if (begin := found.start()) >= last_trigger:
                break
            spans = [span for span in map(found.span, groups) if span[0] >= 0] or [found.span()]
            first, last = spans[-1]
            label = source.data[slice(*spans[0])] if len(spans) > 1 else b""
            yield Spot(form.rule, first, last, source.data[first:last], form.at_most, label=label)
            resume = start = max(last, begin + 1)


@cache
def _check(name: str) -> Check:
    module, function = name.split(".")
    check: Check = getattr(__import__(f"gates.rules.checks.{module}", fromlist=[function]), function)
    return check
