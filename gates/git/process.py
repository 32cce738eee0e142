"""Starting git, and turning each way that it can fail into could-not-check."""

import os
import select
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from gates.errors import CannotCheck

if TYPE_CHECKING or hasattr(select, "poll"):
    from gates.git.child import Child
else:
    from gates.git.portable_child import Child

_ENVIRONMENT = {
    "GIT_NO_REPLACE_OBJECTS": "1",  # a replace ref would show another commit than the one that is pushed
    "GIT_GRAFT_FILE": os.devnull,  # and a graft would cut history short
    "GIT_NO_LAZY_FETCH": "1",  # a partial clone must not reach for the network
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_FLUSH": "0",
    "LC_ALL": "C",
}
_SETTINGS = (
    "core.useReplaceRefs=false",  # before git 2.42, this wins over the variable
    "core.fsmonitor=false",
    "advice.graftFileDeprecated=false",
    "core.deltaBaseCacheLimit=48m",  # half the default, since each core runs a git
)
_OPTIONS = tuple(word for setting in _SETTINGS for word in ("-c", setting))

MISSING_OBJECT_REMEDY = "fetch what this clone lacks with `git fetch --refetch --no-filter`; `git fsck` shows damage"
_REMEDIES = (
    (("bad revision", "unknown revision", "invalid revision range"), "check the name, or run `git fetch`"),
    (
        ("bad object", "bad tree", "unable to read", "could not read", "missing", "corrupt", "promisor"),
        MISSING_OBJECT_REMEDY,
    ),
)


class GitFailed(CannotCheck):
    def __init__(self, command: str, status: int | None, complaint: bytes) -> None:
        said = complaint.decode(errors="replace").strip()
        ending = f"was killed by signal {-status}" if status and status < 0 else f"exited with status {status}"
        remedy = next((remedy for signs, remedy in _REMEDIES if any(sign in said.lower() for sign in signs)), "")
        super().__init__(f"git {command} {ending}" + (f": {said}" if said else ""), remedy)


class GarbledOutput(CannotCheck):
    def __init__(self, command: str) -> None:
        super().__init__(f"the output of git {command} is cut short or garbled", "run the command again")


class Call:
    """A running git command. Start several before reading any, and they overlap."""

    def __init__(self, command: str, process: Child) -> None:
        self.command = command
        self.process = process

    def chunks(self, stdin: bytes = b"", accept: Collection[int] = (0,)) -> Iterator[bytes]:
        """The output as it comes. It is sound only if this runs to its end."""
        try:
            yield from self.process.exchange(stdin)
        except ChildProcessError:
            raise CannotCheck(f"the status of git {self.command} was lost", "do not have SIGCHLD ignored") from None
        if self.process.returncode not in accept:
            raise GitFailed(self.command, self.process.returncode, self.process.complaints)

    def output(self, stdin: bytes = b"", accept: Collection[int] = (0,)) -> bytes:
        return b"".join(self.chunks(stdin, accept))

    def records(self, terminator: str = "\n", stdin: bytes = b"", accept: Collection[int] = (0,)) -> list[str]:
        *records, rest = self.output(stdin, accept).decode(errors="surrogateescape").split(terminator)
        if rest:
            raise GarbledOutput(self.command)
        return records


class Git:
    def __init__(self, folder: str, environment: Mapping[str, str]) -> None:
        self.folder = folder
        self.environment = {**environment, **_ENVIRONMENT}
        self._running: list[Child] = []
        self._expected: dict[tuple[str, ...], Call] = {}

    def close(self) -> None:
        """Ends the calls that were started and never read to their end."""
        for process in self._running:
            with suppress(OSError):
                process.kill()
                process.wait()
        self._running, self._expected = [], {}

    def expect(self, *words: str) -> None:
        """Starts a call now, for the next `start` with the same words to take over."""
        self._expected[words] = self.start(*words)

    def start(self, command: str, *arguments: str) -> Call:
        if expected := self._expected.pop((command, *arguments), None):
            return expected
        line = ("git", "-C", self.folder, *_OPTIONS, command, *arguments)
        # diff-tree would read the whole index, which it has no use for here.
        environment = self.environment | {"GIT_INDEX_FILE": ""} if command == "diff-tree" else self.environment
        try:
            process = Child(line, environment)
        except OSError as error:
            remedy = "install git 2.39 or newer and put it on PATH" if error.filename == "git" else ""
            raise CannotCheck(f"cannot run git: {error}", remedy) from error
        self._running = [*(other for other in self._running if other.returncode is None), process]
        return Call(command, process)
