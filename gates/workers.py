"""Sharing numbered jobs between this process and forks of it.

A fork starts with the rules loaded, in a millisecond. `concurrent.futures` takes thirty to import and start.
"""

import _signal
import marshal
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from typing import Any

from gates.errors import CannotCheck, explain

MOST_JOBS = 2048  # their tickets fit the smallest pipe buffer
_MOST_PROCESSES = 8
_TICKET_BYTES = 2

# Does the jobs whose numbers it draws, and returns plain data that `marshal` can store.
Work = Callable[[Iterator[int]], Any]


def cores() -> int:
    """One beside other threads, since a lock that one of them holds would never be released in a fork."""
    threaded = "threading" in sys.modules and sys.modules["threading"].active_count() > 1
    return min(os.cpu_count() or 1, _MOST_PROCESSES) if hasattr(os, "fork") and not threaded else 1


def shared_out(count: int, forks: int, own_work: Work, forks_work: Work) -> list[Any]:
    """What each process returns. They draw the numbers below `count` in order, each the next when it is free."""
    if not forks:
        return [own_work(iter(range(count)))]
    with ExitStack() as cleanup:
        tickets, filling = os.pipe()
        cleanup.callback(os.close, tickets)
        with open(filling, "wb") as pipe:
            pipe.write(b"".join(number.to_bytes(_TICKET_BYTES) for number in range(count)))
        parent = os.getpid()

        def drawn() -> Iterator[int]:
            # A fork that outlived a killed parent would hold its output open, and whoever reads that would hang.
            while parent in (os.getpid(), os.getppid()) and (ticket := os.read(tickets, _TICKET_BYTES)):
                yield int.from_bytes(ticket)

        def work_in_fork() -> Any:
            try:
                return forks_work(drawn())
            finally:  # after a failure, the others need not go on
                os.read(tickets, MOST_JOBS * _TICKET_BYTES)

        results = []
        for _ in range(forks):
            with suppress(OSError):  # the system may have no process to spare
                results.append(_forked(work_in_fork, cleanup))
        return [own_work(drawn()), *(result() for result in results)]


def _forked(work: Callable[[], Any], cleanup: ExitStack) -> Callable[[], Any]:
    """Starts the work, and gives the call that waits for its result."""
    reading, writing = os.pipe()
    cleanup.callback(os.close, reading)
    # Ctrl-C is the parent's to report, so it stays blocked in the fork.
    unblocked = _signal.pthread_sigmask(_signal.SIG_BLOCK, {_signal.SIGINT})
    try:
        if not (fork := os.fork()):
            try:
                os.close(reading)
                _reply(writing, work)
            finally:
                os._exit(0)
        cleanup.callback(os.waitpid, fork, 0)
        cleanup.callback(os.kill, fork, _signal.SIGKILL)
    finally:
        os.close(writing)
        _signal.pthread_sigmask(_signal.SIG_SETMASK, unblocked)
    return lambda: _result(reading)


def _reply(pipe: int, work: Callable[[], Any]) -> None:
    try:
        reply = marshal.dumps((work(), None))
    except Exception as error:
        reply = marshal.dumps((None, error.args if isinstance(error, CannotCheck) else (explain(error),)))
    with open(pipe, "wb") as file:
        file.write(reply)


def _result(pipe: int) -> Any:
    with open(pipe, "rb", closefd=False) as file:
        try:
            result, failure = marshal.loads(file.read())
        except EOFError:
            failure = "a scan worker was killed", "run the command again, with more memory if it ran out"
    if failure:
        raise CannotCheck(*failure)
    return result
