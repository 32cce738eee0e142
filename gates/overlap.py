"""A hook's time is part imports and part waiting for git. This lets the one fill the other."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


@contextmanager
def meanwhile(*tasks: str | Callable[[], object]) -> Iterator[None]:
    """Imports these modules and makes these calls in a thread, in order, for as long as the block lasts.

    They may only save later work: one that fails or is not reached is done again, or not, by whoever needs it.
    """
    over = False

    def work() -> None:
        for task in tasks:
            if not over:
                with suppress(Exception):
                    __import__(task) if isinstance(task, str) else task()

    thread = threading.Thread(target=work, daemon=True)
    with suppress(RuntimeError):  # the system may have no thread to spare
        thread.start()
    try:
        yield
    finally:
        over = True
    if thread.is_alive():
        thread.join()  # scan workers are forked later, which no other thread may be running for
