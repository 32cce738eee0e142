"""The ways to say that a task will not be done in this change. The same words in ordinary text say nothing."""

import re
from collections.abc import Sequence

from gates.patterns import compiled

# What may stand before a task's words: "1.2", "T001", "#3", "[P]", "Task 4:".
LABEL = r"(?:(?:[a-z#]{0,3}\d[\d.]*[a-z]?[.:)]?|\[(?:p|[a-z]{1,3}\d+)\]|(?:task|step)(?: [\d.]+)?:) +){0,4}"

_DROPPED = (
    *("deferred", "postponed", "skipped", "cancelled", "canceled", "descoped", "out of scope"),
    *("won't do", "n/a", "not applicable", "not needed"),
    *("보류", "연기", "생략", "건너뜀", "해당 없음", "해당없음", "延期", "推迟", "跳过", "スキップ", "見送り"),
)
# These waive only an open box: ticked, the task was done after all.
_LATER = (
    *("post-merge", "post merge", "postmerge", "after merge", "post-deploy", "post-release", "post-archive"),
    *("머지 후", "병합 후", "合并后", "マージ後"),
)
_OPTIONAL = ("optional", "선택", "可选", "任意")

_OPTIONAL_SECTIONS = (
    *_DROPPED,
    *_LATER,
    *_OPTIONAL,
    *("nice to have", "nice-to-have", "if applicable", "stretch", "future", "post-completion", "해당 시", "オプション"),
)
_SECTION_NOUNS = (
    *("", "tasks", "items", "steps", "work", "checks", "checklist", "goals", "extras", "enhancements", "improvements"),
    *("phase", "section", "follow-up", "follow-ups", "항목", "사항", "작업", "项", "任务", "項目"),
)

# Where a note can start, and what must follow its keyword for it to be a note and not the start of a sentence.
_NOTE_START = r"(?:[(\[（【]|[—–|]|[-.;] ) ?"
_NOTE_END = (
    r"(?![)\]](?:,| (?:and|or|in|with|when)\b))"
    r"(?:됨|함)? ?(?:$|[)\]）】:：;—–|]|\.(?: |$)|- |\(|, [^,)]+ [^,)]+(?:\)|$)"
    r"|(?<=(?:ed|/a) )(?:to|until|because|since|due to|pending|per|for now|for later|as (?:agreed|discussed))\b)"
)
_STRUCK = r"(?:~~(.+?)~~|~([^~\s](?:[^~]*[^~\s])?)~(?!\w)|<(?:s|del|strike)>(.+?)</(?:s|del|strike)>)(.*)"


def is_set_aside(text: str, *, ticked: bool) -> bool:
    """Whether the task is struck through, or carries a note that defers or skips it."""
    text = text.lower()
    if ("~" in text or "</" in text) and _is_struck(text):
        return True
    return any(word in text and _is_note(word, text) for word in (_DROPPED if ticked else _DROPPED + _LATER)) or (
        not ticked and any(word in text and _is_optional_tag(word, text) for word in _OPTIONAL)
    )


def is_optional_section(title: str, more: Sequence[str]) -> bool:
    """`more` are the team's own headings."""
    title = title.lower()
    if not any(word in title for word in (*_OPTIONAL_SECTIONS, *map(str.lower, more))):
        return False
    parts = [_bare(part) for part in compiled(r"[()\[\]（）:：—–]| - ").split(title)]
    if any(_bare(heading.lower()) in (_bare(title), *parts) for heading in more):
        return True
    return any(
        part.startswith(word) and part[len(word) :].strip() in _SECTION_NOUNS
        for part in parts
        for word in _OPTIONAL_SECTIONS
    )


def _bare(title: str) -> str:
    """Without numbering, emphasis and emoji."""
    words = "".join(letter for letter in title if letter.isalnum() or letter in " -'").split()
    return " ".join(words[1:] if len(words) > 1 and words[0].isdigit() else words)


def _plain(text: str) -> str:
    """Without inline code, emphasis, emoji and the label."""
    text = compiled(r"[*_\u2300-\u2bff\ufe0f\U0001f300-\U0001faff]").sub("", compiled(r"`[^`]*`").sub("code", text))
    return compiled("^" + LABEL).sub("", " ".join(text.split()))


def _is_note(word: str, text: str) -> bool:
    # A call such as skipped() and a link's text are not notes.
    return bool(compiled(rf"(?:^|{_NOTE_START}){re.escape(word)}(?!\(|\]\(){_NOTE_END}").search(_plain(text)))


def _is_optional_tag(word: str, text: str) -> bool:
    """Only at either end: in the middle it describes the thing before it, such as a parameter."""
    tag = rf"[(\[（]{word}(?: ?[:,—–-][^()]*)?[)\]）]"
    return bool(compiled(rf"^{word} ?[:：]|^{tag}|{tag}\.?$").search(_plain(text)))


def _is_struck(text: str) -> bool:
    found = compiled(rf"[*_]*{LABEL}[*_]*{_STRUCK}").match(text)
    if not found:
        return False
    struck, rest = (found[1] or found[2] or found[3]).split(), found[4].strip("*_ ")
    if not rest[:1].isalnum():
        return True
    # "~~Redis~~ Valkey migration" and "~~Use Redis~~ Use Valkey" are corrections; other words give a reason.
    return len(struck) > 1 and struck[0] != rest.split()[0]
