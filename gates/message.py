"""Commit messages: git's trailer block, read and written by git's default rules.

`git interpret-trailers` is not used because the user's configuration changes its answers, and CI must read what
the hook wrote.
"""

from collections.abc import Iterable

TRAILER_KEY = "Compliance-Check"
TRAILER = f"{TRAILER_KEY}: passed"
OVERRIDE_KEY = "Gates-Override"
ALLOW_KEY = "Gates-Allow"

SCISSORS = "------------------------ >8 ------------------------"
_GITS_OWN = ("Signed-off-by: ", "(cherry picked from commit ")


def trailer_values(message: str, key: str) -> list[str]:
    """The values that `git log --format='%(trailers:key=KEY)'` would find."""
    key = key.lower()
    if key not in message.lower():
        return []
    lines = message.split("\n")
    start, end = _last_paragraph(lines, "#")
    block = lines[start:end]
    if not _is_trailer_block(block, "#"):
        return []
    values: list[str] = []
    continues = False
    for line in block:
        if not line[0].isspace():
            continues = _key(line) == key
            values += [line.partition(":")[2].strip()] * continues
        elif continues:
            values[-1] = f"{values[-1]} {line.strip()}".strip()
    return values


def claims_compliance(message: str) -> bool:
    return set(trailer_values(message, TRAILER_KEY)) == {"passed"}


def restamped(message: str, trailers: Iterable[str], comment: str = "#") -> str:
    """The message with every `Compliance-Check` line taken out, and `trailers` put where git will parse them."""
    lines = message.split("\n")
    subject = next((at for at, line in enumerate(lines) if line.strip() and not line.startswith(comment)), -1)
    cut = _scissors(lines, comment)
    lines = [line for at, line in enumerate(lines) if not (subject < at < cut and _key(line) == TRAILER_KEY.lower())]
    added = list(trailers)
    start, end = _last_paragraph(lines, comment)
    block = lines[start:end]
    has_url = any(_key(line) and line.partition(":")[2].startswith("//") for line in block)
    # A bare URL is a trailer to git 2.39 and prose to later versions, so a block with one is not built upon.
    if added and (has_url or not _is_trailer_block(block, comment)):
        added.insert(0, "")
    if end == 0:  # a subject that opens with the comment character, as `-m "#12 fix"` does
        end = max((at + 1 for at, line in enumerate(lines) if line.strip()), default=0)
    rest = lines[end:]
    return "\n".join([*lines[:end], *added, *(rest if any(rest) else [""])])


def _key(line: str) -> str | None:
    key, colon, _ = line.partition(":")
    key = key.rstrip(" \t")
    return key.lower() if colon and key.isascii() and key.replace("-", "a").isalnum() else None


def _scissors(lines: list[str], comment: str) -> int:
    return next((at for at, line in enumerate(lines) if line.rstrip("\r") == f"{comment} {SCISSORS}"), len(lines))


def _last_paragraph(lines: list[str], comment: str) -> tuple[int, int]:
    """Its span, short of trailing comments. It is empty when it is the subject's, which never holds trailers."""
    end = _scissors(lines, comment)
    while end and (not lines[end - 1].strip() or lines[end - 1].startswith(comment)):
        end -= 1
    start = end
    while start and lines[start - 1].strip():
        start -= 1
    has_subject = any(line.strip() and not line.startswith(comment) for line in lines[:start])
    # Where the subject itself opens with the comment character, git's parser still takes it for the subject.
    return (start if has_subject or (start and lines[0].strip()) else end), end


def _is_trailer_block(block: list[str], comment: str) -> bool:
    trailers = prose = 0
    continues = False
    for line in block:
        if line.startswith(comment):
            continues = False
        elif line.startswith(_GITS_OWN) or _key(line):
            trailers, continues = trailers + 1, True
        elif not (continues and line[0].isspace()):
            prose, continues = prose + 1, False
    tolerates_prose = any(line.startswith(_GITS_OWN) for line in block) and trailers * 3 >= prose
    return trailers > 0 and (not prose or tolerates_prose)
