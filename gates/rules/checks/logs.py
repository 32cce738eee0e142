"""What a log call is given."""

from collections.abc import Iterator

from gates.rules.checks.code import about_code, construct
from gates.rules.checks.values import words
from gates.rules.source import Source, Spot, regex

# Each matches the end of a name, written as words with `_` between them.
_EMAIL = r"e_?mails?(?:_addr(?:ess)?(?:es)?)?|이메일"
_PERSONAL = (
    r"ssn|rrn|iban|cv[vc]|jumin(?:_no)?|credit_card|phone|date_of_birth|birth_?date|주민(?:등록)?번호|계좌번호|카드번호|전화번호"
    r"|(?:resident(?:_registration)?|social_security|card|account|phone|passport)_(?:number|num|no)"
)
_CREDENTIAL = (
    r"password|passwd|pwd|passphrase|secret|(?:api|secret|private)_?key|authorization|비밀번호"
    r"|(?:access|refresh|auth|api|bearer|session|id|jwt|reset)_token|^token"
)
_NAME = r"""[A-Za-z_\x80-\xff][\w\x80-\xff]*+"""
# After a name, these show that something else than its value is logged.
_NOT_THE_VALUE = (
    r"""(?:\(\))?["'\]]*+\s*+(?:[=!]=|=(?!\})|:\s|\?\s|&&|is\b|if\b|and\b|\[|\([^)]"""
    r"""|(?:\??\.|->)(?!(?i:to_?s|lower|tolower|upper|strip|trim|value|data\b|clone)))"""
)
_HIDING_CALL = (
    r"(?i)(?:(?:mask|redact|hash|sha\d|digest|anonym|obfusc|sanitiz|scrub|encrypt|censor|hide|last|domain|valid|empty|blank)\w*"
    r"|\b(?:len|bool|boolean|type|strlen|count|isset))\([^()]*\Z|(?:!|\bnot |\btypeof |\bif )[\w.$]*\Z"
)
_HIDING_WORDS = frozenset(
    {"masked", "mask", "redacted", "hashed", "hash", "encrypted", "has", "is", "send", "sent", "num", "count", "total"}
    | {"valid", "invalid", "verify", "use", "reset", "change", "forgot", "require", "max", "min"}
)


def console(source: Source, spot: Spot) -> Iterator[Spot]:
    if source.shipped and not source.data.startswith(b"#!"):
        yield from construct(source, spot)


def email(source: Source, spot: Spot) -> Iterator[Spot]:
    return _logged(source, spot, _EMAIL, r"[\w.+-]@[\w-]+\.[a-z]{2}")


def personal_data(source: Source, spot: Spot) -> Iterator[Spot]:
    return _logged(source, spot, _PERSONAL)


def credential(source: Source, spot: Spot) -> Iterator[Spot]:
    return _logged(source, spot, _CREDENTIAL)


def _logged(source: Source, spot: Spot, names: str, literal: str = "") -> Iterator[Spot]:
    if spot.start < source.read_until[names] or source.illustrative or not source.syntax.in_code(spot.start):
        return
    if spot.value.endswith((b"(", b"{")):
        end = source.syntax.closing(spot.end - 1)
        # log.Info().Str("email", email).Msg("…")
        while end < spot.end + 1000 and (chained := regex(r"\s*\.\s*\w+\(").match(source.data, end, end + 100)):
            end = source.syntax.closing(chained.end() - 1)
    elif source.language == "ruby":
        end = source.line_end(spot.end)
    else:
        return
    source.read_until[names] = end
    call = source.data[spot.start : end]
    if (literal and regex(literal).search(call)) or _passes(source, spot.end, end, names):
        yield about_code(source, spot._replace(value=call))


def _passes(source: Source, start: int, end: int, names: str) -> bool:
    for name in regex(_NAME).finditer(source.data, start, end):
        parts = words(name[0])
        if not regex(rf"(?:^|_)(?:{names})\Z").search("_".join(parts).removeprefix("get_").encode()):
            continue
        before = source.data[max(start, name.start() - 100) : name.start()]
        is_key = regex(r"""(?:[\w\])]\[|\.get\()["']\Z""").search(before)
        if not (is_key or source.syntax.in_code(name.start())) or not _HIDING_WORDS.isdisjoint(parts[:-1]):
            continue
        if not regex(_NOT_THE_VALUE).match(source.data, name.end(), end) and not regex(_HIDING_CALL).search(before):
            return True
    return False
