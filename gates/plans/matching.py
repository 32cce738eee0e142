"""Which task of a plan's later text is which of its earlier one, though reworded, split, merged or moved."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence

from gates.model import Task
from gates.patterns import compiled
from gates.plans.skips import LABEL
from gates.tuples import NamedTuple

# Words that any two tasks may share.
_FILLER = frozenset(
    {"a", "an", "and", "are", "as", "at", "be", "by", "for", "from", "in", "into", "is", "it", "its", "of", "on", "or"}
    | {"that", "the", "this", "to", "when", "with", "all", "new", "not", "no", "task", "step"}
    | {"add", "create", "implement", "make", "update", "write", "use", "ensure", "추가", "구현", "작성"}
)
_STEM_LENGTH = 5
_TOO_COMMON = 200  # a word in more tasks than this tells none apart, and would make matching quadratic


class Succession(NamedTuple):
    """By position in the earlier and the later list."""

    successors: dict[int, int]
    lost: list[int]  # earlier tasks of which nothing is left


class _Wording(NamedTuple):
    label: str
    text: str
    words: frozenset[str]


def match_tasks(earlier: Sequence[Task], later: Sequence[Task]) -> Succession:
    successors = same_tasks(earlier, later)
    taken = set(successors.values())
    gone = {position: _wording(task) for position, task in enumerate(earlier) if position not in successors}
    if not gone:
        return Succession(successors, [])
    fresh = {position: _wording(task) for position, task in enumerate(later) if position not in taken}
    holders: dict[str, list[int]] = defaultdict(list)
    for position, wording in fresh.items():
        for word in wording.words:
            holders[word].append(position)
    shared = {old: _shared_words(wording, holders) for old, wording in gone.items()}

    def pair(old: int, new: int) -> None:
        if old not in successors and new not in taken:
            successors[old] = new
            taken.add(new)

    likeness = [
        (-count / len(gone[old].words | fresh[new].words), abs(old - new), old, new)
        for old, counts in shared.items()
        for new, count in counts.most_common(10)
        # One word of a long task is chance.
        if count > 1 or min(len(gone[old].words), len(fresh[new].words)) <= 5
    ]
    for *_, old, new in sorted(likeness):
        pair(old, new)
    labelled = {wording.label: new for new, wording in fresh.items() if wording.label and new not in taken}
    for old, wording in gone.items():
        if wording.label in labelled:
            pair(old, labelled[wording.label])
    # With no word in common, only a task that is itself still to do or in the reviewer's sight can stand in.
    stand_ins = (new for new in fresh if new not in taken and later[new].state != "done")
    for old, new in zip(
        [o for o in gone if o not in successors and earlier[o].state == "open"], stand_ins, strict=False
    ):
        pair(old, new)

    inherited = {new: gone[old].words for old, new in successors.items() if old in gone}

    def is_merged(old: int) -> bool:
        """Whether another task took up half of the words that it did not have already."""
        for new, _ in shared[old].most_common(10):
            own = gone[old].words - inherited.get(new, frozenset())
            if own and 2 * len(own & fresh[new].words) >= len(own):
                return True
        return False

    return Succession(successors, [old for old in gone if old not in successors and not is_merged(old)])


def same_tasks(earlier: Sequence[Task], later: Sequence[Task]) -> dict[int, int]:
    """The successors that kept their words. Of twins, those that kept their state and phase are paired first."""
    successors: dict[int, int] = {}
    taken: set[int] = set()
    for key in (lambda task: task[1:4], lambda task: task[1:3], lambda task: task[2:4], lambda t: _wording(t).text):
        waiting: dict[object, deque[int]] = defaultdict(deque)
        for new, task in enumerate(later):
            if new not in taken:
                waiting[key(task)].append(new)
        for old, task in enumerate(earlier):
            if old not in successors and (twins := waiting.get(key(task))):
                successors[old] = twins.popleft()
                taken.add(successors[old])
        if len(successors) in (len(earlier), len(later)):
            break
    return successors


def _shared_words(wording: _Wording, holders: dict[str, list[int]]) -> Counter[int]:
    telling = (holders[word] for word in sorted(wording.words) if 0 < len(holders.get(word, ())) <= _TOO_COMMON)
    return Counter(position for positions in telling for position in positions)


def _wording(task: Task) -> _Wording:
    text = task.text.casefold().lstrip("*_~ ")
    label = found[0] if (found := compiled(LABEL).match(text)) else ""
    words = compiled(r"[^\W_]+").findall(text[len(label) :])
    stems = {stem for word in words if word not in _FILLER for stem in _stems(word)}
    number = " ".join(compiled(r"[a-z]*\d[\d.]*").findall(compiled(r"\[.*?\]").sub("", label))).rstrip(".")
    return _Wording(number, " ".join(words) or text, frozenset(stems or words))


def _stems(word: str) -> list[str]:
    # Korean glues its particles on, and Chinese and Japanese have no spaces: pairs of characters stand for words.
    if max(word) >= "\u2e80" and len(word) > 1:
        return [word[start : start + 2] for start in range(len(word) - 1)]
    if len(word) > 3:
        word = word.removesuffix("s").removesuffix("ing").removesuffix("ed").rstrip("eiy") or word
    return [word[:_STEM_LENGTH]]
