"""The one plan parser: Markdown's block structure, and a box matcher more lenient than any renderer's."""

from collections.abc import Sequence
from typing import Literal

from gates import limits
from gates.errors import CannotCheck
from gates.model import Task
from gates.patterns import compiled
from gates.plans.blocks import read_blocks
from gates.plans.front_matter import front_matter_length, todos
from gates.plans.phases import is_numbered, phase_number, says_complete
from gates.plans.skips import is_optional_section, is_set_aside
from gates.tuples import NamedTuple

# Quote marks, bullets, numbers, heading marks and emphasis, in any order and with or without spaces.
_MARKERS = " \t>-*+#•–—0123456789.)_~"
_BOX = compiled(r"\\?\[ *([xX_]|[^\w\s\]\\]\ufe0f?|) *\\?\]")
_LABEL_BEFORE_BOX = r"(?i)(?:[a-z][.)]|[a-z]{1,3}\d+\.?|(?:phase|step|task) [\d.]+:?)\** (?=\[[ x]\])"
_CELL_BOXES = {"✅": "x", "☑": "x", "✔": "x", "✓": "x", "☒": "x", "🔲": "", "⬜": "", "☐": "", "◻": "", "□": ""}
_LOOKALIKES = {"［": "[", "］": "]", "[ｘ]": "[x]", "&nbsp;": " ", "\u200b": "", "\ufeff": ""}
_LONGEST_MARK = 40  # a longer line that names a phase is prose about it, not "Phase 1 complete"
_LABEL_LEVEL = 7  # a line such as "**Optional:**", which heads what follows it until the next heading or label


class Claim(NamedTuple):
    """A line that calls a phase complete."""

    line: int
    phase: str
    path: str = ""


class Plan(NamedTuple):
    tasks: tuple[Task, ...] = ()
    claims: tuple[Claim, ...] = ()
    phased: bool = False  # it has the line "Delivery: phased"

    @property
    def open(self) -> int:
        return sum(task.state == "open" for task in self.tasks)

    @property
    def done(self) -> int:
        return sum(task.state == "done" for task in self.tasks)

    @property
    def skipped(self) -> int:
        return sum(task.state == "skipped" for task in self.tasks)


def parse_plan(text: str, optional_sections: Sequence[str] = (), path: str = "") -> Plan:
    """The tasks of one plan file. `optional_sections` are more headings under which an open box is skipped."""
    data = text.encode(errors="replace")
    if len(data) > limits.MAX_PLAN_BYTES:
        raise CannotCheck(
            f"{path or 'the plan'} is larger than {limits.MAX_PLAN_BYTES // limits.MEBIBYTE} MiB, the limit for a plan",
            "move logs and other pasted material out of it, or split it into several plans",
        )
    text = data.decode().replace("\r\n", "\n").replace("\r", "\n")
    for lookalike, plain in _LOOKALIKES.items():
        text = text.replace(lookalike, plain)
    lines = text.split("\n")
    front_matter = front_matter_length(lines)
    blocks = read_blocks(lines, front_matter)
    reader = _Reader(optional_sections)
    for index, line in enumerate(blocks.lines):
        # Stray backticks can pair up across tasks, so only a lone box with no bullet is put down to inline code.
        if index in blocks.in_code_span and _is_bare_box(line) and not _is_bare_box(blocks.lines[index - 1]):
            continue
        reader.read(index + 1, line, blocks.underlined.get(index), index in blocks.table_rows)
    tasks = [todo._replace(path=path) for todo in todos(lines[:front_matter])]
    tasks += (box.task(path) for box in reader.boxes)
    return Plan(tuple(tasks), tuple(Claim(line, phase, path) for line, phase in reader.claims), reader.phased)


class _Section(NamedTuple):
    level: int
    title: str
    rank: int  # its claim to be the phase: 2 for "Phase 1", 1 for "1. Storage", 0 for any other heading
    optional: bool


class _Box(NamedTuple):
    line: int
    ticked: bool
    words: list[str]  # its text, a piece for each line that it is wrapped over
    phase: str | None
    optional: bool

    def task(self, path: str) -> Task:
        text = " ".join(self.words).strip()
        state: Literal["open", "done", "skipped"] = "done" if self.ticked else "open"
        if (self.optional and not self.ticked) or is_set_aside(text, ticked=self.ticked):
            state = "skipped"
        return Task(self.line, state, text, self.phase, path)


class _Reader:
    """Takes a plan's visible lines in order."""

    def __init__(self, optional_sections: Sequence[str]) -> None:
        self.boxes: list[_Box] = []
        self.claims: list[tuple[int, str]] = []
        self.phased = False
        self.wrapping = False  # the last box is a list item's, whose text may go on
        self._optional_sections = optional_sections
        self._sections: list[_Section] = []
        self._phase: _Section | None = None
        self._optional = False
        self._last_column = 0  # of the last box
        self._phase_item: tuple[int, str] | None = None  # a list item that names a phase: its column and title

    def read(self, number: int, line: str, underlined: int | None, in_table: bool) -> None:
        for piece in _untagged(line) if "<" in line else (line,):
            text = " ".join(piece.split())
            rest = text.lstrip(_MARKERS)
            markers = text[: len(text) - len(rest)].lstrip("> ")
            column = len(piece) - len(piece.lstrip(" \t>"))
            if not rest:
                self.wrapping = False
            elif (rest[0] == "|" or in_table) and not markers.startswith(("- [", "* [")):
                self._read_row(number, markers + rest)
            else:
                self._read_text(number, column, markers, rest, underlined)

    def _read_text(self, number: int, column: int, markers: str, rest: str, underlined: int | None) -> None:
        goes_on = self.wrapping and column > 0 and not markers
        box = _leading_box(rest, marked=bool(markers)) if "[" in rest[:20] and not goes_on else None
        first = markers.partition(" ")[0]
        level = len(first) if first and not first.strip("#") else None if box else underlined
        is_item = first in ("-", "*", "+", "•") or (first[-1:] in (".", ")") and first[:-1].isdigit())
        whole = (markers + rest).lstrip("#").strip()
        if self._phase_item and column <= self._phase_item[0] and (is_item or box):
            self._phase_item = None

        title = box[1] if box else whole
        if level:
            self._enter(number, level, title)
        elif not (box or is_item or column) and _is_label(whole, wrapping=self.wrapping):
            self._enter(number, _LABEL_LEVEL, title)
        elif (box or is_item) and phase_number(title):
            self._phase_item = self._phase_item or (column, _clean(title))
        elif box and column > self._last_column and self.boxes and not self._phase_item:
            self._adopt_parent(title)
        if box:
            self._last_column = column
            self._add_box(number, markers, *box, names_phase=bool(level))
            self.wrapping = bool(markers) and not level
        elif self.wrapping and not is_item:
            self.boxes[-1].words.append(whole)
        else:
            self.wrapping = False
        if not box:
            self._read_statement(number, whole, is_heading=bool(level))

    def _adopt_parent(self, text: str) -> None:
        """Where no heading names a phase, "2. Parser" is one once "2.1 Tokens" stands under it, as in Kiro."""
        parent = self.boxes[-1].words[0]
        number = text.lstrip("\\* ").partition(".")[0]
        if (
            number.isdigit()
            and parent.startswith((f"{number}. ", f"{number}.0 "))
            and not (self._phase and self._phase.rank)
        ):
            self._phase_item = (self._last_column, _clean(parent))
            self.boxes[-1] = self.boxes[-1]._replace(phase=_clean(parent))

    def _add_box(self, number: int, markers: str, mark: str, text: str, *, names_phase: bool = False) -> None:
        # Kiro puts a star after the box of an optional task. Glued to a word, a star starts emphasis.
        starred = text.partition(" ")[0] in ("*", "\\*") or (text[:1] == "*" and text[1:2].isdigit())
        text = (text.lstrip("\\")[1:] if starred else text).strip()
        if markers.endswith("~"):
            text = markers[len(markers.rstrip("~")) :] + text
        ticked = mark in ("x", "X")
        phase = self._current_phase()
        self.boxes.append(_Box(number, ticked, [text], phase, starred or self._optional))
        if ticked and phase_number(text) and (names_phase or phase == _clean(text) or says_complete(text)):
            self.claims.append((number, _clean(text)))

    def _read_row(self, number: int, row: str) -> None:
        self.wrapping = False
        cells = [cell.strip() for cell in row.split("|")]
        boxes = {}
        for position, cell in enumerate(cells):
            rest = cell.lstrip(_MARKERS)
            if (mark := _CELL_BOXES.get(cell.rstrip("\ufe0f"))) is not None:
                boxes[position] = (mark, "")
            elif rest[:1] in ("[", "\\") and (box := _leading_box(rest, marked=rest != cell or rest[-1] == "]")):
                boxes[position] = box
        # The row's words stand for a box that has none. A row of many boxes must not multiply a long text.
        others = " | ".join(cell for position, cell in enumerate(cells) if cell and position not in boxes)
        for mark, text in boxes.values():
            self._add_box(number, "", mark, text or (others if len(boxes) <= 20 else ""))

    def _read_statement(self, number: int, text: str, *, is_heading: bool) -> None:
        key, _, value = text.lower().partition(":")
        key = key.strip("-*_+` ")
        if key == "delivery" and value.strip("*_`\"'. ").partition(" ")[0].rstrip("*_`.,") == "phased":
            self.phased = True
        elif key == "status" and self._phase and self._phase.rank and says_complete(value):
            if self._sections[-1] == self._phase or self._sections[-1].level == _LABEL_LEVEL:
                self.claims.append((number, self._phase.title))
        elif (is_heading or len(text) < _LONGEST_MARK) and phase_number(text) and says_complete(text):
            self.claims.append((number, _clean(text)))

    def _enter(self, number: int, level: int, title: str) -> None:
        title = _clean(title)
        # The file's title heads everything, but what it says of itself ends at the first section.
        self._sections = [
            section if section.level > 1 else section._replace(optional=False)
            for section in self._sections
            if section.level < level
        ]
        rank = 2 if phase_number(title) else 1 if 1 < level < _LABEL_LEVEL and is_numbered(title) else 0
        self._sections.append(_Section(level, title, rank, is_optional_section(title, self._optional_sections)))
        self._optional = any(section.optional for section in self._sections)
        below_title = [s for s in self._sections if s.rank or 1 < s.level < _LABEL_LEVEL]
        # Of phases and numbered parts the outermost counts; of plain headings, the nearest.
        self._phase = max(
            below_title, key=lambda s: (s.rank, s.level > 1, -s.level if s.rank else s.level), default=None
        )
        self._phase_item, self.wrapping = None, False
        if rank == 1 and says_complete(title):
            self.claims.append((number, title))

    def _current_phase(self) -> str | None:
        if self._phase_item and not (self._phase and self._phase.rank == 2 and self._phase.level > 1):
            return self._phase_item[1]
        return self._phase.title if self._phase else None


def _leading_box(text: str, *, marked: bool) -> tuple[str, str] | None:
    """The mark in the box that the text starts with, and what follows. `marked`: a bullet or the like precedes it."""
    if text[0] not in "[\\" and (label := compiled(_LABEL_BEFORE_BOX).match(text)):
        text = text[label.end() :]
    found = _BOX.match(text)
    if not found:
        return None
    mark, rest = found[1], text[found.end() :]
    word = rest.partition(" ")[0]
    is_link = (word[:1] == "(" and ")" in word) or (word[:1] == "[" and word != word.upper())
    if is_link and (mark or "." in word or "/" in word):
        return None
    # With no bullet, only a plain box is told from the brackets of prose and code.
    return (mark, rest) if marked or (found[0] in ("[ ]", "[x]", "[X]") and word[:1] != ":") else None


def _untagged(line: str) -> list[str]:
    """The items on a line of HTML or XML, each as a list item."""
    if not line.lstrip(_MARKERS).startswith(("<", "|")):
        return [line]
    line = compiled(r"(?i)<input\b([^<>]*)>").sub(
        lambda tag: "" if "checkbox" not in tag[1] else "[x] " if "checked" in tag[1] else "[ ] ", line
    )
    if line.lstrip(_MARKERS).startswith("|"):
        return [compiled(r"(?i)<br ?/?>(?= ?(?:[-*] ?)?\[)").sub("|", line)]
    line = compiled(r"(?i)<(?:s|del|strike)>|</(?:s|del|strike)>").sub("~~", line)
    line = compiled(r"(?i)<code>[^<]*</code>").sub("`code`", line)
    line = compiled(r"(?i)<h([1-6])\b[^<>]*>").sub(lambda tag: f"\n{'#' * int(tag[1])} ", line)
    line = compiled(r"<[A-Za-z][^<>]*>(?= ?(?:[-*] ?)?\[)").sub("\n- ", line)
    return [*compiled(r"</?[A-Za-z][^<>]*>").sub("", line).split("\n")]


def _is_bare_box(line: str) -> bool:
    return line.lstrip(" \t>").startswith("[")


def _is_label(text: str, *, wrapping: bool) -> bool:
    is_bold = text.startswith("**") and text.rstrip(":").endswith("**")
    return len(text) < 120 and (is_bold or (text.endswith((":", "：")) and not wrapping))


def _clean(title: str) -> str:
    return title.replace("**", "").strip("#:_-*+ ")
