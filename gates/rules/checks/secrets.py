"""Secrets that only their surroundings give away. A spot's label is the name that the value is assigned to."""

from collections.abc import Iterator

from gates.rules import filetypes
from gates.rules.checks.names import Holds, holds
from gates.rules.checks.strength import is_wordy, is_worth_masking, judge
from gates.rules.checks.values import is_random
from gates.rules.source import LOOK, Source, Spot, regex

_EXPRESSION = r"[$@]?[A-Za-z_]\w*+(?:(?:\.|::|->|\?\.)[A-Za-z_]\w*+)++[,;)!]*\Z|[$A-Za-z_][\w.:]*+(?:[(\[<]|\\\w)"


def quoted(source: Source, spot: Spot) -> Iterator[Spot]:
    # A short string that is joined to another is a prefix.
    joined = regex(r"""["'`] ?(?:\+|\. ?\$)\s*[\w$]""")
    prefix = len(spot.value) < 16 and joined.match(source.data, spot.end, spot.end + LOOK)
    choice = regex(r"""\?\s+["']?[\w.-]+["']?\s*:\s*["'`]\Z""").search(source.before(spot.start, 80))
    if (kind := holds(spot.label)) and not prefix and not choice:
        # In "Password: " + x + "!", the name is in a string and the supposed value lies between two.
        between = regex(r"\s*[+),;.%\]]").match(spot.value) and source.language not in ("text", "config", "shell")
        if not (between and source.syntax.literal_at(spot.start) is None):
            yield from judge(source, spot, kind)


def argument(source: Source, spot: Spot) -> Iterator[Spot]:
    """Where a plain word is as likely the name of another field as a password."""
    if kind := holds(spot.label):
        setter = spot.label.rpartition(b".")[2].lower().startswith(b"set") or source.language == "config"
        if setter or not is_wordy(spot.value):
            yield from judge(source, spot, kind)
        elif source.before(spot.start).rstrip(b" '\"").endswith(b"--" + spot.label) and is_worth_masking(spot.value):
            yield spot._replace(reported=False)


def paired(source: Source, spot: Spot) -> Iterator[Spot]:
    """A name and a value side by side. In a program, an unquoted value is an expression."""
    if source.language in ("config", "text") or source.data[spot.start - 1] in b"\"'`":
        yield from quoted(source, spot)


def bare(source: Source, spot: Spot) -> Iterator[Spot]:
    """An unquoted value, in a file where that is a literal."""
    before = source.before(spot.start)
    alone = regex(r"[ \t#-]*(?:(?:export|ENV|ARG|set) +)?[\w./:@-]+[ \t]*[:?]?[=:][ \t]*").fullmatch(before)
    if not alone or regex(r";[\w ]+=").search(spot.value):
        # One of several on its line: a connection string, a query string, a command, a flow mapping.
        cut = regex(r"""["'`<]|[;&]\w[\w ]*(?:=|\Z)|,[a-z_]+=|[;,.)}\]]*\Z|[;,)}\]]+["'`]|,?\\n""").search(spot.value)
        assert cut
        spot = spot._replace(end=spot.start + cut.start(), value=spot.value[: cut.start()])
        code = regex(r"[(){}]").search(spot.value) and not is_random(spot.value)
        if not before.endswith(b"=") and (code or is_wordy(spot.value) or before.endswith(b" pass: ")):
            return
    elif (
        is_wordy(spot.value)
        and not before.endswith(b"=")
        and not regex(r"[ \t]*(?:#|\\|\Z)").match(source.after(spot.end))
    ):
        return  # the first word of a sentence
    elif source.path.endswith(filetypes.QUOTED_CONFIG) or (source.language == "text" and spot.value.endswith(b",")):
        return
    if source.language != "config" and regex(r"[A-Za-z_]+[,;:)|!?}\]]+").fullmatch(spot.value):
        return  # a piece of code, or a type
    literal = is_random(spot.value) or (source.language in ("config", "shell") and regex(r"\d").search(spot.value))
    if (literal or not regex(_EXPRESSION).match(spot.value)) and (kind := holds(spot.label)):
        yield from judge(source, spot, kind)
    elif b"&" in spot.value or b";" in spot.value:
        # The value of a harmless name may run on into a telling one: ?key=1&password=…
        for pair in regex(r"[;&]([\w.-]+)=([^;&\"']+)").finditer(source.data, spot.start, spot.end):
            yield from quoted(source, source.spot(spot.rule, *pair.span(2))._replace(label=pair[1]))


def embedded(source: Source, spot: Spot) -> Iterator[Spot]:
    """`name=value` in a program. Outside its strings and comments, that is a keyword argument."""
    if holds(spot.label) and not source.syntax.in_code(spot.start):
        if source.data[spot.start - 1] != ord("=") and not source.syntax.in_comment(spot.start):
            return
        in_connection_string = regex(r";\s*\w+=\Z").search(source.before(spot.start, 30))
        if in_connection_string or not is_wordy(spot.value.rstrip(b",.)")):
            yield from bare(source, spot)


def password(source: Source, spot: Spot) -> Iterator[Spot]:
    """A value whose place makes it a password."""
    local = regex(r"@(?:localhost|127\.0\.0\.1|host(?:name)?)(?![\w.-])").match(source.data, spot.end)
    for found in judge(source, spot._replace(label=b"password"), Holds.PASSWORD):
        yield found._replace(ceiling="warning") if local and is_wordy(spot.value) else found


def authorization(source: Source, spot: Spot) -> Iterator[Spot]:
    if spot.label != b"Basic":
        yield from judge(source, spot, Holds.TOKEN)
        return
    from gates.rules.checks.tokens import decoded

    if login := regex(r"([!-9;-~]*):([ -~]*)").fullmatch(decoded(spot.value).rstrip()):
        # Some services take the key as the user's name, with no password.
        for found in judge(source, spot._replace(value=login[2] or login[1]), Holds.PASSWORD):
            yield found._replace(value=spot.value)
