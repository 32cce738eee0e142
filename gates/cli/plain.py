"""Reads a plain command line without argparse, which takes a tenth of a hook's time to import and set up.

It records the same `configure` calls, so each option is still defined once. All that is not plain, every mistake
included, is left to argparse.
"""

from types import SimpleNamespace
from typing import Any


class PlainParser:
    def __init__(self) -> None:
        self._options: dict[str, dict[str, Any]] = {}
        self._positionals: dict[str, dict[str, Any]] = {}
        self._exclusive: set[str] = set()

    def add_argument(self, name: str, **settings: Any) -> None:
        (self._options if name.startswith("-") else self._positionals)[name] = settings

    def add_mutually_exclusive_group(self) -> SimpleNamespace:
        def add_argument(name: str, **settings: Any) -> None:
            self._exclusive.add(name)
            self.add_argument(name, **settings)

        return SimpleNamespace(add_argument=add_argument)

    def parse(self, words: list[str]) -> SimpleNamespace | None:
        """Plain is: a flag or none, the positional words, then whole options that take one value or none."""
        given: dict[str, Any] = {}
        if words and self._options.get(words[0], {}).get("action") == "store_true":
            given[words[0]], words = True, words[1:]
        count = next((at for at, word in enumerate(words) if word.startswith("-")), len(words))
        values, rest = words[:count], iter(words[count:])
        for name, settings in self._positionals.items():
            if values:
                many = settings.get("nargs") in ("*", "...")
                given[name], values = (values, []) if many else (values[0], values[1:])
            elif "nargs" not in settings:
                return None
            if settings.get("nargs") == "..." and count < len(words):
                return None
        for word in rest:
            option = self._options.get(word)
            if option is None or word in given:
                return None
            if option.get("action") == "store_true":
                given[word] = True
            elif option.keys() & {"action", "nargs", "type"} or (value := next(rest, "-")).startswith("-"):
                return None
            else:
                given[word] = value
        every = self._positionals | self._options
        mistaken = any(value not in every[name].get("choices", [value]) for name, value in given.items())
        if values or mistaken or len(self._exclusive & given.keys()) > 1:
            return None
        parsed = {name: given.get(name, _default(settings)) for name, settings in every.items()}
        return SimpleNamespace(**{name.lstrip("-").replace("-", "_"): value for name, value in parsed.items()})


def _default(settings: dict[str, Any]) -> object:
    if settings.get("nargs") in ("*", "..."):
        return []
    return settings.get("default", False if settings.get("action") == "store_true" else None)
