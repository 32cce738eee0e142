"""Comments that waive a finding."""

from typing import NamedTuple

from gates.rules.model import SENSITIVE_CATEGORIES
from gates.rules.source import Source, regex

_MARK = (
    r"(?i)gates:[ ]?allow[ \t]++(?P<rules>[\w.-]++(?:,[ ]?[\w.-]++)*+)"
    r"|gitleaks:allow|pragma: ?allowlist[ -](?P<next>nextline[ -])?secret"
)
_COMMENT_OPENER = r"#|//|/\*|--|;|%|^\s*(?:\*|'|(?i:rem)\b|\.\. )"
_COMMENT_CLOSER = r"\*/|-->|#\}|%>|\?>"


class Waiver(NamedTuple):
    rules: list[str]  # empty for another scanner's mark, which covers secrets and personal data
    start: int  # of the reason
    end: int


class Waivers:
    """A file's waivers, by the line that they cover."""

    def __init__(self, source: Source) -> None:
        self._by_line: dict[int, dict[str, Waiver]] = {}
        line, counted = 1, 0
        for mark in regex(_MARK).finditer(source.data):
            line += source.data.count(b"\n", counted, mark.start())
            counted = mark.start()
            if not _in_comment(source, mark.start()):
                continue
            if mark["rules"]:
                rules = mark["rules"].decode().upper().replace(",", " ").split()
                waiver, lines = Waiver(rules, *_reason(source, mark.end())), [line, line + 1]
            else:
                alone = not regex(r"\w").search(source.before(mark.start()))
                waiver, lines = Waiver([], *mark.span()), [line + 1] if mark["next"] or alone else [line]
            if any(map(str.isalnum, source.data[waiver.start : waiver.end].decode(errors="ignore"))):
                for covered in lines:
                    self._by_line.setdefault(covered, {}).update(dict.fromkeys(waiver.rules or [""], waiver))

    def covering(self, line: int, rule: str, category: str) -> Waiver | None:
        waivers = self._by_line.get(line, {})
        return waivers.get(rule.upper()) or (waivers.get("") if category in SENSITIVE_CATEGORIES else None)


def _in_comment(source: Source, at: int) -> bool:
    if source.syntax.known:
        return source.syntax.in_comment(at)
    return bool(regex(_COMMENT_OPENER).search(source.before(at)))


def _reason(source: Source, at: int) -> tuple[int, int]:
    text = regex(_COMMENT_CLOSER + "|gates:allow").split(source.after(at), 1)[0].rstrip(b" \t#/")
    return at + len(text) - len(text.lstrip(b" \t:-")), at + len(text)
