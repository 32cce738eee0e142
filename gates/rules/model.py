"""What the rules module takes in and gives back."""

from gates.model import Severity
from gates.tuples import NamedTuple

# History keeps these, so they count in every commit of a range, and they are masked wherever they are shown.
SENSITIVE_CATEGORIES = ("secret", "pii")


class TeamRule(NamedTuple):
    """A rule from the policy or one of its rule files."""

    id: str
    name: str
    category: str
    severity: Severity
    pattern: str  # RE2 syntax
    message: str
    suggestion: str
    paths: tuple[str, ...] = ()  # gitignore-style; everywhere if empty


class Hit(NamedTuple):
    """One match in one text. `value` is for comparing in memory and must never be shown, logged or stored."""

    rule: str
    category: str
    severity: Severity  # after the policy's `scan.severity` and any allowance for tests and docs
    line: int
    column: int
    value: bytes  # the same wherever the same thing is found again, however it is indented or encoded
    line_id: int  # equal for equal lines, to tell a changed line from an old one
    excerpt: str  # the line, shortened, with every secret and all personal data on it masked
    waiver: str | None  # the reason that a waiver comment gives


class Unscannable(Exception):
    """The content is not text. The argument says so in words for the report."""
