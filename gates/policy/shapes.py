"""The building blocks of the schema. Each reads a YAML node into plain data, and describes itself as JSON Schema.

They work on nodes, not loaded values, for the line numbers, and so that YAML's `off` stays the word "off".
"""

import difflib
import unicodedata
from collections.abc import Callable, Collection, Mapping
from typing import Any, Protocol

from yaml import MappingNode, Node, ScalarNode, SequenceNode


class Invalid(ValueError):
    def __init__(self, node: Node, problem: str) -> None:
        self.line = node.start_mark.line + 1
        self.problem = problem


class Shape(Protocol):
    def read(self, node: Node, name: str) -> Any: ...

    def json_schema(self) -> dict[str, Any]: ...


def nearest(word: str, choices: Collection[str]) -> str:
    by_lower_case = {choice.lower(): choice for choice in choices}
    return by_lower_case[difflib.get_close_matches(word.lower()[:100], by_lower_case, n=1, cutoff=0)[0]]


def is_null(node: Node) -> bool:
    return bool(node.tag == "tag:yaml.org,2002:null")


def _scalar(node: Node, name: str, expected: str) -> str:
    if not isinstance(node, ScalarNode) or is_null(node) or not node.value.strip():
        raise Invalid(node, f"{name} must be {expected}")
    if not node.tag.startswith("tag:yaml.org,2002:") or "python" in node.tag:
        raise Invalid(node, f"{name} is read as a YAML tag; put a value that opens with ! in quotes")
    # JSON spells an emoji as two escapes, which the YAML scanner leaves apart.
    return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _entries(node: Node, name: str) -> dict[str, tuple[Node, Node]]:
    if not isinstance(node, MappingNode):
        raise Invalid(node, f"{name or 'the file'} must be a mapping of `key: value` lines")
    entries: dict[str, tuple[Node, Node]] = {}
    for key, value in node.value:
        word = unicodedata.normalize("NFKC", _scalar(key, f"a key of {name or 'the file'}", "a word"))
        if word in entries:
            raise Invalid(key, f"the key {word!r} is given twice")
        entries[word] = (key, value)
    return entries


class Text:
    """`problem` says what is wrong with a value, if anything is."""

    def __init__(self, problem: Callable[[str], str | None] = lambda _: None) -> None:
        self.problem = problem

    def read(self, node: Node, name: str) -> Any:
        value = _scalar(node, name, "some text")
        if problem := self.problem(value):
            raise Invalid(node, f"{name}: {problem}")
        return value

    def json_schema(self) -> dict[str, Any]:
        return {"type": ["string", "number"], "minLength": 1}


class RuleId(Text):
    """Kept with its line: the id may be defined in a rule file that has not been read yet."""

    def read(self, node: Node, name: str) -> Any:
        return super().read(node, name), node.start_mark.line + 1


class Choice:
    def __init__(self, *choices: str) -> None:
        self.choices = choices

    def read(self, node: Node, name: str) -> str:
        expected = "one of " + ", ".join(self.choices)
        value = _scalar(node, name, expected)
        if value.lower() not in self.choices:
            raise Invalid(node, f"{name} must be {expected}; did you mean {nearest(value, self.choices)!r}?")
        return value.lower()

    def json_schema(self) -> dict[str, Any]:
        # An editor that follows YAML 1.1 reads a bare `off` as false.
        return {"enum": [*self.choices, *[False] * ("off" in self.choices)]}


class Flag:
    def read(self, node: Node, name: str) -> bool:
        value = _scalar(node, name, "true or false").lower()
        if value not in ("true", "yes", "on", "false", "no", "off"):
            raise Invalid(node, f"{name} must be true or false")
        return value in ("true", "yes", "on")

    def json_schema(self) -> dict[str, Any]:
        return {"type": "boolean"}


class Whole:
    def __init__(self, least: int, most: int, expected: str) -> None:
        self.least, self.most, self.expected = least, most, expected

    def read(self, node: Node, name: str) -> int:
        value = _scalar(node, name, self.expected)
        if not (value.isdecimal() and len(value) < 10 and self.least <= int(value) <= self.most):
            raise Invalid(node, f"{name} must be {self.expected}")
        return int(value)

    def json_schema(self) -> dict[str, Any]:
        return {"type": "integer", "minimum": self.least, "maximum": self.most}


class ListOf:
    def __init__(self, item: Shape) -> None:
        self.item = item

    def read(self, node: Node, name: str) -> tuple[Any, ...]:
        if not isinstance(node, SequenceNode):
            raise Invalid(node, f"{name} must be a list, such as [one, two]")
        return tuple(self.item.read(item, name) for item in node.value)

    def json_schema(self) -> dict[str, Any]:
        return {"type": "array", "items": self.item.json_schema()}


class OneOrMore(ListOf):
    def read(self, node: Node, name: str) -> tuple[Any, ...]:
        return super().read(node, name) if isinstance(node, SequenceNode) else (self.item.read(node, name),)

    def json_schema(self) -> dict[str, Any]:
        return {"anyOf": [self.item.json_schema(), super().json_schema()]}


class MapOf:
    def __init__(self, key: Shape, value: Shape) -> None:
        self.key, self.value = key, value

    def read(self, node: Node, name: str) -> dict[Any, Any]:
        entries = _entries(node, name).items()
        return {self.key.read(key, name): self.value.read(value, f"{name}.{word}") for word, (key, value) in entries}

    def json_schema(self) -> dict[str, Any]:
        return {"type": "object", "additionalProperties": self.value.json_schema()}


class Section:
    """Named keys, each with a shape and a description. A key with no value counts as absent."""

    def __init__(self, keys: Mapping[str, tuple[Shape, str]], required: Collection[str] = ()) -> None:
        self.keys = keys
        self.required = required

    def read(self, node: Node, name: str) -> dict[str, Any]:
        prefix = f"{name}." if name else ""
        values = {}
        for word, (key, value) in _entries(node, name).items():
            if word not in self.keys:
                raise Invalid(
                    key, f"unknown key {prefix + word[:60]!r}; did you mean {prefix + self._nearest(word)!r}?"
                )
            if not is_null(value) and value.value != "":
                values[word] = self.keys[word][0].read(value, prefix + word)
        for word in self.required:
            if word not in values:
                raise Invalid(node, f"an entry of {name} needs the key {word!r}")
        return values

    def json_schema(self) -> dict[str, Any]:
        properties = {}
        for word, (shape, description) in self.keys.items():
            schema = (
                shape.json_schema() if word in self.required else {"anyOf": [shape.json_schema(), {"type": "null"}]}
            )
            properties[word] = {"description": description, **schema}
        required = {"required": list(self.required)} if self.required else {}
        return {"type": "object", "properties": properties, **required, "additionalProperties": False}

    def _nearest(self, word: str) -> str:
        """Also a key one level down, since lost indentation is the commonest slip."""
        for section, (shape, _) in self.keys.items():
            if isinstance(shape, Section) and word in shape.keys:
                return f"{section}.{word}"
        return nearest(word, self.keys)
