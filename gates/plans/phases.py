"""What a title says about phases: which one it names, and whether it calls it complete."""

from gates.patterns import compiled

# A plan's own word for its phases. Other numbered headings ("2. Storage", "Task 3") serve where it has none.
_WORDS = ("phase", "stage", "milestone", "wave", "fase", "étape", "этап", "фаза", "フェーズ", "阶段", "階段", "단계")
# A letter must end the name, or "Stage a release" would be a phase.
_LETTER = r"(?<= )(?:[ivx]{1,4}|[a-z])(?=$| ?[^\w\s/]| complete| done)"
_NUMBER = rf"\d{{1,4}}(?:\.\d{{1,4}}){{0,3}}[a-z]?(?![\da-z])|{_LETTER}|[一二三四五六七八九十]+"
_NUMBER_FIRST = r"[第제]? ?(\d+|[一二三四五六七八九十]+) ?(?:단계|阶段|階段)"
_PHASE = rf"[\W_]*(?:[\d.]{{1,9}} )?(?:(?:{'|'.join(_WORDS)})[ _-]?({_NUMBER})|{_NUMBER_FIRST})"
_STEPS = ("task", "step", "chunk", "part", "iteration", "sprint")

_COMPLETE = ("complete", "completed", "done", "finished", "완료", "완료됨", "完成", "已完成", "完了")
_TICKS = ("✅", "✔", "✓", "☑")


def phase_number(title: str) -> str | None:
    """The "2" of "Phase 2: Import" and of "2단계"."""
    title = title.lower()
    if any(word in title[:40] for word in _WORDS) and (found := compiled(_PHASE).match(title[:80])):
        return (found[1] or found[2]).lstrip("0") or "0"
    return None


def is_numbered(title: str) -> bool:
    first, _, rest = title.lower().partition(" ")
    return first.rstrip(".):").replace(".", "").isdigit() or (first in _STEPS and rest[:1].isdigit())


def says_complete(title: str) -> bool:
    """True of "✅ Phase 1 완료" and "Phase 1: Import (done)", not of "Phase 1: Get it done"."""
    title = title.lower()
    ticked = any(tick in title for tick in _TICKS)
    if not any(word in title for word in _COMPLETE):
        return ticked
    if found := compiled(_PHASE).match(title[:80]):
        title = title[found.end() :]
    clauses = compiled(rf"[:：()\[\]—–,!|{''.join(_TICKS)}]| - ").split(title)
    return any(clause.strip(" .*_\ufe0f🎉").removeprefix("is ") in _COMPLETE for clause in clauses)
