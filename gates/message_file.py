"""The file that git hands to commit-msg, which may still hold comments and, under `commit -v`, a diff."""

import os
from collections.abc import Mapping, Sequence

from gates.errors import CannotCheck
from gates.message import SCISSORS, restamped

_AUTOMATIC_COMMENTS = "#;@!$%^&|:"


class MessageFile:
    def __init__(self, path: str, settings: Mapping[str, str]) -> None:
        self._path, self._settings = path, settings
        self._text = _read(path)
        # Git sets GIT_EDITOR to ":" when it opened no editor, and then comment lines are content. A person may set
        # that too, but only git's own draft for an editor opens with a blank line or ends in a bare comment mark.
        lines = self._text.split("\n")
        self._comment = self._comment_mark(lines)
        cut = next((at for at, line in enumerate(lines) if line.rstrip("\r") == f"{self._comment} {SCISSORS}"), None)
        edited = os.environ.get("GIT_EDITOR") != ":" or not lines[0] or self._comment in lines
        if cut is not None and (edited or "".join(lines[cut + 1 : cut + 2]).startswith(self._comment)):
            lines = lines[:cut]
        cleanup = settings.get("commit.cleanup", "default")
        self._strips_comments = cleanup == "strip" or (edited and cleanup == "default")
        self.message = self._as_committed(lines)

    @property
    def aborts(self) -> bool:
        """Whether git will refuse this message as empty or unedited. A trailer would make it accept it."""
        words = _words(self.message)
        template = os.path.expanduser(self._settings.get("commit.template", ""))
        if words and os.path.isfile(template) and os.environ.get("GIT_EDITOR") != ":":
            return words == _words(self._as_committed(_read(template).split("\n")))
        return not words

    def restamp(self, trailers: Sequence[str]) -> None:
        # Comment lines that will be committed are read by git's default rule, in CI as anywhere.
        uses_comments = self._strips_comments or f"{self._comment} {SCISSORS}" in self._text
        text = restamped(self._text, trailers, self._comment if uses_comments else "#")
        draft = f"{self._path}.gates"
        try:
            with open(draft, "wb") as file:
                file.write(text.encode(errors="surrogateescape"))
            os.replace(draft, self._path)
        except OSError as error:
            raise CannotCheck(f"cannot write the trailer to {self._path}: {error.strerror}") from error

    def _as_committed(self, lines: list[str]) -> str:
        return "\n".join(line for line in lines if not (self._strips_comments and line.startswith(self._comment)))

    def _comment_mark(self, lines: list[str]) -> str:
        mark = self._settings.get("core.commentchar", "#")
        scissors = next((line for line in lines if line.rstrip("\r").endswith(f" {SCISSORS}")), "")
        last = scissors or next((line for line in reversed(lines) if line.strip()), "")
        # Only newer gits know core.commentString, and `auto` picks a mark per message: the draft shows which is in use.
        if (string := self._settings.get("core.commentstring")) and last.startswith(string):
            return string
        if mark.lower() == "auto":
            return last[0] if last and last[0] in _AUTOMATIC_COMMENTS else "#"
        return mark


def _read(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return file.read().decode(errors="surrogateescape")
    except OSError as error:
        raise CannotCheck(f"cannot read {path}: {error.strerror}") from error


def _words(message: str) -> list[str]:
    return [word for line in message.split("\n") if not line.startswith("Signed-off-by: ") for word in line.split()]
