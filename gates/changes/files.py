"""Files as they are on disk, scanned as if a person had just added them all."""

import os
import stat
from collections.abc import Iterator, Sequence
from itertools import repeat

from gates.changes.case import Case
from gates.errors import CannotCheck
from gates.git import NotARepository, Repository
from gates.limits import MAX_FILE_BYTES
from gates.model import Blobs, Branch, Change, Commit, FileChange, Skipped, Tree
from gates.policy import Policy, load_policy

_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_SMALL = 1 << 16


class Folder:
    """A folder as `Blobs`. A file's id is its path."""

    def __init__(self, root: str) -> None:
        self.root = root

    def read(self, blob: str) -> bytes:
        try:
            file = os.open(f"{self.root}/{blob}", _READING)
            try:
                # Most files are small, and for those a file object would take longer than the reading.
                head = os.read(file, _SMALL)
                if not (more := os.read(file, 1)):
                    return head
                with open(file, "rb", closefd=False) as rest:
                    return b"".join((head, more, rest.read(min(os.fstat(file).st_size, MAX_FILE_BYTES))))
            finally:
                os.close(file)
        except OSError as error:
            raise CannotCheck(f"cannot read {blob}: {error.strerror}", "make it readable, or exclude it") from error

    def stream(self, blobs: Sequence[str]) -> Iterator[bytes]:
        return map(self.read, blobs)

    def reopened(self) -> "Folder":
        return self


class FolderTree:
    def __init__(self, folder: Folder, paths: Sequence[str] = ()) -> None:
        self._folder = folder
        self._paths = paths

    def read(self, path: str) -> bytes | None:
        return self._folder.read(path) if os.path.isfile(os.path.join(self._folder.root, path)) else None

    def paths(self) -> Sequence[str]:
        return self._paths


def files_case(label: str, files: Sequence[FileChange], blobs: Blobs, tree: Tree, policy: Policy) -> Case:
    commit = Commit(None, (), "", "", 0, "", tuple(files))
    branch = Branch(None, (commit,), commit.files, None)
    return Case(Change("commit", label, (commit,), blobs, tree, lambda: branch, lambda _: {}), policy)


def policy_on_disk() -> Policy:
    """That of the work tree around the working folder, or else of the folder itself."""
    try:
        with Repository() as repository:
            root = repository.root
    except NotARepository:
        root = "."
    return load_policy(FolderTree(Folder(root)).read)


def working_files(repository: Repository | None, targets: Sequence[str], folder: str = ".") -> Case:
    """Files, folders and globs, relative to `folder`, under the policy on disk."""
    root = repository.root if repository else os.path.realpath(folder)
    paths: list[str] = []
    folders: list[str] = []
    for found in (found for target in targets for found in _expanded(target, folder)):
        # The last part is left unresolved, so that a link is seen as a link, unless it is named as a folder.
        parent, name = os.path.split(os.path.join(found, "") if os.path.isdir(found) else found)
        path = _relative(os.path.join(os.path.realpath(parent), name), root)
        (folders if os.path.isdir(found) else paths).append(path)
    inside = [folder for folder in folders if repository and folder.split("/")[0] != ".."]
    listings = repository.working_files(inside) if repository and inside else repeat(list[str](), 3)
    tracked = {path: _file_at(root, path) for path in next(listings)}
    listed, ignored = listings
    listed, ignored = _with_unlisted(root, folders, inside, listed, ignored)
    paths = list(dict.fromkeys(paths + listed))
    files = [file for path in paths if (file := tracked.get(path) or _file_at(root, path))]
    # Git still lists the tracked files of a folder that a link has replaced.
    if links := tuple(f"{file.path}/" for file in files if file.kind == "symlink"):
        files = [file for file in files if not file.path.startswith(links)]
    label = " ".join(targets) if len(targets) < 4 else f"{len(targets):,} paths"
    if not files:
        raise CannotCheck(f"there is no file to scan in {label}", "name a file, a folder that holds some, or a glob")
    disk = Folder(root)
    tree = FolderTree(disk, paths)
    case = files_case(label, files, disk, tree, load_policy(tree.read))
    return case._replace(notes=tuple(Skipped(path, "ignored by git") for path in ignored))


def _expanded(target: str, folder: str) -> list[str]:
    path = os.path.join(folder, target)
    if os.path.lexists(path):
        return [path]
    import glob

    matches = sorted(glob.glob(target, root_dir=folder, recursive=True, include_hidden=True))
    if found := [os.path.join(folder, match) for match in matches if ".git" not in match.split(os.sep)]:
        return found
    raise CannotCheck(f"{target} matches no file or folder", "check the path; it is relative to the working folder")


def _relative(path: str, root: str) -> str:
    return os.path.relpath(path, root).replace(os.sep, "/")


def _with_unlisted(
    root: str, folders: list[str], inside: list[str], paths: list[str], ignored: list[str]
) -> tuple[list[str], list[str]]:
    """Git knows nothing of a folder that is outside, ignored or another repository's, but it was asked for by name."""
    for folder in folders:
        prefix = "" if folder == "." else f"{folder}/"
        if not (folder in inside and any(path.startswith(prefix) and path != prefix for path in paths)):
            paths = [path for path in paths if path.rstrip("/") != folder] + list(_walk(root, folder))
            ignored = [path for path in ignored if not path.startswith(prefix)]
    return paths, ignored


def _walk(root: str, folder: str) -> Iterator[str]:
    try:
        with os.scandir(os.path.join(root, folder)) as scan:
            entries = sorted(
                (entry.name, entry.is_dir(follow_symlinks=False)) for entry in scan if entry.name != ".git"
            )
    except OSError as error:
        raise CannotCheck(f"cannot list {folder}: {error.strerror}", "make it readable") from error
    for name, is_folder in entries:
        path = name if folder == "." else f"{folder}/{name}"
        yield from _walk(root, path) if is_folder else [path]


def _file_at(root: str, path: str) -> FileChange | None:
    try:
        mode = os.lstat(f"{root}/{path}").st_mode
    except (FileNotFoundError, NotADirectoryError):  # tracked, but deleted or outside a sparse checkout
        return None
    if stat.S_ISREG(mode):
        return FileChange(path, path)
    if stat.S_ISDIR(mode):
        return FileChange(path, path, kind="submodule")
    return FileChange(path, path, kind="symlink") if stat.S_ISLNK(mode) else None  # a socket or a pipe holds nothing
