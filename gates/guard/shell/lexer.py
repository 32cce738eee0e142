"""Cuts shell text into simple commands, and a skeleton that says how they are put together.

tree-sitter-bash is sound on structure, but it misreads valid words, redirects and heredocs, often with no error:
`$a/$b/c` becomes two words, `echo `a` `b`` one substitution, and a line that follows a long pipeline its arguments.
So it is given only the skeleton, such as `c0 && { c1 | c2 ; }`, where each number stands for a simple command.
"""

import re
from collections.abc import Sequence

from gates.errors import CannotCheck
from gates.limits import MAX_SHELL_DEPTH
from gates.patterns import compiled
from gates.tuples import NamedTuple


class Text(NamedTuple):
    value: str
    quoted: bool


class Variable:
    """`${name<operator>operand}`. The name is empty for arithmetic and whatever else has no value that we follow."""

    def __init__(self, name: str, quoted: bool, operator: str = "", operand: "Word" = ()) -> None:
        self.name = name
        self.quoted = quoted
        self.operator = operator
        self.operand = operand


class Substitution:
    def __init__(self, sign: str, script: "Script", quoted: bool) -> None:
        self.sign = sign  # "$" for a command's output; "<" or ">" for a process that stands in for a file
        self.script = script
        self.quoted = quoted


Part = Text | Variable | Substitution
Word = tuple[Part, ...]


class Redirect:
    def __init__(self, descriptor: str, operator: str, word: Word) -> None:
        self.descriptor = descriptor
        self.operator = operator
        self.word = word  # for a heredoc, the delimiter until the body has been read


class Simple:
    def __init__(self) -> None:
        self.words: list[Word] = []
        self.redirects: list[Redirect] = []


class Script:
    def __init__(self) -> None:
        self.skeleton = ""
        self.commands: list[Simple] = []
        self.redirected: dict[int, Simple] = {}  # a compound command's redirects, by where it ends in the skeleton


_SPACE = compiled(r"(?:[ \t\r]+|\\\r?\n)*(?:#.*)?")
_REDIRECT = compiled(r"(\d*)(<<[<-]?|>[>|&]|<[&>]|[<>](?!\()|&>>?)")
_OPERATOR = compiled(r";;&?|;&|&&|\|[|&]|[;&|()\n]")
_PLAIN = compiled(r"""[^\s;&|()<>'"\\$`}]+""", re.ASCII)
_NAME = compiled(r"[A-Za-z_]\w*|[\d@*#?$!-]", re.ASCII)

_OPENERS = frozenset(("if", "then", "elif", "else", "while", "until", "do", "{"))
_CLOSERS = frozenset(("fi", "done", "esac", "}"))
_HEADERS = frozenset(("for", "select", "case", "function"))
_PRINTERS = ("echo", "printf", "apply_patch")
_PARAMETER_OPERATORS = (":-", ":=", ":?", "-", "=", "?", "%", "#", "[")
_WORD_ENDS = " \t\r\n;&|()<>"


def lex(text: str, depth: int = 0) -> Script:
    return _Lexer(text, depth).script()


def without_content(text: str, written: Sequence[str]) -> str:
    """The text, to be logged: without its heredocs and, if it writes files, without what it puts in them."""
    lexer = _Lexer(text, 0)
    lexer.script()
    kept, at = [], 0
    for start, end in sorted(lexer.bodies + (lexer.printed if written else [])):
        if start >= at:
            kept.append(text[at:start])
            at = end
    text = "…".join([*kept, text[at:]])
    for content in written:  # what a script inside the script writes
        text = re.sub(rf"(?<![\w./-]){re.escape(content)}(?![\w./-])", "…", text) if content in text else text
    return text


def bare(word: Word) -> str | None:
    """The word's text, if nothing in it is quoted or expanded."""
    return word[0].value if len(word) == 1 and isinstance(word[0], Text) and not word[0].quoted else None


def unescape(text: str) -> str:
    """Backslash escapes as `$'…'`, `echo -e` and `printf` read them."""

    def character(match: re.Match[str]) -> str:
        code = match[1]
        if len(code) > 1 or code in "01234567":
            return chr(int(code[1:], 16) if code[0] in "xu" else int(code, 8))
        return {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}.get(code, match[0])

    return (
        compiled(r"\\(x[\da-fA-F]{1,2}|u[\da-fA-F]{1,4}|0?[0-7]{1,3}|.)").sub(character, text) if "\\" in text else text
    )


def too_deep() -> CannotCheck:
    return CannotCheck(f"the command nests more than {MAX_SHELL_DEPTH} levels deep", "split it into simpler commands")


class _Builder:
    """One script as it grows."""

    def __init__(self) -> None:
        self.script = Script()
        self.open: Simple | None = None  # the simple command being read
        self.last = ";"
        self.header = ""  # the keyword that the open command belongs to
        self.in_pattern = False  # before the `)` of a case item
        self.parentheses = 0

    def emit(self, token: str) -> None:
        self.script.skeleton += " " + token
        self.last = token
        self.open = None
        self.header = token if token in _HEADERS else ""

    def command(self) -> Simple:
        if self.open is None:
            header = self.header
            self.emit(f"c{len(self.script.commands)}")
            self.open, self.header = Simple(), header
            self.script.commands.append(self.open)
        return self.open

    def redirect(self, redirect: Redirect) -> None:
        if self.last in _CLOSERS or self.last == ")":
            self.script.redirected.setdefault(len(self.script.skeleton), Simple()).redirects.append(redirect)
        else:
            self.command().redirects.append(redirect)

    def word(self, word: Word) -> None:
        text = bare(word)
        if self.open is not None and bare(self.open.words[-1] if self.open.words else ()) == "time" and text == "{":
            self.emit(";")
        starts = self.open is None and not self.header
        if self.in_pattern and text != "esac":
            return
        if starts and text is not None and (text in _OPENERS or text in _CLOSERS or text in _HEADERS):
            self.in_pattern = False
            self.emit(text)
        elif self.header == "case" and self.open and text == "in":
            self.emit("in")
            self.in_pattern = True
        elif not (starts and text in ("!", "coproc")):
            self.command().words.append(word)
            if self.header == "function":
                self.open, self.header = None, ""

    def operator(self, token: str) -> None:
        if self.in_pattern:
            if token == ")":
                self.emit("pattern)")
                self.in_pattern = False
        elif token in ("\n", ";"):
            if self.open is not None or self.last in _CLOSERS or self.last == ")":
                self.emit(";")
        elif token == ")" and self.last == "(":
            self.parentheses -= 1
            self.script.skeleton += ")"  # a function's name comes before, and its body may be on the next line
            self.last = "()"
        else:
            self.parentheses += {"(": 1, ")": -1}.get(token, 0)
            self.in_pattern = token.startswith(";")
            self.emit(token)


class _Lexer:
    def __init__(self, text: str, depth: int) -> None:
        self.text = text
        self.at = 0
        self.depth = depth
        self.heredocs: list[Redirect] = []  # those whose bodies start on the next line
        self.subshells: set[int] = set()  # each `((` that was no arithmetic; trying again would double at each level
        self.bodies: list[tuple[int, int]] = []  # where the heredocs' bodies are
        self.printed: list[tuple[int, int]] = []  # and the arguments that are text to print or a patch

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self.text, self.at)
        if match:
            self.at = match.end()
        return match

    def skip(self, prefix: str) -> bool:
        found = self.text.startswith(prefix, self.at)
        self.at += len(prefix) * found
        return found

    def script(self, nested: bool = False) -> Script:
        builder = _Builder()
        while self.take(_SPACE) and self.at < len(self.text):
            if builder.open is None and not builder.in_pattern and self.skip("(("):
                builder.command().words.append(self.arithmetic())
                if builder.header:
                    builder.emit(";")
            elif builder.open is None and not builder.in_pattern and self.skip("[[ "):
                builder.command().words += [(Text("[[", False),), self.parts(" ]]", quoted=False)]
            elif match := self.take(_REDIRECT):
                self.take(_SPACE)
                builder.redirect(redirect := Redirect(match[1], match[2], self.parts()))
                if redirect.operator in ("<<", "<<-"):
                    self.heredocs.append(redirect)
            elif match := self.take(_OPERATOR):
                if nested and match[0] == ")" and not builder.parentheses and not builder.in_pattern:
                    break
                builder.operator(match[0])
                if match[0] == "\n":
                    self.read_heredocs(nested)
            else:
                start, word = self.at, self.parts()
                if builder.open and builder.open.words and bare(builder.open.words[0]) in _PRINTERS:
                    self.printed.append((start, self.at))
                builder.word(word)
        return builder.script

    def read_heredocs(self, nested: bool) -> None:
        for heredoc in self.heredocs:
            pieces = [part if isinstance(part, Text) else Text("$", False) for part in heredoc.word]
            delimiter = "".join(piece.value for piece in pieces)
            lines, start = [], self.at
            while self.at < len(self.text):
                end = self.text.find("\n", self.at) + 1 or len(self.text)
                line = self.text[self.at : end]
                line = line.lstrip("\t") if heredoc.operator == "<<-" else line
                if nested and line.startswith(delimiter + ")"):
                    self.at = end - len(line) + len(delimiter)
                    break
                self.at = end
                if line.rstrip("\r\n") == delimiter:
                    break
                lines.append(line)
            body = "".join(lines)
            self.bodies.append((start, self.at))
            literal = any(piece.quoted for piece in pieces)
            heredoc.word = (Text(body, True),) if literal else _Lexer(body, self.depth).parts("\0", quoted=True)
        self.heredocs = []

    def parts(self, closer: str = "", *, quoted: bool = False) -> Word:
        """One word, or with a `closer` everything up to and past that."""
        self.depth += 1
        if self.depth > MAX_SHELL_DEPTH:
            raise too_deep()
        parts: list[Part] = []
        run: list[str] = []
        while self.at < len(self.text) and not (closer and self.skip(closer)):
            found: Word | str
            if match := self.take(_PLAIN):
                found = match[0]
            elif (special := self.special(closer, quoted, run)) is None:
                break
            else:
                found = special
            if isinstance(found, str):
                run.append(found)
            else:
                parts += [Text("".join(run), quoted), *found] if run else found
                run = []
        self.depth -= 1
        return (*parts, Text("".join(run), quoted)) if run or (quoted and not parts) else tuple(parts)

    def special(self, closer: str, quoted: bool, before: list[str]) -> Word | str | None:
        """What starts with the next character; None if that ends the word."""
        character = self.text[self.at]
        self.at += 1
        if character == "\\":
            return self.escape(closer, quoted)
        if character == "$":
            return self.dollar(quoted)
        if character == "`":
            return (Substitution("$", lex(self.backticks(), self.depth), quoted),)
        if quoted:
            return self.parts('"', quoted=True) if character == '"' and closer == "}" else character
        if character == "'":
            end = self.text.find("'", self.at)
            start, self.at = self.at, (len(self.text) if end < 0 else end) + 1
            return (Text(self.text[start : self.at - 1], True),)
        if character == '"':
            return self.parts('"', quoted=True)
        if character in "<>" and self.skip("("):
            return (Substitution(character, self.script(nested=True), True),)
        if character == "(" and before and before[-1].endswith("="):
            return self.array()
        if character == "(" and (closer in (")", "))") or (before and before[-1][-1:] in tuple("?*+@!"))):
            return (Text("(", False), *self.parts(")"), Text(")", False))
        if closer or character not in _WORD_ENDS:
            return character
        self.at -= 1
        return None

    def escape(self, closer: str, quoted: bool) -> Word | str:
        if self.skip("\n") or self.skip("\r\n"):
            return ""
        following = self.text[self.at : self.at + 1]
        if quoted and following not in ("$", "`", "\\", closer):
            return "\\"
        self.at += 1
        return (Text(following, True),)

    def dollar(self, quoted: bool) -> Word | str:
        if self.skip("(("):
            return self.arithmetic()
        if self.skip("("):
            return (Substitution("$", self.script(nested=True), quoted),)
        if self.skip("{"):
            name = self.take(_NAME)
            whole = self.skip("[@]") or self.skip("[*]")
            operator = next((sign for sign in _PARAMETER_OPERATORS if self.skip(sign)), "")
            operand = self.parts("}", quoted=quoted)
            known = name and (operator or operand in ((), (Text("", True),)))
            return (Variable(name[0] if name and known else "", quoted and not whole, operator, operand),)
        if not quoted and self.skip("'"):
            return (Text(unescape(self.escaped_until("'")), True),)
        if not quoted and self.skip('"'):
            return self.parts('"', quoted=True)
        name = self.take(_NAME)
        return (Variable(name[0], quoted),) if name else "$"

    def arithmetic(self) -> Word:
        """What follows `((`, which is two subshells if the parentheses do not close together."""
        start = self.at
        if start not in self.subshells:
            inside = self.parts(")")
            if self.skip(")"):
                return (Variable("", True, "", inside),)
            self.subshells.add(start)
        self.at = start - 1
        return (Substitution("$", self.script(nested=True), True),)

    def array(self) -> Word:
        items: list[Part] = []
        while self.take(_SPACE) and self.at < len(self.text) and not self.skip(")"):
            if word := self.parts():
                items += [*word, Text(" ", True)]
            else:
                self.at += 1
        return tuple(items)

    def backticks(self) -> str:
        return compiled(r"\\([`$\\])").sub(r"\1", self.escaped_until("`"))

    def escaped_until(self, closer: str) -> str:
        start = self.at
        while self.at < len(self.text) and self.text[self.at] != closer:
            self.at += 2 if self.text[self.at] == "\\" else 1
        self.at += 1
        return self.text[start : self.at - 1]
