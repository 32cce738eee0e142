"""What a value looks like: drawn at random, made of words, or standing in for something else."""

from functools import lru_cache
from itertools import pairwise

from gates.rules.source import regex


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# For each letter, those that commonly follow it in English words and identifiers. A third of random pairs qualify.
_FOLLOWERS = (
    "abcdgiklmnprstuvxy baeiloruy caehiklortu daeiorsuy eacdeflmnpqrstvwxy faefilortu gaehilnoru haeiortu "
    "iacdefglmnoprstvz jaeosu kaeis ladeilostuy mabeimopuy nacdefgiknostuvy oabcdfgklmnoprstuvw paehiloprstu qu "
    "racdegikmnorstuvy sacehikopqstuwy taehiloprstuy uabcdegilmnprst vaeio waehino xeipt ynops zaeo"
)
_COMMON_PAIRS = frozenset((group[0], follower) for group in _FOLLOWERS.split() for follower in group[1:])

_FILLER = (
    r"(?i)example|placeholder|redacted|change[_-]?(?:me|this|it)|replace[_-]?(?:me|this|with)|x{5}|\*{3}|\.\.\.|…|•"
    r"|(?<![a-z0-9])(?:your(?:[_ -]|api|pass|secret|token|key)|x{3,}(?![a-z0-9]))"
)
_FILLER_WORDS = word_set(
    "your here todo tbd fixme dummy fake sample mock insert enter replace foo foobar unused invalid masked hidden "
    "removed filtered omitted some not notset"
)


def words(text: bytes) -> list[str]:
    """`dbPassword2` and `DB_PASSWORD_2` are both db, password, 2."""
    found = regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[\x80-\xff]+").findall(text)
    return [word.decode(errors="replace").lower() for word in found]


def is_random(value: bytes) -> bool:
    """Letters follow each other as they do in no word. Short values can never be told for sure."""
    return _wordiness(value) < 0.45


def is_words(value: bytes) -> bool:
    """So far from random that a real token is practically never taken for words."""
    return _wordiness(value) > 0.75 and len(regex(r"\d").findall(value)) * 10 < len(value)


@lru_cache(maxsize=1024)
def _wordiness(value: bytes) -> float:
    if regex(r"(?i)(?=.*\d)(?=.*[a-f])[0-9a-f-]{16,}").fullmatch(value[:200]):
        return 0
    # Capitals and digits all over the place.
    if regex(r"(?=.*[a-z])(?=.*[A-Z])[A-Za-z0-9]{12,}").fullmatch(value[:100]) and len(words(value[:100])) * 3 > len(
        value[:100]
    ):
        return 0
    pairs = [
        (first.lower(), second.lower()) in _COMMON_PAIRS and not (first.islower() and second.isupper())
        for first, second in pairwise(value[:100].decode("latin-1"))
        if first.isalnum() and second.isalnum() and (first.isalpha() or second.isalpha())
    ]
    return sum(pairs) / len(pairs) if len(pairs) >= 5 and value.isascii() else 0.5


def is_typed_out(value: bytes) -> bool:
    """It counts up or repeats, as in abcdef123456: a person made it up."""
    value = value[:200].lower()
    steps = bytes(second - first == 1 for first, second in pairwise(value))
    return b"\1" * 5 in steps or bool(regex(r"(.{3,8})\1\1|a1b2c3|1a2b3c|abc123|deadbeef|qwerty").search(value))


def is_placeholder(value: bytes) -> bool:
    if regex(_FILLER).search(value[:500]) or len(set(value[-12:]) - set(b"-=")) <= 1:
        return True
    # A random value can hold any short word by chance.
    return not _FILLER_WORDS.isdisjoint(words(value[:200])) and not is_random(value)
