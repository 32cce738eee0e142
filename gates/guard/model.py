"""The values between a client's adapter and the decisions: a `Call` goes in and an `Answer` comes out."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

from gates.tuples import NamedTuple

# "compact" comes only from a client that cannot be given context right then.
Event = Literal["before", "after", "start", "prompt", "compact", "stop", "other"]


class Access(NamedTuple):
    """One thing that a call does to one path."""

    # "clear" deletes a whole tree, and "disable" takes away the right to execute.
    kind: Literal["read", "write", "delete", "clear", "disable"]
    path: str  # absolute, unless it starts with something unknown
    # For a write, the new content given the old. It is None, or returns None, where that cannot be told.
    content: Callable[[str], str | None] | None = None
    added: str = ""  # the new text that the call spells out
    source: str | None = None  # the file that is copied or moved here
    is_pattern: bool = False  # the shell would expand wildcards in the path


class Call(NamedTuple):
    client: str
    event: Event
    folder: str
    conversation: str = ""
    project: str = ""  # the folder that the client was started in
    tool: str = ""
    arguments: Mapping[str, Any] = {}
    output: object = None  # what the tool returned


class Denial(NamedTuple):
    rule: str
    reason: str
    remedy: str
    details: tuple[str, ...] = ()


class Answer(NamedTuple):
    """There is no way to say "allow": that would skip the user's own permission prompt."""

    denial: str = ""
    context: str = ""  # for the agent
    notice: str = ""  # for the user
    arguments: Mapping[str, Any] | None = None  # to use in place of the call's
    output: object = None  # to show in place of the tool's


def as_bytes(text: str) -> bytes:
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError:  # half a surrogate pair, which JSON allows
        return text.encode(errors="replace")
