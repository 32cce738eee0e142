"""Work that is not staged yet, or not even written, laid over the pending commit."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING

from gates.model import Blobs, Branch, Change, Commit, FileChange, Tree

if TYPE_CHECKING:
    from gates.changes.case import Case
    from gates.git.status import Entry

_ON_DISK, _GIVEN = "disk:", "given:"


class Overlay:
    """`Blobs` that are on disk or in memory, beside those that git has."""

    def __init__(self, root: str, stored: Blobs | None = None) -> None:
        self._root = root
        self._stored = stored
        self._given: dict[str, bytes] = {}

    def read(self, blob: str) -> bytes:
        if blob.startswith(_ON_DISK):
            from gates.changes.files import Folder

            return Folder(self._root).read(blob.removeprefix(_ON_DISK))
        return self._stored.read(blob) if self._stored and not blob.startswith(_GIVEN) else self._given[blob]

    def stream(self, blobs: Sequence[str]) -> Iterator[bytes]:
        return map(self.read, blobs)

    def reopened(self) -> "Overlay":
        again = Overlay(self._root, self._stored and self._stored.reopened())
        again._given = self._given
        return again

    def change(self, path: str, old: bytes | None, new: bytes | None) -> FileChange:
        blobs = {content: self._keep(content) for content in (old, new) if content is not None}
        return FileChange(path, None if new is None else blobs[new], () if old is None else (blobs[old],))

    def on_disk(self, entries: Iterable["Entry"]) -> list[FileChange]:
        """What `git add` would stage for these entries. A link or a nested repository has no content to judge."""
        files = []
        for entry in entries:
            path, old = os.path.join(self._root, entry.path), (entry.staged,) if entry.staged else ()
            if entry.state[1] == ".":
                files.append(FileChange(entry.path, entry.staged, old))
            elif not os.path.lexists(path):
                files.append(FileChange(entry.path, None, old))
            elif os.path.isfile(path) and not os.path.islink(path):
                files.append(FileChange(entry.path, _ON_DISK + entry.path, old))
        return files

    def _keep(self, content: bytes) -> str:
        blob = f"{_GIVEN}{len(self._given)}"
        self._given[blob] = content
        return blob


class _OverlaidTree:
    def __init__(self, tree: Tree | None, files: Iterable[FileChange], blobs: Blobs) -> None:
        self._tree = tree
        self._blobs = blobs
        self._changed = {file.path: file.new for file in files}

    def read(self, path: str) -> bytes | None:
        if path not in self._changed:
            return self._tree.read(path) if self._tree else None
        blob = self._changed[path]
        return None if blob is None else self._blobs.read(blob)

    def paths(self) -> Sequence[str]:
        from gates.git.objects import overlaid_paths  # late, since judging an edit alone needs no git

        return overlaid_paths(self._tree.paths() if self._tree else (), self._changed)


def overlaid(pending: "Case", files: Sequence[FileChange], blobs: Overlay, *, only: bool = False) -> "Case":
    """The pending commit as if `files` were staged in this order. With `only`, it holds nothing else."""
    from gates.changes.commits import in_sequence

    change = pending.change
    [commit] = change.commits
    paths = {file.path for file in files}
    kept = [file for file in commit.files if file.path in paths or not only]
    commit = commit._replace(files=in_sequence([*kept, *files]))

    def branch() -> Branch:
        staged = change.branch()
        return staged._replace(commits=(*staged.commits[:-1], commit), files=in_sequence([*staged.files, *files]))

    tip = _OverlaidTree(change.tip, files, blobs)
    return pending._replace(change=change._replace(commits=(commit,), blobs=blobs, tip=tip, branch=cache(branch)))


def edits(root: str, versions: Mapping[str, tuple[bytes | None, bytes | None]], agent: str) -> Change:
    """An agent's edits by themselves, from each path's content before and after."""
    blobs = Overlay(root)
    files = [blobs.change(path, old, new) for path, (old, new) in versions.items()]
    commit = Commit(None, (), "", "", 0, "", tuple(files), agent)
    branch, tip = Branch(None, (commit,), commit.files, None), _OverlaidTree(None, files, blobs)
    return Change("commit", "the edit", (commit,), blobs, tip, lambda: branch, lambda _: {})
