"""Follows a script as a shell would, and lists the commands that it would run.

Every branch is taken and each loop goes round once for each value that is known. Nothing is run or read from disk.
"""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial

from tree_sitter import Node

from gates.guard.shell import interpreters, wrappers
from gates.guard.shell.expansion import Expander, Scope, too_long
from gates.guard.shell.grammar import parse
from gates.guard.shell.lexer import Script, Simple, Substitution, Text, Word, lex, too_deep
from gates.guard.shell.model import DOWNLOADED, UNKNOWN, Command, Output, is_assignment, is_known
from gates.guard.shell.options import Options
from gates.guard.shell.output import printed, saved_downloads
from gates.limits import MAX_SHELL_DEPTH, MAX_SHELL_STEPS

_MOST_LINES = 200  # that a `while read` loop is followed through
_COMPOUND = ("subshell", "compound_statement", "if_statement", "for_statement", "while_statement", "case_statement")


def read(text: str, start: Command, environment: Mapping[str, str]) -> list[Command]:
    """`start` says where the shell is started. Raises CannotCheck for a script past the limits."""
    reader = _Reader()
    reader.script(lex(text), Scope(start, environment), start.stdin)
    return reader.commands


class _Reader:
    """Each method that runs something returns what that prints."""

    def __init__(self) -> None:
        self.commands: list[Command] = []
        self.files: dict[str, str] = {}  # what the script has written so far
        self.listeners: dict[str, Callable[[str], str]] = {}  # each `>(…)`, by the file that stands for it
        self.functions: dict[str, tuple[Node, Script]] = {}
        self.depth = 0
        self.steps = 0

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self.depth += 1
        if self.depth > MAX_SHELL_DEPTH:
            raise too_deep()
        yield
        self.depth -= 1

    def step(self) -> None:
        self.steps += 1
        if self.steps > MAX_SHELL_STEPS:
            raise too_long()

    def script(self, script: Script, scope: Scope, stdin: str) -> str:
        return self.node(parse(script.skeleton), script, scope, stdin)

    def node(self, node: Node, script: Script, scope: Scope, stdin: str) -> str:
        if simple := _simple_at(node, script):
            return self.simple(simple, scope, stdin)
        with self.deeper():
            redirected = script.redirected.get(node.end_byte) if node.type in _COMPOUND else None
            if not redirected:
                return self.structure(node, script, scope, stdin)
            command, targets = self.redirect(redirected, scope, scope.command(())._replace(stdin=stdin))
            return self.deliver(command, targets, self.structure(node, script, scope, command.stdin))

    def structure(self, node: Node, script: Script, scope: Scope, stdin: str) -> str:
        children = _members(node)
        if node.type == "pipeline":
            for child in children:
                stdin = self.node(child, script, scope.child(), stdin)
            return stdin
        header = _simple_at(children[0], script) if children else None
        if node.type == "function_definition" and header and header.words:
            self.functions[self.expander(scope).text(header.words[0])] = (children[-1], script)
            return ""
        if node.type == "for_statement" and header:
            name, *values = self.words(header.words, scope) or [""]
            printed = []
            for value in values[1:] or [UNKNOWN]:
                scope.set(f"{name}={value}")
                printed.append(self.node(children[-1], script, scope, stdin))
            return "".join(printed)
        if node.type == "while_statement" and 1 < stdin.count("\n") < _MOST_LINES:
            return "".join([self.structure(node, script, scope, line) for line in stdin.splitlines()])
        if node.type == "case_statement" and header:
            self.words(header.words, scope)
            children = children[1:]
        scope = scope.child() if node.type == "subshell" else scope
        return "".join([self.node(child, script, scope, stdin) for child in children])

    def expander(self, scope: Scope) -> Expander:
        return Expander(scope, self.substitute)

    def words(self, words: list[Word], scope: Scope) -> list[str]:
        expander = self.expander(scope)
        return [
            field for word in words for field in ([expander.text(word)] if _assigns(word) else expander.fields(word))
        ]

    def substitute(self, substitution: Substitution, scope: Scope) -> str:
        text = self.script(substitution.script, scope.child(), UNKNOWN)
        if substitution.sign == "$":
            return text.rstrip("\n")
        name = f"/dev/fd/{63 + len(self.files)}"
        self.files[name] = text
        if substitution.sign == ">":
            self.listeners[name] = partial(self.script, substitution.script, scope.child())
        return name

    def simple(self, simple: Simple, scope: Scope, stdin: str) -> str:
        self.step()
        count = next((index for index, word in enumerate(simple.words) if not _assigns(word)), len(simple.words))
        words = self.words(simple.words[count:], scope)
        own = scope.child() if words and count else scope
        for word in simple.words[:count]:
            own.set(self.expander(own).text(word), export=bool(words))
        command, targets = self.redirect(simple, scope, own.command(tuple(words))._replace(stdin=stdin))
        text = self.run(command._replace(inputs=()), scope) if words else command.stdin * bool(command.inputs)
        return self.deliver(command, targets, text)

    def redirect(self, simple: Simple, scope: Scope, command: Command) -> tuple[Command, list[tuple[str, str, bool]]]:
        """The command with its input, and its output files as path, descriptor and whether it is appended to."""
        targets = []
        for redirect in simple.redirects:
            operator, text = redirect.operator, self.expander(scope).text(redirect.word)
            if operator.startswith("<<"):
                command = command._replace(stdin=text + "\n" * (operator == "<<<"))
            elif operator == "<":
                command = command._replace(stdin=self.content(command, text), inputs=(*command.inputs, text))
            elif not (operator.endswith("&") and (text.rstrip("-").isdigit() or text == "-")):
                targets.append((text, redirect.descriptor or "1", operator.endswith((">>", "<>"))))
        return command, targets

    def deliver(self, command: Command, targets: list[tuple[str, str, bool]], text: str) -> str:
        """Records a command's redirects, and returns what is left for the pipe."""
        outputs = tuple(Output(path, text if fd == "1" else UNKNOWN, appends) for path, fd, appends in targets)
        if outputs or command.inputs:
            self.commands.append(command._replace(words=(), outputs=outputs))
        for output in outputs:
            self.store(command, output)
        return "" if any(fd == "1" for _, fd, _ in targets) else text

    def store(self, command: Command, output: Output) -> None:
        if listener := self.listeners.pop(output.path, None):
            listener(output.text)
        before = self.content(command, output.path) if output.appends else ""
        self.files[os.path.normpath(command.path(output.path))] = before + output.text

    def content(self, command: Command, path: str) -> str:
        return "" if path == "/dev/null" else self.files.get(os.path.normpath(command.path(path)), UNKNOWN)

    def run(self, command: Command, scope: Scope) -> str:
        self.step()
        if not command.words:
            return ""
        with self.deeper():
            if command.words[0] in self.functions:
                return self.call(command, scope)
            if (inner := wrappers.inner(command)) is not None:
                self.commands.append(command)
                return "".join([self.run(each, scope) for each in inner])
            if interpreters.is_shell(command):
                return self.shell(command, scope)
            if "/" in command.words[0] and (written := self.content(command, command.words[0])) != UNKNOWN:
                first_line = written.partition("\n")[0]
                if not first_line.startswith("#!") or first_line.endswith("sh"):
                    return self.shell(command._replace(words=("sh", *command.words)), scope)
            return self.program(command, scope)

    def call(self, command: Command, scope: Scope) -> str:
        # While a function runs it is out of the table, so that recursion ends.
        body, script = function = self.functions.pop(command.words[0])
        outer, scope.parameters = scope.parameters, list(command.arguments)
        text = self.node(body, script, scope, command.stdin)
        scope.parameters, self.functions[command.words[0]] = outer, function
        return text

    def shell(self, command: Command, scope: Scope) -> str:
        code, parameters = interpreters.shell_code(command, lambda path: self.content(command, path))
        if command.program in wrappers.SHELLS:
            scope = Scope(command, scope.environment)
            scope.variables["0"], *scope.parameters = parameters or [UNKNOWN]
        self.commands.append(command)
        return self.script(lex(code, self.depth), scope, UNKNOWN if code == command.stdin else command.stdin)

    def program(self, command: Command, scope: Scope) -> str:
        def read(path: str) -> str:
            return self.content(command, path)

        if interpreters.is_language(command):
            command = command._replace(code=interpreters.language_code(command, read))
        elif interpreters.is_database(command):
            command = command._replace(code=interpreters.database_code(command, read))
        elif command.program == "tee":
            options = Options(command.arguments)
            outputs = (Output(path, command.stdin, options.has("-a --append")) for path in options.operands)
            command = command._replace(outputs=tuple(outputs))
        elif downloads := saved_downloads(command):
            command = command._replace(outputs=tuple(Output(path, DOWNLOADED, False) for path in downloads))
        self.commands.append(command)
        for output in command.outputs:
            self.store(command, output)
        _change_state(command, scope)
        return printed(command, read)


def _change_state(command: Command, scope: Scope) -> None:
    """The builtins that change the shell itself."""
    program = command.program
    options = Options(command.arguments, "-d -n -p -t -u" if program == "read" else "")
    operands = options.operands
    if program in ("cd", "pushd", "set-location"):
        scope.folders += [scope.folder] * (program == "pushd")
        folder = operands[0] if operands else scope.get("HOME")
        scope.enter((scope.variables.get("OLDPWD") if folder == "-" else folder) or UNKNOWN)
    elif program == "popd":
        scope.enter(scope.folders.pop() if scope.folders else UNKNOWN)
    elif program in ("export", "declare", "typeset", "local", "readonly"):
        for word in operands:
            assignment = word if is_assignment(word) else f"{word}={scope.get(word) or ''}"
            scope.set(assignment, export=program == "export" or options.has("-x"))
    elif program == "unset":
        scope.variables |= dict.fromkeys(operands)
        scope.exported |= dict.fromkeys(operands)
    elif program in ("read", "mapfile", "readarray"):
        line = command.stdin.partition("\n")[0]
        for name in operands:
            scope.set(f"{name}={line if len(operands) == 1 and line else UNKNOWN}")
    elif program == "shift":
        scope.parameters = scope.parameters[1:]
    elif program == "set" and options.separator is not None and all(map(is_known, operands)):
        scope.parameters = operands


def _assigns(word: Word) -> bool:
    return bool(word) and isinstance(word[0], Text) and not word[0].quoted and is_assignment(word[0].value)


def _simple_at(node: Node, script: Script) -> Simple | None:
    """The simple command that a node stands for. Any leaf will do, so that a syntax error hides none."""
    while node.type in ("command", "command_name") and node.child_count == 1:
        node = node.children[0]
    name = b"" if node.child_count else node.text or b""
    return script.commands[int(name[1:])] if name[:1] == b"c" and name[1:].isdigit() else None


def _members(node: Node) -> list[Node]:
    """A node's children, with a long `a && b && …` flattened, since it nests once for each member."""
    members: list[Node] = []
    while node.type == "list" and node.named_children[0].type == "list":
        node, *rest = node.named_children
        members += reversed(rest)
    return node.named_children + members[::-1]
