"""Comments that waive a finding."""

from gates.rules.source import Source, regex

_MARK = (
    r"gates: ?allow[ \t]++(?P<rules>[\w.-]++(?:, ?[\w.-]++)*+)"
    r"|gitleaks:allow|pragma: ?allowlist[ -](?:nextline[ -])?secret"
)
_COMMENT_OPENER = r"#|//|/\*|--|;|%|^\s*(?:\*|'|(?i:rem)\b|\.\. )"
_COMMENT_CLOSER = r"\*/|-->|#\}|%>|\?>"
# What may stand around a comment that has its line to itself: {/* … */}, <!-- … -->, <%# … %>, <?php // … ?>
_NO_CODE = r"(?:\xef\xbb\xbf|<\?php|[\s{}<>!?%-])*+"

# In place of a rule, for the marks of other scanners: they are about secrets and personal data.
ANY_SENSITIVE = ""


def waivers(source: Source, line_start: int, line_end: int) -> dict[str, tuple[int, int]]:
    """Those on this line, and alone on the one above: where the reason stands, by rule in upper case."""
    above = source.line_start(max(0, line_start - 1), len(source.data))
    found: dict[str, tuple[int, int]] = {}
    if source.data.find(b"allow", above, line_end) < 0:
        return found
    for mark in regex(_MARK).finditer(source.data, above, line_end):
        around = _around_comment(source, mark.start())
        if around is None or (mark.start() < line_start and not regex(_NO_CODE).fullmatch(around)):
            continue
        if mark["rules"]:
            start, end = _reason(source, mark.end())
            if any(map(str.isalnum, source.data[start:end].decode(errors="ignore"))):
                found |= dict.fromkeys(mark["rules"].decode().upper().replace(",", " ").split(), (start, end))
        else:
            found[ANY_SENSITIVE] = mark.span()
    return found


def _around_comment(source: Source, at: int) -> bytes | None:
    """What else is on the line of the comment here; None if this is no comment."""
    if source.syntax.known:
        comment = source.syntax.literal_at(at)
        if comment is None or not comment.comment:
            return None
        begins_above = source.data.find(b"\n", comment.start, at) >= 0
        return (b"" if begins_above else source.before(comment.start)) + source.data[comment.end : source.line_end(at)]
    before = source.before(at)
    opener = regex(_COMMENT_OPENER).search(before)
    return opener and before[: opener.start()] + b"".join(regex(_COMMENT_CLOSER).split(source.after(at), 1)[1:])


def _reason(source: Source, at: int) -> tuple[int, int]:
    text = regex(_COMMENT_CLOSER + "|gates:allow").split(source.after(at), 1)[0].rstrip(b" \t#/")
    return at + len(text) - len(text.lstrip(b" \t:-")), at + len(text)
