"""Reads an expression that builds a string, into its fixed text and the holes that variables fill."""

from gates.rules.source import Source, regex
from gates.rules.syntax import Literal
from gates.tuples import NamedTuple

HOLE = b"\0"
_LONGEST = 6000

_BRACES = r"(?<!\{)\{(?!\{)([^{}]+)\}"
_DOLLAR_BRACES = r"(?<!\\)\$\{((?:[^{}]|\{[^{}]*\})+)\}"
_FORMAT_CALL = r"(?:[Ss]printf|[Ff]ormat!?|AppendFormat|Fprintf|write!)\(\s*(?:&?(?:mut )?\w+,\s*)?[@r]?\Z"
_FORMAT_FIELD = r"%(?:\((\w+)\))?(?:\d\$|\[\d\])?([svqdfr])|(?<!\{)\{(\w*)(?:[:!][^{}]*)?\}"
_OPERAND = r"[$@&*]?\w++|\("
_MEMBER = r"(?:\??\.|->|::)\w++|[(\[]"
_STRING_START = r"""(?:[fFrRbBu]{1,2}|\$@?|@\$?)?["'`]"""


class Built(NamedTuple):
    text: bytes  # with HOLE where a variable goes
    holes: list[bytes]  # the expression for each
    end: int


def build(source: Source, first: Literal) -> Built:
    """The expression that begins with this string."""
    built = _concatenation(source, _piece(source, first))
    before = source.data[max(0, first.start - 80) : first.start]
    if regex(_FORMAT_CALL).search(before):
        return formatted(built, arguments_from(source, built.end), built.end)
    # A bracket that only groups, unlike that of SQL("…").format(…), which quotes what it is given.
    closer = r"(?:\s*\))?" if regex(r"(?:[^\w\s]|\s)\(\s*\w?\Z").search(before) else ""
    return apply_format(source, built, built.end, closer) or built


def apply_format(source: Source, built: Built, at: int, closer: str = "") -> Built | None:
    """`% values` or `.format(values)`, if that is what stands at this offset."""
    operator = regex(closer + r"\s*+(?:%\s*+|\.format(?:ted|_map)?(?=\())").match(source.data, at, at + 200)
    if not operator:
        return None
    if source.data.startswith((b"(", b"[", b"{"), operator.end()):
        return formatted(built, arguments_from(source, operator.end() + 1), source.syntax.closing(operator.end()))
    end = _operand_end(source, operator.end())
    return formatted(built, [source.data[operator.end() : end]], end)


def extend(source: Source, built: Built, at: int) -> Built:
    """With whatever is concatenated at this offset."""
    return _concatenation(source, built._replace(end=at))


def formatted(built: Built, arguments: list[bytes], end: int) -> Built:
    named = {m[1]: m[2] for m in map(regex(r"""(?s)["']?(\w+)["']?\s*[=:]\s*(.+)""").match, arguments) if m}
    old_holes, positional = iter(built.holes), iter(arguments)
    text, holes, done = b"", [], 0
    # With `.format`, a %s is left for the driver to bind.
    braces = regex(r"\{\w*(?:[:!][^{}]*)?\}").search(built.text)
    for field in regex(rf"\0|{_FORMAT_FIELD}").finditer(built.text.replace(b"%%", b"  ")):
        if field[0] == HOLE:
            holes.append(next(old_holes))
        elif braces and field[2]:
            continue
        else:
            name = field[1] or field[3] or b""
            if name.isdigit():
                argument = b"".join(arguments[int(name) :][:1])
            else:
                argument = named.get(name, name) if name else next(positional, b"value")
            holes.append(b"0" if field[2] in (b"d", b"f") else argument)
        text += built.text[done : field.start()] + HOLE
        done = field.end()
    return Built(text + built.text[done:], holes, end)


def _concatenation(source: Source, built: Built) -> Built:
    text, holes, end = built
    limit = end + _LONGEST
    plus = r"\." if source.language == "php" else r"\+(?![+=])|<<" if source.language == "ruby" else r"\+(?![+=])"
    joint = regex(
        rf"(?:\.to_(?:string|owned)\(\))?[\s\\]*+(?:(?:{plus})[\s\\]*+|(\))\s*+\.[aA]ppend\(\s*+|\.concat\()?"
    )
    while end < limit and (link := joint.match(source.data, end, end + 200)):
        at, joined = link.end(), link[0].strip(b" \t\n\\")
        opening = regex(_STRING_START).match(source.data, at)
        literal = source.syntax.literal_at(opening.end() - 1) if opening else None
        if literal and literal.start >= at and (joined or source.language in ("python", "ruby")):
            piece = _piece(source, literal)
        elif joined and not joined.endswith(b")") and (stop := _operand_end(source, at)) > at:
            piece = Built(HOLE, [source.data[at:stop]], stop)
        else:
            break
        text, holes, end = text + piece.text, holes + piece.holes, piece.end
    return Built(text, holes, end)


def _piece(source: Source, literal: Literal) -> Built:
    raw = source.data[literal.start : min(literal.end, literal.start + _LONGEST)]
    marks = regex(r"""(?s)<<[^\n]*\n|[r@$#]*("{3}|'{3}|.)""").match(raw)
    assert marks
    content = raw[marks.end() :].removesuffix(marks[1] or b"")
    holes: list[bytes] = []
    if syntax := _interpolation(source, literal, raw):
        holes = [b"".join(filter(None, found.groups())) for found in regex(syntax).finditer(content)]
        content = regex(syntax).sub(HOLE, content)
    return Built(regex(r"\\[nt\n]").sub(b" ", content), holes, literal.end)


def _interpolation(source: Source, literal: Literal, raw: bytes) -> str | None:
    """The pattern of the variables in this string, if it has any."""
    prefix = source.data[max(0, literal.start - 2) : literal.start].lower()
    single_quoted = regex(r"(?:<<[<~-]? ?)?'").match(raw)
    match source.language:
        case "python" if regex(r"(?:f|fr)\Z").search(prefix):
            return _BRACES
        case "csharp" if prefix.endswith(b"$") or raw.startswith(b"@$"):
            return _BRACES
        case "javascript" if raw.startswith(b"`"):
            return _DOLLAR_BRACES
        case "java":  # Groovy, and MyBatis annotations
            return _DOLLAR_BRACES
        case "kotlin":
            return _DOLLAR_BRACES + r"|(?<!\\)\$([A-Za-z_]\w*)"
        case "ruby" if not single_quoted:
            return r"#\{((?:[^{}]|\{[^{}]*\})+)\}"
        case "php" if not single_quoted:
            return r"\{(\$[^{}]+)\}|(?<!\\)(\$[A-Za-z_]\w*(?:->\w+|\[\w+\])?)"
    return None


def _operand_end(source: Source, at: int) -> int:
    """The end of a name or a string, with its members, calls and subscripts."""
    literal = source.syntax.literal_at(at)
    end = literal.end if literal and literal.start == at else at
    step = regex(_MEMBER if end > at else _OPERAND).match(source.data, end)
    while step and end < at + 500:
        end = source.syntax.closing(step.end() - 1) if step[0] in (b"(", b"[") else step.end()
        step = regex(_MEMBER).match(source.data, end)
    return end


def arguments_from(source: Source, start: int) -> list[bytes]:
    """From here to the bracket that closes the call."""
    arguments, depth, begin = [], 0, start
    for mark in regex(r"[,()\[\]{}]").finditer(source.syntax.code(start, min(len(source.data), start + 1000))):
        depth += (mark[0] in b"([{") - (mark[0] in b")]}")
        if depth < 0 or (depth == 0 and mark[0] == b","):
            arguments.append(source.data[begin : start + mark.start()].strip())
            begin = start + mark.end()
        if depth < 0:
            break
    return [argument for argument in arguments if argument]
