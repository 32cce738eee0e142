"""A child process without `subprocess`, which takes a tenth of a hook's time to import."""

import os
import select
from _signal import SIGKILL, SIGPIPE
from collections.abc import Iterator, Mapping
from contextlib import suppress
from io import BufferedReader, FileIO

from gates.limits import MEBIBYTE
from gates.overlap import use_idle_time

_CHUNK = 1 << 16


class Child:
    """A process with a pipe on each of its three streams."""

    def __init__(self, line: tuple[str, ...], env: Mapping[str, str]) -> None:
        self.returncode: int | None = None
        self.complaints = b""
        (its_in, self.stdin), (output, its_out), (self.stderr, its_err) = _pipe(), _pipe(), _pipe()
        self.stdout = BufferedReader(output)
        with its_in, its_out, its_err:
            moves = [(os.POSIX_SPAWN_DUP2, end.fileno(), at) for at, end in enumerate((its_in, its_out, its_err))]
            self._id = os.posix_spawnp(line[0], line, env, file_actions=moves, setsigdef=[SIGPIPE])
        with suppress(AttributeError, OSError):  # lets it run further ahead of its reader, where the system allows
            import fcntl

            fcntl.fcntl(output, fcntl.F_SETPIPE_SZ, MEBIBYTE)

    def exchange(self, request: bytes = b"") -> Iterator[bytes]:
        """Its output as it comes, until it has ended. Any wait on the way goes to the idle tasks."""
        unsent, unfinished, pipes = memoryview(request), {self.stdout.fileno(), self.stderr.fileno()}, select.poll()
        for pipe in unfinished:
            pipes.register(pipe, select.POLLIN)
        if unsent:
            os.set_blocking(self.stdin.fileno(), False)
            pipes.register(self.stdin, select.POLLOUT)
        else:
            self.stdin.close()
        while unfinished:
            for pipe, _ in pipes.poll(0) or (() if use_idle_time() else pipes.poll()):
                if pipe not in unfinished:
                    if not (unsent := self._send(unsent)):
                        pipes.unregister(pipe)
                        self.stdin.close()
                elif not (chunk := os.read(pipe, _CHUNK)):
                    pipes.unregister(pipe)
                    unfinished.remove(pipe)
                elif pipe == self.stdout.fileno():
                    yield chunk
                else:
                    self.complaints += chunk
        self.wait()

    def kill(self) -> None:
        if self.returncode is None:
            os.kill(self._id, SIGKILL)

    def wait(self) -> None:
        for pipe in (self.stdin, self.stdout, self.stderr):
            pipe.close()
        if self.returncode is None:
            self.returncode = os.waitstatus_to_exitcode(os.waitpid(self._id, 0)[1])

    def _send(self, unsent: memoryview) -> memoryview:
        try:
            return unsent[self.stdin.write(unsent) or 0 :]
        except BrokenPipeError:  # its status will say why
            return unsent[:0]


def _pipe() -> tuple[FileIO, FileIO]:
    reading, writing = os.pipe()
    return FileIO(reading), FileIO(writing, "w")
