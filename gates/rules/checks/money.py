"""Functions that move money and leave no audit record."""

from collections.abc import Iterator

from gates.rules.checks.code import about_code
from gates.rules.checks.values import words
from gates.rules.source import Source, Spot, regex

_LONGEST_BODY = 8000

_VERB = "transfer|withdraw|deposit|refund|remit|pay"
_NOUN = f"{_VERB}|payment|withdrawal|payout|remittance"
_DOING = (
    "process|make|execute|do|perform|send|create|handle|submit|initiate|apply|capture|issue|complete|confirm"
    "|approve|cancel|charge"
)
_OBJECT = "money|funds?|amount|cash|balance|to|from|between|order|invoice|bill|payment|all|async|for|with|by|out"
# Matches a name written as words with `_` between them.
_MOVES_MONEY = (
    rf"(?:(?:{_VERB})(?:_(?:{_OBJECT})(?:_\w+)?)?|(?:{_DOING})_(?:(?!for_)[a-z]+_){{0,2}}(?:{_NOUN})s?"
    rf"|(?:(?:bank|wire|money|fund)_)?(?:{_NOUN})|(?:send|move)_money)(?:_async)?"
    r"|(?!get_|is_).*(?:결제|이체|출금|입금|송금|환불)(?:_?(?:하기|하다|처리|실행|요청))?"
)
_ABOUT_MONEY = r"(?i)amount|balance|account|money|fund|price|currency|wallet|ledger|bank|pay|금액|잔액|계좌"
_ABOUT_DATA = r"(?i)file|stream|byte|buffer|socket|channel|path|owner|node|thread|host|\bio\.|reader|writer"
# Between the parameters and the body: a return type, a throws clause, an arrow.
_SIGNATURE_END = (
    r"(?:[ \t]*+(?:[\w:<>\[\],.?*&|'\\ -]|\([\w ,.*\[\]]*+\))*+)(?:\s*+throws [\w., ]++)?\s*+(?:=>\s*+\{|\{|=>?)"
)


def unaudited(source: Source, spot: Spot) -> Iterator[Spot]:
    if spot.start < source.read_until["money"]:
        return
    name = "_".join(words(spot.value)).encode()
    if not regex(_MOVES_MONEY).fullmatch(name) or source.illustrative or not source.syntax.in_code(spot.start):
        return
    end = _indented_end(source, spot) if source.language in ("python", "ruby") else _braced_end(source, spot)
    if end is None:
        return
    source.read_until["money"] = end
    function = source.syntax.code(spot.end, end)
    if regex(r"\(\)[^{]*\{\s*return [\w.]+;?\s*\}").fullmatch(function):
        return  # a getter
    # Files and ownership are transferred too.
    of_money = regex(_ABOUT_MONEY).search(name + function)
    plain = regex(r"(?:(?:process|make|execute|handle)_)?transfer").fullmatch(name)
    if b"transfer" in name and not of_money and (not plain or regex(_ABOUT_DATA).search(function)):
        return
    mentions = regex(r"(?i)audit|감사").finditer(source.data, _annotations_start(source, spot), end)
    calls = (
        m for m in mentions if source.syntax.in_code(m.start()) or source.before(m.start()).endswith((b'("', b"('"))
    )
    if not any(not source.syntax.in_comment(call.start()) for call in calls):
        yield about_code(source, spot)


def _indented_end(source: Source, spot: Spot) -> int | None:
    before = source.before(spot.start)
    start = source.syntax.closing(spot.end) if source.data.startswith(b"(", spot.end) else spot.end
    code = source.syntax.code(start, min(len(source.data), start + _LONGEST_BODY))
    outdent = regex(rf"\n {{0,{len(before) - len(before.lstrip())}}}\S".replace(" ", r"[ \t]")).search(code)
    body = code[: outdent.start()] if outdent else code
    declared_only = regex(r'[^:\n]*:?[\s"]*(?:\.\.\.|raise NotImplementedError.*)\s*').fullmatch(body)
    return None if declared_only else start + len(body)


def _braced_end(source: Source, spot: Spot) -> int | None:
    """None where this is a call or a declaration, not a definition."""
    opening = regex(r"\s*+(?:[=:]\s*+(?:async\s*+)?(?:function\s*+)?)?(?:<[^(\n]*>)?\(").match(source.after(spot.end))
    if not opening or regex(r"\b(?:new|return|await|if|class|record|case|throw) +\Z").search(source.before(spot.start)):
        return None
    if source.language in ("java", "csharp") and regex(r"\b(?:public|private|protected) +\Z").search(
        source.before(spot.start)
    ):
        return None  # a constructor
    parameters_end = source.syntax.closing(spot.end + opening.end() - 1)
    body = regex(_SIGNATURE_END).match(source.data, parameters_end, parameters_end + 300)
    if not body:
        return None
    if body[0].endswith(b"{"):
        return source.syntax.closing(body.end() - 1, _LONGEST_BODY)
    statement_end = regex(r";|\n\s*\n|\Z").search(source.data, body.end(), body.end() + _LONGEST_BODY)
    return statement_end and statement_end.start()


def _annotations_start(source: Source, spot: Spot) -> int:
    start = source.line_start(spot.start)
    for _ in range(10):
        if start == 0 or not source.before(start - 1).lstrip().startswith((b"@", b"[", b"#[")):
            break
        start = source.line_start(start - 1)
    return start
