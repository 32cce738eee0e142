"""Gitignore-style patterns."""

import os
import re
from collections.abc import Iterable
from functools import cached_property

from gates.cache import cached
from gates.patterns import compiled


class PathSet:
    """The paths that some patterns select: `"src/a.py" in PathSet(["*.py", "!tests/"])`. The last match wins."""

    def __init__(self, patterns: Iterable[str] = (), *, ignore_case: bool = False) -> None:
        self.patterns = tuple(patterns)
        self._flags = re.DOTALL | (re.IGNORECASE if ignore_case else 0)

    def __bool__(self) -> bool:
        return bool(self.patterns)

    def __contains__(self, path: str) -> bool:
        for expression, selects in self._runs:
            if expression.search(path):
                return selects
        return False

    @cached_property
    def _runs(self) -> list[tuple[re.Pattern[str], bool]]:
        if not self.patterns:
            return []
        runs = cached("paths", os.fsencode("\0".join(self.patterns)), lambda: translate(self.patterns))
        return [(compiled(expression, self._flags), selects) for expression, selects in runs]


def translate(patterns: Iterable[str]) -> list[tuple[str, bool]]:
    """One regular expression for each run of patterns with the same sign, last run first.

    Raises ValueError for a pattern that git would not accept.
    """
    # Importing pathspec takes longer than a whole hook, which is why its answer is cached.
    from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

    runs: list[tuple[str, bool]] = []
    for pattern in patterns:
        expression, selects = GitIgnoreBasicPattern.pattern_to_regex(pattern)
        if expression is None or selects is None:
            continue
        if runs and runs[0][1] == selects:
            runs[0] = (f"{runs[0][0]}|{expression}", selects)
        else:
            runs.insert(0, (expression, selects))
    return runs
