"""A team's own rules. RE2 runs them, so no pattern can stall a scan."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from gates.rules.model import TeamRule
from gates.rules.source import Spot

_NOT_LINEAR = (
    (r"\(\?[=!]", "a lookahead"),
    (r"\(\?<[=!]", "a lookbehind"),
    (r"\\[1-9]|\\k[<{]|\(\?P=", "a backreference"),
    (r"\(\?>|[*+?}]\+", "an atomic group or a possessive repeat"),
)


def pattern_problem(pattern: str) -> str | None:
    """Why the pattern cannot be a rule, or None if it can."""
    import re2

    try:
        compiled = _compile(pattern)
    except UnicodeEncodeError:
        return "it is not valid Unicode"
    except re2.error as error:
        reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        for construct, name in _NOT_LINEAR:
            if re.search(construct, reason) or (reason.endswith("(?<") and "lookbehind" in name):
                return f"it uses {name}, which cannot run in linear time"
        return f"it is not a valid regular expression ({reason.replace('(?m)', '')})"
    return "it matches the empty string, and so every line" if compiled.search(b"") else None


def matches(rule: TeamRule, data: bytes) -> Iterator[Spot]:
    for found in _compile(rule.pattern).finditer(data):
        if value := found.group().strip():
            end = found.start() + len(found.group().rstrip())
            yield Spot(rule.id, end - len(value), end, b" ".join(value.split()))


@cache
def _compile(pattern: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    # People write a pattern with one line in mind: `[^"]*` and `\s*` stay within it unless the pattern names a newline.
    options.never_nl = "\\n" not in pattern and "(?s" not in pattern
    # JavaScript and Python write \uAC00 where RE2 writes \x{AC00}.
    pattern = re.sub(r"\\u([0-9a-fA-F]{4})|\\.", lambda m: f"\\x{{{m[1]}}}" if m[1] else m[0], pattern)
    return re2.compile(f"(?m){pattern}".encode(), options)
