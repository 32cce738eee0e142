"""A plan's block structure: what is only a sample or a comment, and what a single line cannot tell about itself."""

from typing import Any

from gates.patterns import compiled
from gates.tuples import NamedTuple

# A plan with none of these has no structure that its lines do not show, which saves a hook the Markdown parser.
_NEEDS_PARSER = ("```", "~~~", "<!--", "---", "===", "-|", "- |", ":|")
_LONE_TAGS = r"([\s>]*)(?:</?[A-Za-z][^<>]*>\s*)+"


class Blocks(NamedTuple):
    lines: list[str]  # as written, less closed fences and comments
    underlined: dict[int, int]  # the level of each setext heading, by index
    table_rows: set[int]
    in_code_span: set[int]  # lines that start inside inline code


def read_blocks(lines: list[str], front_matter: int) -> Blocks:
    """`front_matter` is how many leading lines are not Markdown."""
    text = "\n".join(lines)
    blocks = Blocks(lines, {}, set(), set())
    if not any(sign in text for sign in _NEEDS_PARSER) and not any(line.count("`") % 2 for line in lines):
        return blocks

    import pyromark

    from gates.plans.fences import pair_fences

    closers, misleading = pair_fences(lines)
    source = _mended(lines, [*range(front_matter), *misleading])
    data = source.encode()
    rows = _Rows(data)
    comments: list[tuple[int, int]] = []
    samples: list[range] = []
    event: Any
    for event, span in pyromark.events_with_range(source, options=pyromark.Options.ENABLE_TABLES):
        if type(event) is str or "Text" in event or "End" in event:
            continue
        start, end = span["start"], span["end"]
        kind = event.get("Start") or next(iter(event))
        name = kind if type(kind) is str else next(iter(kind))
        if name in ("CodeBlock", "HtmlBlock", "InlineHtml"):
            # A sample is hidden only if the parser and the pairing agree on it. Indentation alone hides nothing.
            first, last = rows.at(start), rows.at(end - 1)
            fenced = [
                range(row, closer + 1) for row in range(first, last) if row < (closer := closers.get(row, 0)) <= last
            ]
            samples += fenced
            comments += _comments(data, start, end) if not fenced or name != "CodeBlock" else ()
        elif name == "Code" and (breaks := data.count(b"\n", start, end)):
            blocks.in_code_span.update(range(rows.at(start) + 1, rows.at(start) + 1 + breaks))
        elif name in ("TableHead", "TableRow"):
            blocks.table_rows.add(rows.at(start))
        elif name == "Heading" and data.count(b"\n", start, end - 1) == 1:
            blocks.underlined[rows.at(start)] = int(kind["Heading"]["level"][1])
    visible = _without(text.encode(), comments).decode().split("\n")
    for sample in samples:
        visible[sample.start : sample.stop] = [""] * len(sample)
    return blocks._replace(lines=visible)


def _mended(lines: list[str], unwanted: list[int]) -> str:
    """The text for the parser, byte for byte as long, with blanks for what would throw it off.

    That includes wrapper tags, since it would take everything inside them for raw HTML.
    """
    mended = lines.copy()
    for index, line in enumerate(lines):
        if "<" in line and (tags := compiled(_LONE_TAGS).fullmatch(line)):
            mended[index] = tags[1] + " " * len(line[tags.end(1) :].encode())
    for index in unwanted:
        # A fence that ends a comment's line must leave that end in place.
        mended[index] = compiled(r"(-->)|[^>]").sub(
            lambda found: found[1] or " " * len(found[0].encode()), lines[index]
        )
    return "\n".join(mended)


def _comments(data: bytes, start: int, end: int) -> list[tuple[int, int]]:
    """Closed comments only: one left open hides nothing."""
    comments = []
    while (start := data.find(b"<!--", start, end)) >= 0 and (close := data.find(b"-->", start + 2, end)) >= 0:
        comments.append((start, close + 3))
        start = close + 3
    return comments


def _without(data: bytes, spans: list[tuple[int, int]]) -> bytes:
    kept: list[bytes] = []
    position = 0
    for start, end in spans:
        kept += (data[position:start], b"\n" * data.count(b"\n", start, end))
        position = end
    return b"".join(kept) + data[position:]


class _Rows:
    """Line indexes of byte offsets that are asked for in rising order."""

    def __init__(self, data: bytes) -> None:
        self._data, self._offset, self._row = data, 0, 0

    def at(self, offset: int) -> int:
        self._row += self._data.count(b"\n", self._offset, offset)
        self._offset = offset
        return self._row
