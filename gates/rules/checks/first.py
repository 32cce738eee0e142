"""Checks shared by the rules."""

from collections.abc import Iterator

from gates.rules.source import Source, Spot


def data(source: Source, spot: Spot) -> Iterator[Spot]:
    if b"EXAMPLE" not in spot.value:
        yield spot


def password(source: Source, spot: Spot) -> Iterator[Spot]:
    yield spot._replace(ceiling="warning" if source.illustrative else "error")


def code(source: Source, spot: Spot) -> Iterator[Spot]:
    if source.syntax.in_code(spot.start):
        end = source.syntax.closing(spot.end - 1) if spot.value.endswith(b"(") else spot.end
        value = b"".join(source.data[spot.start : end].split())
        yield spot._replace(value=value, ceiling="warning" if source.illustrative else "error", about_data=True)
