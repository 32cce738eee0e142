"""Objects through one `cat-file --batch` stream, and the trees made of them."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NoReturn

from gates.errors import CannotCheck
from gates.git.process import MISSING_OBJECT_REMEDY, Call, GarbledOutput, Git
from gates.limits import MAX_FILE_BYTES, MEBIBYTE
from gates.model import FileChange
from gates.tuples import NamedTuple

CAT_FILE = ("cat-file", "--batch")
# Requests sent ahead of their replies. They fit the smallest pipe buffer, so that writing them never blocks.
_WINDOW = 60


class GitObject(NamedTuple):
    id: str
    type: str
    content: bytes


class ObjectStore:
    def __init__(self, git: Git) -> None:
        self.git = git
        self._call = git.start(*CAT_FILE)
        self._requests = self._call.process.stdin
        self._replies = self._call.process.stdout
        self._unanswered: deque[str] = deque()

    def find(self, name: str) -> GitObject | None:
        """The object that an id or a revision names, if this clone has it."""
        if "\n" in name:
            return None
        if name not in self._unanswered:
            self._request([name])
        while True:  # past the replies that an abandoned `stream` left unread
            answered, reply = self._unanswered.popleft(), self._reply()
            if answered == name:
                return reply

    def get(self, name: str) -> GitObject:
        found = self.find(name)
        if found is None:
            raise CannotCheck(f"the object {name} is missing from this clone", MISSING_OBJECT_REMEDY)
        return found

    def read(self, blob: str) -> bytes:
        return self.get(blob).content

    def stream(self, blobs: Sequence[str]) -> Iterator[bytes]:
        for start in range(0, len(blobs), _WINDOW):
            window = blobs[start : start + _WINDOW]
            self._request(window)
            yield from map(self.read, window)

    def reopened(self) -> "ObjectStore":
        return ObjectStore(self.git)

    def _request(self, names: Sequence[str]) -> None:
        try:
            self._requests.write(os.fsencode("\n".join(names)) + b"\n")
            self._requests.flush()
        except OSError:
            self._fail()
        self._unanswered.extend(names)

    def _reply(self) -> GitObject | None:
        header = self._replies.readline()
        if header.endswith((b" missing\n", b" ambiguous\n")):
            return None
        fields = header.decode(errors="replace").split()
        if len(fields) != 3 or not fields[2].isdecimal():
            self._fail()
        size = int(fields[2])
        content = self._replies.read(min(size, MAX_FILE_BYTES + 1))
        unread = size - len(content)
        while unread and (dropped := len(self._replies.read(min(unread, MEBIBYTE)))):
            unread -= dropped
        if self._replies.read(1) != b"\n":
            self._fail()
        return GitObject(fields[0], fields[1], content)

    def _fail(self) -> NoReturn:
        self._call.output()  # this raises if git has failed
        raise GarbledOutput("cat-file")


class GitTree:
    """A commit's files, with pending changes laid over them. The first commit has none to lay them on."""

    def __init__(self, objects: ObjectStore, commit: str | None, pending: Iterable[FileChange] = ()) -> None:
        self._objects = objects
        self._commit = commit
        self._pending = {file.path: None if file.kind == "submodule" else file.new for file in pending}
        self._folders: dict[str, dict[bytes, tuple[bytes, bytes]]] = {}
        self._listing: Call | None = None
        self._paths: Sequence[str] | None = None

    def read(self, path: str) -> bytes | None:
        blob = self._pending[path] if path in self._pending else self._committed_blob(path)
        return None if blob is None else self._objects.read(blob)

    def paths(self) -> Sequence[str]:
        if self._paths is None:
            self.prepare_paths()
            committed = self._listing.records("\0") if self._listing else []
            if self._commit and not committed and self._objects.read(f"{self._commit}^{{tree}}"):
                raise GarbledOutput("ls-tree")
            self._paths = overlaid_paths(committed, self._pending)
        return self._paths

    def prepare_paths(self) -> None:
        """Has git start on the listing now, for a caller that expects to need it."""
        if self._commit and not self._listing:
            self._listing = self._objects.git.start("ls-tree", "-r", "-z", "--name-only", "--full-tree", self._commit)

    def _committed_blob(self, path: str) -> str | None:
        # Asking git for COMMIT:PATH would not do: its answer is the same for no such file and for a lost object.
        if not self._commit:
            return None
        mode, found = b"40000", f"{self._commit}^{{tree}}"
        for name in path.encode(errors="surrogateescape").split(b"/"):
            entry = self._entries(found, len(self._commit) // 2).get(name) if mode.endswith(b"40000") else None
            if entry is None:
                return None
            mode, found = entry[0], entry[1].hex()
        return found if mode.startswith((b"10", b"12")) else None

    def _entries(self, tree: str, id_length: int) -> dict[bytes, tuple[bytes, bytes]]:
        if tree not in self._folders:
            content, entries, start = self._objects.read(tree), {}, 0
            while start < len(content):
                end = content.index(b"\0", start)
                mode, _, name = content[start:end].partition(b" ")
                start = end + 1 + id_length
                entries[name] = (mode, content[end + 1 : start])
            self._folders[tree] = entries
        return self._folders[tree]


def overlaid_paths(paths: Sequence[str], changes: Mapping[str, str | None]) -> Sequence[str]:
    """The paths once some have been given new blobs, or None."""
    if not changes:
        return paths
    return [path for path in paths if path not in changes] + [path for path, blob in changes.items() if blob]
