"""A hook's time is part imports and part waiting for git. This lets the one fill the other."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress

Task = str | Callable[[], object]  # a module to import, or a call to make

_tasks: deque[Task] = deque(maxlen=100)


def when_idle(*tasks: Task) -> None:
    """They may only save later work: one that fails or is not reached is done again, or not, by whoever needs it."""
    _tasks.extend(tasks)


def use_idle_time() -> bool:
    """Does the next task. False if there is none."""
    if not _tasks:
        return False
    with suppress(Exception):
        task = _tasks.popleft()
        __import__(task) if isinstance(task, str) else task()
    return True
