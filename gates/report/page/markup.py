"""HTML in which a plain string is always text: only what these functions return counts as markup."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from html import escape

from gates.text import printable
from gates.tuples import NamedTuple

_ROWS_AT_FIRST = 25
_FILTERED_FROM = 2  # rows


class Markup(str):
    pass


class Row(NamedTuple):
    cells: Sequence[str]
    keys: Mapping[str, str] = {}  # what the drop-down filters choose by


def joined(parts: Iterable[str]) -> Markup:
    return Markup("".join(part if isinstance(part, Markup) else escape(printable(part)) for part in parts))


def tag(element: str, /, *content: str, **attributes: object) -> Markup:
    """In an attribute's name, a last `_` is dropped and any other is a hyphen. One that is None is left out."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{escape(printable(str(value)))}"'
        for name, value in attributes.items()
        if value is not None
    )
    end = "" if element == "input" else f"</{element}>"
    return Markup(f"<{element}{written}>{joined(content)}{end}" + "\n" * (element == "tr"))


def prose(text: str) -> Markup:
    """With what stands in backticks set as code."""
    parts = text.split("`") if text.count("`") % 2 == 0 else [text]
    return joined(tag("code", part) if index % 2 else part for index, part in enumerate(parts))


def number(value: int | str) -> Markup:
    return tag("span", f"{value:,}" if isinstance(value, int) else value, class_="number")


def table(columns: Mapping[str, str | None], rows: Sequence[Row], searchable: str = "") -> Markup:
    """`columns` maps each heading to its width. `searchable` names what the rows are, and adds filters."""
    filtered = bool(searchable) and len(rows) >= _FILTERED_FROM
    head = tag("tr", *(tag("th", heading, class_=width, scope="col") for heading, width in columns.items()))
    body = (
        tag(
            "tr",
            *(tag("td", cell) for cell in row.cells),
            class_="beyond" if filtered and index >= _ROWS_AT_FIRST else None,
            **{f"data_{name}": value for name, value in row.keys.items()},
        )
        for index, row in enumerate(rows)
    )
    whole = tag("table", tag("thead", head), tag("tbody", *body))
    if not filtered:
        return tag("div", whole, class_="scrolls")
    search = tag(
        "input", type="search", name="text", placeholder=f"Search {searchable}", aria_label=f"Search {searchable}"
    )
    return tag(
        "div",
        tag("div", search, *(_choice(name, rows) for name in rows[0].keys), class_="filters"),
        tag("p", class_="status", role="status"),
        whole,
        tag("button", type="button", class_="show-more", hidden=""),
        class_="list",
        data_step=_ROWS_AT_FIRST,
    )


def _choice(name: str, rows: Sequence[Row]) -> Markup:
    counts = Counter(row.keys[name] for row in rows)
    options = (tag("option", f"{value} ({count:,})", value=value) for value, count in sorted(counts.items()))
    return tag("select", tag("option", f"Any {name}", value=""), *options, name=name, aria_label=name.capitalize())
