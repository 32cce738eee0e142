"""What reading a script gives: the programs that it would start."""

import os
from collections.abc import Mapping
from typing import Literal

from gates.tuples import NamedTuple

# Text that cannot be known without running something is marked in place, with characters that are reserved for a
# program's own use. So the mark travels with the text through variables, pipes, files and `eval`.
UNKNOWN = "\ufdd0"
UNSET = "\ufdd1"  # a variable that neither the script nor the environment sets
DOWNLOADED = "\ufdd2"
_MARKS = dict.fromkeys(map(ord, UNKNOWN + UNSET + DOWNLOADED), "…")


class Output(NamedTuple):
    """A redirect into a file."""

    path: str
    text: str
    appends: bool


class Command(NamedTuple):
    """One program with its arguments expanded and its wrappers taken off. It has no words if it only redirects."""

    words: tuple[str, ...]
    folder: str
    env: Mapping[str, str | None]  # what the script has set for it, or unset (None)
    stdin: str = ""
    inputs: tuple[str, ...] = ()  # files redirected into it
    outputs: tuple[Output, ...] = ()
    place: Literal["here", "host", "container"] = "here"  # its paths mean nothing here unless it runs here
    code: str = ""  # what it executes, if it is an interpreter or a database client

    @property
    def program(self) -> str:
        return os.path.basename(self.words[0]).lower().removesuffix(".exe") if self.words else ""

    @property
    def arguments(self) -> tuple[str, ...]:
        return self.words[1:]

    def path(self, word: str) -> str:
        """A path argument made absolute. It keeps `..`, whose meaning depends on links."""
        return word if word.startswith((UNKNOWN, UNSET, DOWNLOADED)) else os.path.join(self.folder, word)


def is_known(text: str) -> bool:
    return UNKNOWN not in text and UNSET not in text and DOWNLOADED not in text


def shown(text: str) -> str:
    return text.translate(_MARKS)


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.removesuffix("+").isidentifier()
