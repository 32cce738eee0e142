"""All that a call would do: the commands that it runs and the files that it touches."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from gates.guard import tools
from gates.guard.model import Access, as_bytes
from gates.guard.session import Session

if TYPE_CHECKING:
    from gates.guard.script import Step


class Actions:
    def __init__(self, steps: "list[Step]", accesses: list[Access]) -> None:
        self.steps = steps
        self.accesses = accesses


def actions_of(session: Session) -> Actions:
    """Raises CannotCheck for a script past the limits."""
    text = tools.script(session.call)
    if text is None:
        return Actions([], list(map(_possible, tools.accesses(session.call))))
    from gates.guard.script import steps_of

    steps = steps_of(session, text)
    return Actions(steps, [_possible(access) for step in steps for access in step.accesses])


def _possible(access: Access) -> Access:
    """JSON and `printf` can spell what no file name can hold."""
    return access._replace(path=os.fsdecode(as_bytes(access.path)).replace("\0", ""))


def paths_of(access: Access) -> Iterator[str]:
    """The path as it stands and, for a pattern, what it matches now. `**` is not followed down the tree."""
    path = access.path.replace("/**/", "/") if access.is_pattern else access.path
    yield path
    if access.is_pattern and os.path.isabs(path) and any(sign in path for sign in "*?["):
        import glob

        yield from glob.iglob(path)
