"""Just enough of each language to tell code from comments and strings, and to find where a bracket closes."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice
from re import Match

from gates.rules.source import Stretch, regex
from gates.tuples import NamedTuple

# No pattern here backtracks: each is possessive, and one that finds no closing mark ends with its line or the file.
_HASH = r"#[^\n]*+"
_SLASHES = r"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_DOUBLE = r'"(?:[^"\\\n]++|\\(?s:.))*+"?'
_SINGLE = r"'(?:[^'\\\n]++|\\(?s:.))*+'?"
_LONG_DOUBLE = r'"(?:[^"\\]++|\\(?s:.))*+"?'
_LONG_SINGLE = r"'(?:[^'\\]++|\\(?s:.))*+'?"
_TRIPLE = r'"""(?s:.*?)(?:"""(?!")|\Z)'
_PYTHON_TRIPLE = r'"""(?:[^"\\]++|\\(?s:.)|"(?!""))*+(?:""")?' + r"|'''(?:[^'\\]++|\\(?s:.)|'(?!''))*+(?:''')?"
_CHARACTER = r"'(?:[^'\\\n]|\\[^\n][^'\n]{0,8}+)'"
_TEMPLATE = r"`(?:[^`\\$]++|\\(?s:.)|\$\{(?:[^`{}]{1,400}+|`[^`]{0,400}+`|\{[^{}]{0,400}+\}){0,20}+\}|\$)*+`?"
_REGEX = r"/(?:(?<=[(,=:!&|?~\[]/)|(?<=[(,=:!&|?~n] /))(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,100}+\]){1,200}+/"
_RUBY_DOUBLE = r'"(?:[^"\\#]++|\\(?s:.)|#\{[^{}\n]{0,200}+\}|#)*+"?'
_RUBY_HEREDOC = r"""<<[~-]?['"]?(?P<tag>[A-Z_]{2,30}+)(?s:.*?)(?:\n[ \t]*+(?P=tag)\b|\Z)"""
_PHP_HEREDOC = r"""<<<[ ]?['"]?(?P<tag>\w{1,30}+)(?s:.*?)(?:\n[ \t]*+(?P=tag)\b|\Z)"""
_RUST_RAW = r'r(?<!\wr)(?P<fence>#{0,8}+)"(?s:.*?)(?:"(?P=fence)|\Z)'
_VERBATIM = r'@\$?"(?:[^"]++|"")*+"?'
_SPACED_HASH = r"#(?<![^\s]#)[^\n]*+"

_LITERALS = {
    "python": (_HASH, _PYTHON_TRIPLE, _DOUBLE, _SINGLE),
    "javascript": (_SLASHES, r"<!--(?s:.*?)(?:-->|\Z)", _DOUBLE, _SINGLE, _TEMPLATE, _REGEX),
    "java": (_SLASHES, _TRIPLE, _DOUBLE, _SINGLE),
    "kotlin": (_SLASHES, _TRIPLE, _DOUBLE, _CHARACTER),
    "go": (_SLASHES, _DOUBLE, _CHARACTER, r"`[^`]*+`?"),
    "csharp": (_SLASHES, _TRIPLE, _VERBATIM, _DOUBLE, _CHARACTER),
    "ruby": (_HASH, r"=begin(?<![^\n]=begin)(?s:.*?)(?:\n=end|\Z)", _RUBY_HEREDOC, _RUBY_DOUBLE, _SINGLE, _REGEX),
    "php": (_SLASHES, r"#(?!\[)[^\n]*+", r"\?>(?s:.*?)(?:<\?|\Z)", _PHP_HEREDOC, _LONG_DOUBLE, _LONG_SINGLE),
    "rust": (_SLASHES, _RUST_RAW, _LONG_DOUBLE, _CHARACTER),
    "c": (_SLASHES, _TRIPLE, _DOUBLE, _SINGLE),
    "shell": (_SPACED_HASH, _DOUBLE, _SINGLE),
    "config": (_SPACED_HASH, r"<!--(?s:.*?)(?:-->|\Z)", r"//(?<![^\s]//)[^\n]*+", r";(?<![^\n];)[^\n]*+", _DOUBLE),
}
_COMMENT_MARKS = (b"#", b"//", b"/*", b"<!--", b"=begin", b"?>", b";")
_CLOSERS = {ord("("): ord(")"), ord("["): ord("]"), ord("{"): ord("}")}


class Literal(NamedTuple):
    """A comment or a string, with its marks."""

    start: int
    end: int
    comment: bool


class Syntax:
    """Reads a file only as far as it is asked about."""

    def __init__(
        self, data: bytes, language: str, earlier: Sequence[tuple[int, int]] = (), shared: Sequence[Stretch] = ()
    ) -> None:
        """`earlier` are the `spans` of another version, and `shared` the stretches that this one has from it."""
        self._data = data
        self._language = language
        self.known = language in _LITERALS
        self._literal_pattern = regex("|".join(_LITERALS[language]) if self.known else r"\A(?!)")
        self._unread = self._literal_pattern.finditer(data)
        self._earlier, self._shared = earlier, shared
        self.spans: list[tuple[int, int]] = []  # of the literals so far

    def literal_at(self, at: int) -> Literal | None:
        index = self._index(at)
        return self._literal(index) if index >= 0 and at < self.spans[index][1] else None

    def literals(self, start: int, end: int) -> list[Literal]:
        """Those that begin in this stretch."""
        return [self._literal(index) for index in range(self._index(start - 1) + 1, self._index(end - 1) + 1)]

    def in_comment(self, at: int) -> bool:
        literal = self.literal_at(at)
        return bool(literal and literal.comment)

    def in_prose(self, at: int) -> bool:
        """In a comment or a docstring."""
        literal = self.literal_at(at)
        if literal is None or literal.comment:
            return literal is not None
        lead = self._data[max(0, literal.start - 80) : literal.start + 3]
        return self._language == "python" and bool(regex(r'(?:\A|[^(,\s]\s*\n) *r?"""\Z').search(lead))

    def in_code(self, at: int) -> bool:
        """Outside comments and strings, at the opening quote of a string, or in a string's `${…}`."""
        literal = self.literal_at(at)
        if literal is None or literal.comment:
            return literal is None
        lead = self._data[max(0, literal.start - 2) : literal.start]
        braces = lead.endswith((b"f", b"fr", b"$")) or self._language == "rust"
        variable = r"\{[^{}]*\Z" if braces else r"(?:[$#]\{|\{\$)[^{}]*\Z"
        if self._language in ("kotlin", "php"):
            variable += r"|\$(?:\w+->)?\Z"
        inside = self._data[max(literal.start, at - 200) : at]
        return at == literal.start or bool(regex(variable).search(inside))

    def code(self, start: int, end: int) -> bytes:
        """This stretch at the same length, with comments blanked and strings reduced to a run of quotes."""
        text = bytearray(self._data[start:end])
        first = self.literal_at(start)
        for literal in ([first] if first and first.start < start else []) + self.literals(start, end):
            low, high = max(literal.start, start) - start, min(literal.end, end) - start
            text[low:high] = (b" " if literal.comment else b'"') * (high - low)
        return bytes(text)

    def closing(self, opening: int, reach: int = 1000) -> int:
        """The offset just past the bracket that closes the one at `opening`; at most `reach` further on."""
        opener = self._data[opening]
        depth = 0
        last_closer = self._data.rfind(_CLOSERS[opener], opening, opening + reach)
        for bracket in regex(f"[\\{opener:c}\\{_CLOSERS[opener]:c}]").finditer(self._data, opening, last_closer + 1):
            literal = self.literal_at(bracket.start())
            # The opening bracket may itself stand in a string's `${…}`.
            if literal is None or literal.start < opening:
                depth += 1 if bracket[0][0] == opener else -1
                if depth == 0:
                    return bracket.end()
        return min(len(self._data), opening + reach)

    def _index(self, at: int) -> int:
        spans = self.spans
        while (not spans or spans[-1][0] <= at) and (more := list(map(Match.span, islice(self._unread, 16)))):
            spans += more
            if self._earlier:
                self._skip_shared()
        return bisect_left(spans, (at + 1,)) - 1

    def _skip_shared(self) -> None:
        """From a literal that both versions have, they read alike for as long as their text is the same."""
        earlier, (start, end) = self._earlier, self.spans[-1]
        if place := bisect_left(self._shared, (start + 1,)):
            _, stop, shift = self._shared[place - 1]
            twin, last = bisect_left(earlier, (start - shift,)), bisect_left(earlier, (stop - shift,)) - 1
            if twin < last and earlier[twin] == (start - shift, end - shift):
                alike = earlier[twin + 1 : last]  # the last may run on past the stretch
                self.spans += [(start + shift, end + shift) for start, end in alike] if shift else alike
                self._unread = self._literal_pattern.finditer(self._data, self.spans[-1][1])

    def _literal(self, index: int) -> Literal:
        start, end = self.spans[index]
        return Literal(start, end, self._data.startswith(_COMMENT_MARKS, start))
