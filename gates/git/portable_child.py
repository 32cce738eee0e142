"""`Child` for a system that can neither spawn nor poll as POSIX does, which is Windows."""

from collections.abc import Iterator, Mapping
from subprocess import PIPE, Popen


class Child(Popen[bytes]):
    def __init__(self, line: tuple[str, ...], env: Mapping[str, str]) -> None:
        super().__init__(line, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=env)
        self.complaints = b""

    def exchange(self, request: bytes = b"") -> Iterator[bytes]:
        output, self.complaints = self.communicate(request)
        yield output
