"""The text being scanned, and a place in it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from gates.model import Severity
from gates.patterns import compiled
from gates.rules import filetypes
from gates.tuples import NamedTuple

if TYPE_CHECKING:
    from gates.rules.syntax import Syntax

# How far along a line anything looks. With this bound, a line of any length costs linear time.
LOOK = 300

Stretch = tuple[int, int, int]  # of a text that an earlier version has too: start, stop, and how far it has moved


class Spot(NamedTuple):
    """A confirmed match, by byte offsets."""

    rule: str
    start: int
    end: int
    value: bytes
    ceiling: Severity = "error"  # the most that the evidence supports
    reported: bool = True  # False for what is too doubtful to report, but is masked all the same
    label: bytes = b""  # the name that the value is assigned to

    def moved(self, shift: int) -> "Spot":
        return self._replace(start=self.start + shift, end=self.end + shift)


@lru_cache(maxsize=1024)
def regex(pattern: str) -> re.Pattern[bytes]:
    """Compiled on first use. Only for bounded stretches of text, or for patterns that cannot backtrack."""
    return compiled(pattern.encode())


class Source:
    def __init__(self, data: bytes, path: str | None) -> None:
        self.data = data
        self.path = path or ""
        self.language = filetypes.language(self.path) or "text"
        # How far each check that reads ahead has come. The triggers before that belong to what it has read.
        self.read_until: defaultdict[str, int] = defaultdict(int)
        self.syntax_questions = 0  # the answers depend on the whole file
        self._syntax: Syntax | None = None
        self._earlier: tuple[Sequence[tuple[int, int]], Sequence[Stretch]] = (), ()

    @cached_property
    def illustrative(self) -> bool:
        """A test, a document or a sample, where unsafe code and weak passwords are at most warnings."""
        return filetypes.is_test(self.path) or filetypes.is_doc(self.path) or filetypes.is_sample(self.path)

    @cached_property
    def shipped(self) -> bool:
        return filetypes.is_shipped_code(self.path)

    @cached_property
    def lenience(self) -> Severity:
        """The ceiling for what does harm only in production."""
        return "warning" if self.illustrative else "error"

    @property
    def syntax(self) -> "Syntax":
        self.syntax_questions += 1
        if self._syntax is None:
            from gates.rules.syntax import Syntax

            self._syntax = Syntax(self.data, self.language, *self._earlier)
        return self._syntax

    def follows(self, earlier: "Source", stretches: Sequence[Stretch]) -> None:
        """Lets the syntax be read by way of an earlier version's."""
        self._earlier = earlier._syntax.spans if earlier._syntax else (), stretches

    def line_start(self, at: int, reach: int = LOOK) -> int:
        floor = max(0, at - reach)
        return self.data.rfind(b"\n", floor, at) + 1 or floor

    def line_end(self, at: int, reach: int = LOOK) -> int:
        end = self.data.find(b"\n", at, at + reach)
        return min(len(self.data), at + reach) if end < 0 else end

    def before(self, at: int, reach: int = LOOK) -> bytes:
        """The line up to here."""
        return self.data[self.line_start(at, reach) : at]

    def after(self, at: int, reach: int = LOOK) -> bytes:
        """The line from here."""
        return self.data[at : self.line_end(at, reach)]

    def spot(self, rule: str, start: int, end: int, ceiling: Severity = "error") -> Spot:
        return Spot(rule, start, end, self.data[start:end], ceiling)
