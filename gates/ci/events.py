"""What happened, in terms that every CI system shares. Names are anyone's text, and are never given to git."""

from gates.errors import CannotCheck
from gates.tuples import NamedTuple

ASK_FOR_RANGE = "give the range, as in `gates ci origin/main..HEAD`"


class Proposal(NamedTuple):
    """A pull or merge request."""

    default: str | None  # the default branch's name
    head: str
    source: str | None
    target: str | None  # None where the event does not say: the default branch, then
    target_ids: tuple[str | None, ...]  # where the event says that the target is, which may be out of date
    test_merge: str  # what is checked out: perhaps a trial merge of the head into the target
    from_fork: bool | None  # None where the event does not say
    fork: str | None  # its "owner/name"


class Queue(NamedTuple):
    """Reviewed work in a merge queue or a merge train."""

    default: str | None
    head: str
    target: str | None
    base: str | None


class Push(NamedTuple):
    default: str | None
    head: str | None  # None for a deletion
    name: str
    before: str | None  # None for a new ref
    is_tag: bool
    by_hand: bool = False  # a run that no push started, so that there is no "before"


Event = Proposal | Queue | Push


def object_id(text: str | None, name: str) -> str | None:
    """None for no id, which events write as nothing or as zeros."""
    if not text or not text.strip("0"):
        return None
    if len(text) not in (40, 64) or text.lower().strip("0123456789abcdef"):
        raise CannotCheck(f"the event's {name} is not a commit id", ASK_FOR_RANGE)
    return text.lower()


def required(value: str | None, name: str) -> str:
    if not value:
        raise CannotCheck(f"the event has no {name}", ASK_FOR_RANGE)
    return value
