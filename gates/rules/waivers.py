"""Comments that waive a finding."""

from gates.rules.source import Source, regex

_MARK = (
    r"gates: ?allow[ \t]++(?P<rules>[\w.-]++(?:, ?[\w.-]++)*+)"
    r"|gitleaks:allow|pragma: ?allowlist[ -](?P<next>nextline[ -])?secret"
)
_COMMENT_OPENER = r"#|//|/\*|--|;|%|^\s*(?:\*|'|(?i:rem)\b|\.\. )"
_COMMENT_CLOSER = r"\*/|-->|#\}|%>|\?>"

# In place of a rule, for the marks of other scanners: they are about secrets and personal data.
ANY_SENSITIVE = ""


def waivers(source: Source, line_start: int, line_end: int) -> dict[str, tuple[int, int]]:
    """Those on this line and the one above: where the reason stands, by rule in upper case."""
    above = source.line_start(max(0, line_start - 1), len(source.data))
    found: dict[str, tuple[int, int]] = {}
    if source.data.find(b"allow", above, line_end) < 0:
        return found
    for mark in regex(_MARK).finditer(source.data, above, line_end):
        if not _in_comment(source, mark.start()):
            continue
        if mark["rules"]:
            start, end = _reason(source, mark.end())
            if any(map(str.isalnum, source.data[start:end].decode(errors="ignore"))):
                found |= dict.fromkeys(mark["rules"].decode().upper().replace(",", " ").split(), (start, end))
        elif mark.start() >= line_start or mark["next"] or not regex(r"\w").search(source.before(mark.start())):
            found[ANY_SENSITIVE] = mark.span()
    return found


def _in_comment(source: Source, at: int) -> bool:
    if source.syntax.known:
        return source.syntax.in_comment(at)
    return bool(regex(_COMMENT_OPENER).search(source.before(at)))


def _reason(source: Source, at: int) -> tuple[int, int]:
    text = regex(_COMMENT_CLOSER + "|gates:allow").split(source.after(at), 1)[0].rstrip(b" \t#/")
    return at + len(text) - len(text.lstrip(b" \t:-")), at + len(text)
