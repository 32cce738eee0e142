"""The second stage: RE2 and a rule's own check confirm, around each trigger."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from gates.rules import catalogue
from gates.rules.catalogue import Form
from gates.rules.source import Source, Spot
from gates.rules.triggers import Firing
from gates.tuples import NamedTuple

Check = Callable[[Source, Spot], Iterable[Spot]]

_LONGEST_MATCH = 8192
_LONGEST_LEAD = 2048  # from the start of a match to the end of its trigger
# These checks read nothing but the lines around a match, unless they ask for the file's syntax.
_NEAR_SIGHTED = ("secrets.", "tokens.token", "tokens.checksummed")


class Confirmed(NamedTuple):
    source: Source
    spots: list[Spot]
    # For the text's next version, both in order: the spots that only their own lines decide, each with the end of its
    # trigger, and the firings that an edit elsewhere could decide otherwise.
    settled: list[tuple[int, Spot]]
    unsettled: list[Firing]


def confirmed(source: Source, firings: Iterable[Firing], known: Iterable[tuple[int, Spot]] = ()) -> Confirmed:
    """The firings are in order. `known` are settled spots whose triggers are not among them."""
    forms = catalogue.forms()
    ends_by_form: dict[int, list[int]] = {}
    for end, index in firings:
        ends_by_form.setdefault(index, []).append(end)
    settled, unsettled = list(known), list[Firing]()
    spots = [spot for _, spot in settled]
    for index, ends in ends_by_form.items():
        form = forms[index]
        if form.languages and source.language not in form.languages:
            continue
        for served, matches in _windows(source, form, ends):
            check, asked = _check(form.check), source.syntax_questions
            found = [spot for match in matches for spot in check(source, match)]
            spots += found
            if asked == source.syntax_questions and form.check.startswith(_NEAR_SIGHTED):
                settled += [(served[0], spot) for spot in found]
            else:
                unsettled += [(end, index) for end in served]
    return Confirmed(source, spots, sorted(settled), sorted(unsettled))


@cache
def linear(pattern: str) -> Any:
    """An RE2 pattern that reads bytes as bytes."""
    import re2

    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    return re2.compile(pattern.encode(), options)


def _windows(source: Source, form: Form, ends: list[int]) -> Iterator[tuple[list[int], list[Spot]]]:
    """Each that has matches, with the triggers it serves. They overlap by a bounded amount, so time stays linear."""
    if not form.pattern:
        yield ends, [Spot(form.rule, end, end, b"") for end in ends]
        return
    pattern, data = linear(form.pattern), source.data
    groups = range(1, pattern.groups + 1)
    index = resume = 0
    while index < len(ends):
        start = end = ends[index]
        for _ in range(form.lines):
            start = source.line_start(max(0, start - 1), _LONGEST_LEAD)
        start, stop = max(resume, start), source.line_end(end - 1, 2 * _LONGEST_MATCH)
        # The window may cut a long line, and with it a match, so it serves only the triggers in its first half.
        served = ends[index : bisect_right(ends, min(stop, end + _LONGEST_MATCH), index + 1)]
        index, matches = index + len(served), []
        while start < served[-1] and (found := pattern.search(data, start, stop)):
            if (begin := found.start()) >= served[-1]:
                break
            spans = [span for span in map(found.span, groups) if span[0] >= 0] or [found.span()]
            first, last = spans[-1]
            label = data[slice(*spans[0])] if len(spans) > 1 else b""
            matches.append(Spot(form.rule, first, last, data[first:last], form.at_most, True, label))
            resume = start = max(last, begin + 1)
        if matches:
            yield served, matches


@cache
def _check(name: str) -> Check:
    module, function = name.split(".")
    check: Check = getattr(__import__(f"gates.rules.checks.{module}", fromlist=[function]), function)
    return check
