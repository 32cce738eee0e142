"""SQL into which a variable is written."""

import re
from collections.abc import Iterable, Iterator

from gates.model import Severity
from gates.rules.checks import strings
from gates.rules.checks.code import about_code
from gates.rules.checks.strings import HOLE, Built
from gates.rules.source import Source, Spot, regex
from gates.rules.syntax import Literal

_NEARBY = 2500  # how far a local variable is followed, in bytes

_STATEMENT = (
    r"(?is)[\s(]*+(?:select\s(?P<columns>.{1,2000}?)\sfrom\s|insert\s+(?:\w+\s+){0,2}into\s|(?:replace|merge)\s+into\s"
    r"|update\s+\S+\s+set\s|delete\s+from\s|with\s+\w+\s+as\s*\(|(?P<ddl>drop|alter|truncate)\s+table\s"
    r"|from\s+(?-i:[A-Z])\w+(?:\s\w+)?\s+where\s|(?-i:CALL|EXEC)\s+[\w.]+[\s(])"
)
_CLAUSE = r"(?i)\s*+(?:(?:where|and|or)\s+\(?[\w.\0]+\s*(?:[=<>!]|(?:i?like|in)\s)|order by\s|(?-i:LIMIT)\s)"
_LATER_CLAUSE = r"\b(?:WHERE|AND|OR) [\w.]+ ?(?:[=<>]|LIKE )"
_SURELY_SQL = (
    r"(?i)\*|\bwhere\s+\S+\s*(?:[=<>!]|like\b|in\b)|\bvalues\s*\(|\bset\s+\S+\s*=|\bjoin\b|\b(?:order|group) by\b"
)
_ABOUT_SQL = r"(?i)sql|query|execute|cursor|prepare|statement|\bstmt|\bselect\s.*\sfrom\s"
_MESSAGE = (
    r"(?i)(?:\b(?:log|logger|logging|console)\.\w+|\bprint\w*|error\w*|exception|\bassert\w*|\bputs|\becho|\braise)"
    r"[( ]\s*(?:[\w.]+\(\s*)?[f$]?\Z"
)
# These bind what is interpolated: a tagged template, and Entity Framework's FormattableString.
_BINDS = r"(?:Interpolated\w*|FromSql|ExecuteSql(?:Async)?|SqlQuery(?:<\w+>)?)\(\s*\$\Z|FormattableString \w+ =\s*\$\Z"
_TAG = r"[\w>)](?<!return)\Z"
_SAFE = (
    r"""(?s)(?!.*\b(?:_?GET|_?POST|COOKIES|META|FILES|_REQUEST|_COOKIE)\b)"""
    r"""(?:[\w$]+(?:\.|::|->))*_?[A-Z][A-Z0-9_]+(?:\.\w+(?:\(\))?|\[[^\]]*\]|\.get\(.*\))?\Z"""
    r"""|\d+\Z|(?P<q>["'])[^"']*(?P=q)\Z|nameof\("""
    r"""|.*(?i:quoted|escap|saniti|placeholder|(?:\b|_|q)marks|\bbinds?\b|(?:quote|qn|ident|wrap|literal)\w*\()"""
    r"""|.*(?:\.class\b|[sS]impleName)"""
    r"""|.*["'] ?,? ?(?:\?|%s|\$)[, ]*["']"""
    r"""|(?:int|float|len|Number|parseInt|intval|strconv\.Itoa|Integer\.\w+)\(|\(int\)"""
    r"""|.*(?:\.to_i|\.length|\.size\(?\)?)\Z|.*\?\s*["'][^"']*["']\s*:\s*["'][^"']*["']\)?\Z"""
    r"""|\(?["'][^"']*["'] if .* else ["'][^"']*["']\)?\Z"""
)
_VALUE_PLACE = (
    r"""(?i)(?:[=<>]|\b(?:i?like|between|limit|offset)\s|\b(?:in|values)\s*\((?:[^()]*,)?)\s*(?:\\?["'])?%?\Z"""
)
_EXECUTES = r"(?i)(?:exec|query|raw)\w*\(\s*(?:[\w.]+\(\s*)?[f$]?\Z"
_IN_PARAMETERS = r"\b(?:def|function|func|fun|fn|public|private|protected)\b[^\n(]*(?:\([^()]*\) \w+)?\([^()]*\Z"
_FROM_REQUEST = r"(?i)\breq(?:uest)?\b|params\b|\$_(?:GET|POST|REQUEST|COOKIE)|input|\bargv|\bform\b"
# What programs that generate SQL call its parts.
_SQL_PART = (
    r"(?i)sql|clause|where|cond|quer|select|columns|cols|fields|schema|prefix|suffix|alias|expr|fragment|params|values"
    r"|\bjoins?\b(?!\()"
)
# Before and after a variable: it is checked against a list, or runs through one that is written out.
_LISTED_BEFORE = r"(?i)(?:\.(?:includes?\??|contains(?:Key)?|has)\(|in_array\(|Contains\(\w+, )&?\Z"
_LISTED_AFTER = r"""\s+(?:not in\b|(?:in|of)\s+(?:[(\[{]\s*["']|[\w.]*[A-Z_]{3}|(?i:allowed|valid)))"""


def statement(source: Source, spot: Spot) -> Iterator[Spot]:
    if spot.end <= source.read_until["sql"] or not (literal := _string_at(source, spot)):
        return
    built = strings.build(source, literal)
    source.read_until["sql"] = built.end
    shape = regex(_STATEMENT).match(built.text)
    is_sql = _is_statement(source, literal, built, shape["columns"]) if shape else _is_clause(source, literal, built)
    # It may begin with what is not known here, such as `base + " and " + ...`, and go on as SQL.
    if not (is_sql or regex(_LATER_CLAUSE).search(built.text)):
        return
    if not built.holes:
        built = _through_variable(source, literal, built) or built
    yield from _injected(source, spot, literal, built, defines=bool(shape and shape["ddl"]))


def condition(source: Source, spot: Spot) -> Iterator[Spot]:
    if spot.end > source.read_until["condition"] and (literal := _string_at(source, spot)):
        built = strings.build(source, literal)
        source.read_until["condition"] = built.end
        if regex(r"(?i)[=<>]|\b(?:i?like|in)\b").search(built.text) or regex(_FROM_REQUEST).search(
            b"".join(built.holes)
        ):
            yield from _injected(source, spot, literal, built)


def _string_at(source: Source, spot: Spot) -> Literal | None:
    """The string that the trigger ended in, unless it is for people or its variables get bound."""
    literal = source.syntax.literal_at(spot.end - 1)
    # A quote deep inside a string begins nothing, and skipping it keeps the work for one string linear.
    if literal is None or literal.comment or spot.end - literal.start > 200:
        return None
    before = source.data[max(0, literal.start - 80) : literal.start]
    tagged = source.language == "javascript" and source.data[literal.start] == ord("`") and regex(_TAG).search(before)
    return None if tagged or regex(_BINDS).search(before) or regex(_MESSAGE).search(before) else literal


def _is_statement(source: Source, literal: Literal, built: Built, columns: bytes | None) -> bool:
    """As against a sentence such as "Select a file from the list"."""
    verb = built.text.lstrip(b" \t\n(")[:4]
    if verb.isupper() or regex(_SURELY_SQL).search(built.text):
        return True
    sentence = verb.istitle() or regex(r"(?i)\b(?:a|an|the|one|your)\s").search(columns or b"")
    return not sentence and bool(regex(_ABOUT_SQL).search(source.before(literal.start)))


def _is_clause(source: Source, literal: Literal, built: Built) -> bool:
    if not regex(_CLAUSE).match(built.text):
        return False
    return built.text.lstrip()[:2].isupper() or bool(regex(_ABOUT_SQL).search(_preceding(source, literal.start, 300)))


def _through_variable(source: Source, literal: Literal, built: Built) -> Built | None:
    """Fixed text that is kept in a variable, and formatted or added to further down."""
    before = _preceding(source, literal.start, 120)
    target = regex(
        r"(\$?\b\w++)(?:\s*:\s*\w+)?(?:\s*[:+.]?=\s*(?:(?:new )?StringBu\w+)?\(?|\.[aA]ppend\(|\.WriteString\()\s*\Z"
    ).search(before)
    if not target:
        return None
    for use in _uses(source, target[1], built.end, built.end + _NEARBY):
        after = source.after(use.end())
        if regex(r"""\s*:?=\s*[fr]?["'`]""").match(after):
            return None
        if regex(r"(?:[Ss]printf|[Ff]ormat)\(\Z").search(source.before(use.start(), 10)):
            return strings.formatted(built, strings.arguments_from(source, use.end()), built.end)
        later = strings.apply_format(source, built, use.end()) or strings.extend(source, built, use.end())
        if added := regex(r"(?:\s*[+.]=\s*|\.[aA]ppend\(|\.WriteString\()(\$?[\w.]+)[;)]*\s*\Z").match(after):
            later = Built(built.text + HOLE, [added[1]], built.end)
        if later.holes:
            return later._replace(end=built.end)
        if regex(r"\s*[+.]=|\.[aA]ppend\(|\.WriteString\(").match(after):
            return None  # the next piece is judged on its own
    return None


def _injected(source: Source, spot: Spot, literal: Literal, built: Built, defines: bool = False) -> Iterator[Spot]:
    fixed = built.text.split(HOLE)
    risks = {
        _risk(source, literal, hole.strip(), HOLE.join(fixed[max(0, index - 8) : index + 1])[-200:], defines)
        for index, hole in enumerate(built.holes[:50])
    }
    if risks - {None}:
        # Its end takes in the later pieces, so that they make no finding of their own.
        found = Spot(spot.rule, literal.start, built.end, b" ".join([built.text, *built.holes]))
        yield about_code(source, found._replace(ceiling="error" if "error" in risks else "warning"))


def _risk(source: Source, literal: Literal, hole: bytes, lead: bytes, defines: bool) -> Severity | None:
    if regex(_SAFE).match(hole) or lead.endswith((b"$", b":", b"@")) or _is_fixed_variable(source, literal, hole):
        return None
    in_quotes = regex(r"'[%\w]*\Z").search(lead) and lead.count(b"'") % 2
    if in_quotes or regex(_FROM_REQUEST).search(hole):
        return "error"
    # `query.id` is a value, whatever holds it.
    if regex(_VALUE_PLACE).search(lead) and not regex(_SQL_PART).search(regex(r"\A[\w.]+\.(?=\w+\Z)").sub(b"", hole)):
        return "error"
    # A name or a clause cannot be bound, and mostly comes from the program itself. A bare variable may not.
    if not regex(r"\$?\w+").fullmatch(hole):
        return "error" if regex(r"(?i)order by\s*\Z").search(lead) and not regex(_SQL_PART).search(hole) else "warning"
    if defines or regex(_SQL_PART).search(hole):
        executed = regex(_EXECUTES).search(_preceding(source, literal.start, 80))
        return "error" if executed and _comes_from_outside(source, literal, hole) else "warning"
    return "error"


def _comes_from_outside(source: Source, literal: Literal, hole: bytes) -> bool:
    """It is a parameter, or nothing above says what it holds."""
    return _is_parameter(source, literal, hole) or source.data.find(hole, 0, literal.start) < 0


def _is_parameter(source: Source, literal: Literal, hole: bytes) -> bool:
    uses = _uses(source, hole, max(0, literal.start - 600), literal.start)
    return any(regex(_IN_PARAMETERS).search(_preceding(source, use.start(), 300)) for use in uses)


def _is_fixed_variable(source: Source, literal: Literal, hole: bytes) -> bool:
    """The variable is checked against a list, or is only ever given literals or what is already quoted."""
    near = max(0, literal.start - _NEARBY)
    uses = list(_uses(source, hole, near, literal.start))
    for use in uses:
        if regex(_LISTED_AFTER).match(source.after(use.end())) or regex(_LISTED_BEFORE).search(
            source.before(use.start(), 20)
        ):
            return True
    # Constants stand at the top of a file.
    values = _assigned(source, uses) or _assigned(source, _uses(source, hole, 0, min(near, _NEARBY)))
    fixed = bool(values) and all(regex(_SAFE).match(value) and b"${" not in value for value in values)
    return fixed and not _is_parameter(source, literal, hole)


def _assigned(source: Source, uses: Iterable[re.Match[bytes]]) -> list[bytes]:
    assignment = regex(r"(?:\s*:\s*\w+)?\s*[:+.]?=(?!=)\s*(.*?)[; ]*\Z")
    return [found[1] for use in uses if (found := assignment.match(source.after(use.end())))]


def _uses(source: Source, variable: bytes, start: int, end: int) -> Iterator[re.Match[bytes]]:
    """Where the code in this stretch names the variable."""
    name = regex(r"(?<![\w.$])\$?\w++")
    at = source.data.find(variable, start, end) if name.fullmatch(variable) else -1
    while at >= 0:
        if (use := name.match(source.data, at)) and use[0] == variable and source.syntax.in_code(at):
            yield use
        at = source.data.find(variable, at + len(variable), end)


def _preceding(source: Source, at: int, reach: int) -> bytes:
    return source.data[max(0, at - reach) : at]
