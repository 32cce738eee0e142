"""A shell's variables, and its words expanded with them."""

import os
from collections.abc import Callable, Mapping

from gates.errors import CannotCheck
from gates.guard.shell.lexer import Part, Substitution, Text, Variable, Word
from gates.guard.shell.model import UNKNOWN, UNSET, Command, is_known
from gates.limits import MAX_SHELL_STEPS, MAX_SHELL_WORD

_OPEN, _COMMA, _CLOSE = "\ufdd3", "\ufdd4", "\ufdd5"  # the braces and commas that are not quoted
_BRACES = str.maketrans("{,}", _OPEN + _COMMA + _CLOSE)
_LITERAL = str.maketrans(_OPEN + _COMMA + _CLOSE, "{,}")
_USUAL_VALUES = {"TMPDIR": "/tmp", "SHELL": "/bin/sh"}  # a hook may lack what the agent's shell has


class Scope:
    """The state of one shell process."""

    def __init__(self, started_by: Command, environment: Mapping[str, str]) -> None:
        self.environment = environment
        self.folder = started_by.folder
        self.place = started_by.place
        self.exported = dict(started_by.env)
        self.variables = dict(started_by.env)
        self.parameters: list[str] = []
        self.folders: list[str] = []  # of `pushd`

    def child(self) -> "Scope":
        child = Scope(self.command(()), self.environment)
        child.variables, child.parameters = dict(self.variables), self.parameters
        return child

    def command(self, words: tuple[str, ...]) -> Command:
        return Command(words, self.folder, dict(self.exported), place=self.place)

    def set(self, assignment: str, *, export: bool = False) -> None:
        name, _, value = assignment.partition("=")
        if name.endswith("+"):
            name = name[:-1]
            value = (self.get(name) or "") + value
        self.variables[name] = value
        if export or name in self.exported:
            self.exported[name] = value

    def get(self, name: str) -> str | None:
        if name in self.variables:
            return self.variables[name]
        if name == "PWD":
            return self.folder
        if name in ("@", "*"):
            return " ".join(self.parameters)
        if name.isdigit():
            return self.parameters[int(name) - 1] if 0 < int(name) <= len(self.parameters) else UNKNOWN
        if name in ("$", "RANDOM"):
            return "0"
        if not name.isidentifier():
            return UNKNOWN
        value = self.environment.get(name, _USUAL_VALUES.get(name))
        # Only paths matter here, and any other value may be a secret that must not reach a message or the log.
        return value if not value or os.path.isabs(value) or name in ("USER", "LOGNAME") else UNKNOWN

    def enter(self, folder: str) -> None:
        self.variables["OLDPWD"] = self.folder
        path = self.command(()).path(folder)
        self.folder = os.path.normpath(path) if is_known(path) else path


class Expander:
    def __init__(self, scope: Scope, substitute: Callable[[Substitution, Scope], str]) -> None:
        self.scope = scope
        self.substitute = substitute

    def text(self, word: Word) -> str:
        """The word as one string, as in an assignment or a redirect."""
        text = "".join(self._value(part, index == 0) for index, part in enumerate(word))
        return text if len(text) <= MAX_SHELL_WORD else UNKNOWN

    def fields(self, word: Word) -> list[str]:
        """The arguments that the word becomes. Globs are left for whoever treats one as a path."""
        fields, kept = [""], False
        for index, part in enumerate(word):
            value = self._value(part, index == 0)
            if isinstance(part, Variable) and part.name == "@" and part.quoted:
                first, *others = self.scope.parameters or [""]
            elif part.quoted or isinstance(part, Text):
                first, others, kept = value if part.quoted else value.translate(_BRACES), [], True
            else:
                first, *others = value.split() or [""]
            fields[-1] += first
            fields += others
        return [choice for field in fields if field or kept for choice in _choices(field)]

    def _value(self, part: Part, starts_word: bool) -> str:
        if isinstance(part, Substitution):
            return self.substitute(part, self.scope)
        if isinstance(part, Text):
            return self._with_home(part.value) if starts_word and not part.quoted else part.value
        operand, value = self.text(part.operand), self.scope.get(part.name)
        if part.operator.endswith(("-", "=")) and not value:
            return operand
        if value is None:
            return UNKNOWN if part.operator or self.scope.place != "here" else UNSET
        if part.operator == "[":
            items, index = value.split(), operand.removesuffix("]")
            return items[int(index)] if index.isdecimal() and int(index) < len(items) else UNKNOWN
        if part.operator in ("%", "#"):
            return _trimmed(value, part.operator, operand)
        return value

    def _with_home(self, text: str) -> str:
        name, equals, value = text.partition("=")
        if equals and name.isidentifier():
            return name + equals + (self._with_home(value) if value.startswith("~") else value)
        if not (text.startswith("~") and text.partition("/")[0].isprintable()):
            return text
        user, slash, rest = text[1:].partition("/")
        variable = {"": "HOME", "+": "PWD", "-": "OLDPWD"}.get(user)
        home = self.scope.get(variable) if variable else None
        return (home or os.path.expanduser("~" + user).replace("~", "/home/", 1)) + slash + rest


def _trimmed(value: str, operator: str, pattern: str) -> str:
    """`${value%pattern}` and `${value#pattern}`, for plain text and for `%/*`, which gives the folder."""
    if (operator, pattern) == ("%", "/*") and is_known(value):
        return value.rpartition("/")[0] or UNKNOWN
    if any(sign in pattern for sign in "*?[%#"):
        return UNKNOWN
    return value.removesuffix(pattern) if operator == "%" else value.removeprefix(pattern)


def _choices(field: str) -> list[str]:
    """Brace expansion of lists. A range stays as it is: its members differ in nothing that matters here."""
    done, waiting = [], [field]
    while waiting:
        field = waiting.pop()
        end = field.find(_CLOSE)
        start = field.rfind(_OPEN, 0, max(end, 0))
        if start < 0:
            done.append(field.translate(_LITERAL))
            continue
        items = field[start + 1 : end].split(_COMMA)
        items = items if len(items) > 1 else ["{" + items[0] + "}"]
        waiting += [field[:start] + item + field[end + 1 :] for item in reversed(items)]
        if len(done) + len(waiting) > MAX_SHELL_STEPS:
            raise too_long()
    return done


def too_long() -> CannotCheck:
    return CannotCheck(f"the command expands to more than {MAX_SHELL_STEPS:,} steps", "split it into simpler commands")
