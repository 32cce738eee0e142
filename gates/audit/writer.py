"""Appends to the chain. The work is the same however long the trail is, and a writer may be killed at any point."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from gates.audit import lines
from gates.audit.lines import Link

_PATIENCE = 1.0  # seconds to wait for the lock
_WAITING = "waiting"  # the folder for entries whose writer did not get it
_TAIL_BYTES = 8192  # more than most entries


class Chain:
    """The end of the chain, while the lock is held."""

    def __init__(self, folder: str, head: int, today: str) -> None:
        self.folder = folder
        self._head = head
        known = lines.parse_head(os.pread(head, lines.HEAD_BYTES, 0))
        self._last, day = known or (Link(), today)
        self._day = max(day, today)  # a clock that was set back must not put the files out of order
        # A killed writer leaves the head behind the files. Files behind the head were cut, and the gap must stay.
        days = [day] if known and day == today else lines.days_in(folder)
        written = next(filter(None, (last_link(lines.day_file(folder, day)) for day in reversed(days))), Link())
        if written.seq > self._last.seq:
            self._last, self._day = written, max(self._day, days[-1])
        if known is None and written.seq:
            self.append_own("head-lost", "resume", lines.HEAD, "error", policy=None)
        elif known is None:
            self._write_head()

    def append(self, body: bytes) -> None:
        line, link = lines.chained(body, self._last)
        with open(lines.day_file(self.folder, self._day), "ab+", opener=open_private) as file:
            size = file.tell()
            if size and os.pread(file.fileno(), 1, size - 1) != b"\n":
                unfinished = next(_lines_backwards(file.fileno()))
                line = (b"\n" if lines.unchained(unfinished) else lines.TORN) + line
            file.write(line)
        self._last = link
        self._write_head()

    def append_own(self, event: str, action: str, target: str, outcome: str, **more: lines.Value) -> None:
        """An entry about the trail itself."""
        fields = {"time": timestamp(), "event": event, "agent": None, "action": action, "target": target}
        self.append(lines.members({**fields, "outcome": outcome, **more}))

    def take_in_waiting(self) -> None:
        for path in waiting(self.folder):
            with open(path, "rb", opener=open_private) as file:
                if body := file.read():
                    self.append(body)
            os.unlink(path)

    def _write_head(self) -> None:
        os.pwrite(self._head, lines.head_text(self._last, self._day), 0)


@contextmanager
def locked(folder: str) -> Iterator[Chain | None]:
    """The chain, or None if another process keeps the lock. The system frees the lock of one that dies."""
    path = os.path.join(folder, lines.HEAD)
    try:
        head = open_private(path, os.O_RDWR | os.O_CREAT)
    except FileNotFoundError:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        head = open_private(path, os.O_RDWR | os.O_CREAT)
    try:
        chain = Chain(folder, head, timestamp()[:10]) if acquire(head) else None
        if chain:
            chain.take_in_waiting()
        yield chain
    finally:
        os.close(head)


def leave_waiting(folder: str, body: bytes) -> None:
    """Keeps an entry for whoever holds the lock next, so that a stopped process neither hangs a hook nor loses one."""
    os.makedirs(os.path.join(folder, _WAITING), mode=0o700, exist_ok=True)
    draft = os.path.join(folder, _WAITING, f"{time.time_ns()}-{os.urandom(4).hex()}")
    with open(draft, "xb", opener=open_private) as file:
        file.write(body)
    os.rename(draft, f"{draft}.entry")


def waiting(folder: str) -> list[str]:
    folder = os.path.join(folder, _WAITING)
    names = os.listdir(folder) if os.path.isdir(folder) else ()
    return [os.path.join(folder, name) for name in sorted(names) if name.endswith(".entry")]


def last_link(path: str) -> Link | None:
    with suppress(FileNotFoundError), open(path, "rb", opener=open_private) as file:
        for line in _lines_backwards(file.fileno()):
            if links := lines.unchained(line):
                return links[1]
    return None


def timestamp(days_ago: int = 0) -> str:
    seconds, milliseconds = divmod(int(time.time() * 1000), 1000)
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(max(0, seconds - days_ago * 86400))) + f".{milliseconds:03}Z"


def _lines_backwards(file: int) -> Iterator[bytes]:
    end, rest = os.fstat(file).st_size, b""
    while end:
        start = max(0, end - max(_TAIL_BYTES, len(rest)))
        rest, *whole = (os.pread(file, end - start, start) + rest).split(b"\n")
        yield from filter(None, reversed(whole))
        end = start
    yield rest


def acquire(head: int) -> bool:
    deadline, pause = time.monotonic() + _PATIENCE, 0.0002
    while time.monotonic() < deadline:
        with suppress(BlockingIOError):
            fcntl.flock(head, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        time.sleep(pause)
        pause = min(2 * pause, 0.01)
    return False


def open_private(path: str, flags: int) -> int:
    # A link or a pipe in a file's place must not redirect the write or stall it.
    return os.open(path, flags | os.O_NOFOLLOW | os.O_NONBLOCK, 0o600)
