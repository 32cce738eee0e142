"""A program's arguments, read the way getopt reads them."""

from collections.abc import Sequence


class Options:
    """`valued` names the options that take a value, as in "-m --message"; `optional`, those whose value is attached.

    With `first`, options end at the first operand, as they do for a program that runs another.
    """

    def __init__(self, words: Sequence[str], valued: str = "", optional: str = "", *, first: bool = False) -> None:
        self.given: list[tuple[str, str]] = []
        self.operands: list[str] = []
        self.separator: int | None = None  # how many operands come before `--`
        takes_value, may_take_value = valued.split(), optional.split()
        rest = iter(words)
        for word in rest:
            if word == "--":
                self.separator = len(self.operands)
                self.operands += rest
            elif word.startswith("--") or word in takes_value:
                name, equals, value = word.partition("=")
                self.given.append((name, next(rest, "") if name in takes_value and not equals else value))
            elif word.startswith("-") and word != "-":
                for index, letter in enumerate(word[1:], 2):
                    name = "-" + letter
                    if name in takes_value or name in may_take_value:
                        self.given.append((name, word[index:] or (next(rest, "") if name in takes_value else "")))
                        break
                    self.given.append((name, ""))
            else:
                self.operands += [word, *rest] if first else [word]

    def has(self, names: str) -> bool:
        return bool(self.values(names))

    def values(self, names: str) -> list[str]:
        """A name may show its shortest abbreviation: "--ha|rd" is also given as `--ha` and `--har`."""
        spellings = [(name.partition("|")[0], name.replace("|", "")) for name in names.split()]
        return [
            value
            for given, value in self.given
            if any(given.startswith(shortest) and whole.startswith(given) for shortest, whole in spellings)
        ]

    def value(self, names: str) -> str | None:
        values = self.values(names)
        return values[-1] if values else None
