"""Pairs code fences as their author meant them.

A renderer takes each fence as it comes, so one that was never closed, or one nested in another of the same length,
turns the rest of the file inside out and hides real tasks.
"""

from gates.patterns import compiled
from gates.tuples import NamedTuple

# The info string of a backtick fence holds no backtick: that would be inline code.
_FENCE = compiled(r"[\s>*+\d.)-]*(?:(`{3,})([^`]*)|(~{3,})(.*))")


class Fence(NamedTuple):
    row: int
    run: str
    language: str


class Pairing(NamedTuple):
    blocks: dict[int, int]  # for each block that is surely closed, the rows of its two fences
    misleading: list[int]  # stray and nested fences, which a renderer must not see


def pair_fences(lines: list[str]) -> Pairing:
    fences = [
        Fence(index, found[1] or found[3], (found[2] or found[4] or "").strip().lower())
        for index, line in enumerate(lines)
        if ("```" in line or "~~~" in line) and (found := _FENCE.fullmatch(line))
    ]
    closers = _closers(fences)
    blocks: list[tuple[int, int]] = []
    misleading: list[Fence] = []
    position = 0
    while position < len(fences):
        closer = closers[position]
        if closer is not None:
            blocks.append((position, closer))
            misleading += fences[position + 1 : closer]
            position = closer + 1
            continue
        misleading.append(fences[position])
        # A bare fence that is left over may be the true end of the last block, whose pairing is then one out, and so
        # on back to the last fence that names a language. Only a Markdown sample is expected to hold boxes.
        in_doubt = not fences[position].language
        while in_doubt and blocks and fences[blocks[-1][0]].language not in ("md", "markdown"):
            opener, closer = blocks.pop()
            misleading += (fences[opener], fences[closer])
            in_doubt = not fences[opener].language
        position += 1
    rows = {fences[opener].row: fences[closer].row for opener, closer in blocks}
    return Pairing(rows, [fence.row for fence in misleading])


def _closers(fences: list[Fence]) -> list[int | None]:
    """For each fence, the position of the one that would close it, with nested blocks stepped over."""
    closers: list[int | None] = [None] * len(fences)
    # For each character, the later fences that are no shorter than any before them, nearest last.
    waiting: dict[str, list[int]] = {"`": [], "~": []}
    for position in reversed(range(len(fences))):
        fence = fences[position]
        later = waiting[fence.run[0]]
        while later and len(fences[later[-1]].run) < len(fence.run):
            later.pop()
        if later:
            # A fence that names a language cannot close a block, so it takes its closer out of reach for good.
            closers[position] = later.pop() if fence.language else later[-1]
        if not fence.language:
            later.append(position)
    return closers
