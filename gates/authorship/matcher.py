"""Finding the marks. Evidence names the mark and never quotes the message, which may hold anything."""

from collections.abc import Iterable, Mapping
from functools import cache

from gates.authorship import marks
from gates.patterns import compiled

Mark = tuple[str, str]  # the agent, and the evidence

_GITHUB = "@users.noreply.github.com"
_AGENT_BY_ADDRESS = {address: agent for agent, addresses in marks.ADDRESSES.items() for address in addresses.split()}
_QUOTES = (">", "`", '"', "'", "“", "#", "|")
_UNSET = ("", "0", "false", "no")


class Authorship:
    """The built-in marks and a policy's own: addresses, and trailers as "Key" or "Key: value"."""

    def __init__(self, addresses: Iterable[str] = (), trailers: Iterable[str] = ()) -> None:
        self._addresses = dict.fromkeys(map(str.lower, addresses), "custom") | _AGENT_BY_ADDRESS
        self._trailers = [
            (key.strip(), value.strip()) for key, _, value in (t.lower().partition(":") for t in trailers)
        ]
        self._keys = {*marks.CREDIT_TRAILERS, *marks.DISCLOSURE_TRAILERS, *marks.TOOL_TRAILERS, *dict(self._trailers)}

        self._identity_mark = cache(self._mark_in_identity)  # a history has few authors

    def mark(self, author: str, committer: str, message: str) -> Mark | None:
        return (
            self._identity_mark("author", author.lower())
            or self._identity_mark("committer", committer.lower())
            or self._message_mark(message.lower())
        )

    def _mark_in_identity(self, role: str, identity: str) -> Mark | None:
        name, _, rest = identity.rpartition("<")
        address = rest.partition(">")[0].strip()
        if address not in marks.REVIEWER_ADDRESSES:
            account = address.removesuffix(_GITHUB).rpartition("+")[2] + "@gh" if address.endswith(_GITHUB) else ""
            if agent := self._addresses.get(address) or self._addresses.get(account):
                return agent, f"{role} <{address}>"
        for suffix, agent in marks.NAME_SUFFIXES.items():
            if name.rstrip().endswith(suffix):
                return agent, f"{role} name ends in {suffix}"
        return None

    def _message_mark(self, message: str) -> Mark | None:
        # Every line counts, not only git's trailer block: squashes bury marks, and some follow a literal "\n".
        lines = message.replace("\\n", "\n").splitlines()
        for line in _outside_fences(lines) if "```" in message else lines:
            if ":" in line or " with " in line or " by " in line:
                mark = self._line_mark(line.strip())
                if mark and marks.DISCLAIMERS.get(mark[0], "\0") not in message:
                    return mark
        return None

    def _line_mark(self, line: str) -> Mark | None:
        if line.startswith(_QUOTES):
            return None
        line = line.lstrip("-* ")
        if not line[:1].isalnum():  # an emoji
            line = line[next((at for at, letter in enumerate(line) if letter.isalnum()), 0) :]
        key, colon, value = line.partition(":")
        if colon and (key := key.rstrip()) in self._keys:
            return self._trailer_mark(key, value.strip())
        if line.startswith(marks.FOOTERS):
            agent = _footer_agent(line.split(" ", 2)[2])
            return (agent, f"footer naming {agent}") if agent else None
        if "https://" in line:
            for link, agent in marks.SESSION_LINKS.items():
                if (session := line.partition(link)[2]) and " " not in session:
                    return agent, f"link to {link}…"
        return None

    def _trailer_mark(self, key: str, value: str) -> Mark | None:
        role = f"{key.capitalize()} trailer"
        if any(key == own_key and own_value in value for own_key, own_value in self._trailers):
            return "custom", role
        if key in marks.TOOL_TRAILERS:
            agent = marks.TOOL_TRAILERS[key]
            return ((agent == "generic" and named_agent(value)) or agent, role) if value else None
        if mark := self._identity_mark(role, value):
            return mark
        if key in marks.DISCLOSURE_TRAILERS and (named := named_agent(value.partition("<")[0], alone="@" not in value)):
            return named, f"{role} naming {'a model' if named == 'generic' else named}"
        return None


def _outside_fences(lines: list[str]) -> list[str]:
    fences = [number for number, line in enumerate(lines) if line.lstrip().startswith("```")]
    quoted = {number for start, end in zip(fences[::2], fences[1::2], strict=False) for number in range(start, end)}
    return [line for number, line in enumerate(lines) if number not in quoted]


def _footer_agent(credit: str) -> str | None:
    """A footer is a name and at most a link. Wrapped prose that happens to open the same way runs on."""
    name = compiled(r"[\](<,]| - | https?:").split(credit.removeprefix("["), maxsplit=1)[0]
    return named_agent(name) if len(name.split()) <= 3 else None


def named_agent(value: str, alone: bool = True) -> str | None:
    """The agent or model that some lower-case text names. `alone` is false beside an unknown address."""
    phrase = " {} ".format(" ".join(compiled(r"[^\W\d_]+").findall(value)))
    return (
        _first_name(phrase, marks.PRODUCT_NAMES)
        or _leading_name(value, alone)
        or _first_name(phrase, marks.MODEL_NAMES)
    )


def _first_name(phrase: str, names: Mapping[str, str]) -> str | None:
    return next((agent for name, agent in names.items() if f" {name} " in phrase), None)


def _leading_name(value: str, alone: bool) -> str | None:
    words = [word for word in compiled(r"[^\W\d_]+|[^\s_-]").findall(value) if word not in marks.VENDOR_WORDS]
    if not words or words[0] not in marks.AMBIGUOUS_NAMES:
        return None
    if len(words) > 1:
        after = words[1]
        version = len(words) > 2 and len(after) == 1 and words[2].isdigit()
        alone = not after.isalpha() or version or after in marks.PRODUCT_WORDS or after in marks.AMBIGUOUS_NAMES
    return marks.AMBIGUOUS_NAMES[words[0]] if alone else None


def shell_mark(environment: Mapping[str, str]) -> Mark | None:
    """The agent whose shell this is."""
    for variable, needed, agent in marks.VARIABLES:
        value = environment.get(variable, "").lower()
        if value not in _UNSET and needed in value:
            return agent, f"environment variable {variable}"
    if (value := environment.get("AI_AGENT", "").lower()) not in _UNSET:
        return named_agent(value) or "generic", "environment variable AI_AGENT"
    if (value := environment.get("AGENT", "").lower()) in marks.ADDRESSES:
        return value, "environment variable AGENT"
    return None


def assisted_by(agent: str) -> str:
    """The trailer that records a shell's mark, so that CI sees what the hook saw."""
    return f"Assisted-by: {'AI agent' if agent == 'generic' else agent}"
