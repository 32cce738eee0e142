"""Commits written again with new messages, byte for byte the same in all else.

`git commit-tree` would take a process for each commit and lose the headers that it does not know.
"""

import hashlib
import os
from collections.abc import Callable, Mapping, Sequence
from tempfile import TemporaryDirectory

from gates.errors import CannotCheck
from gates.git.process import GarbledOutput
from gates.git.repository import Repository
from gates.git.writer import Writer
from gates.limits import MAX_FILE_BYTES
from gates.tuples import NamedTuple

_SIGNATURES = (b"gpgsig", b"gpgsig-sha256")


class Rewritten(NamedTuple):
    id: str
    content: bytes
    was_signed: bool  # it held a signature that the new content would not match, and that is gone


def rewritten(
    repository: Repository, commits: Sequence[str], edit: Callable[[str, bytes], bytes]
) -> dict[str, Rewritten]:
    """By old id, each commit that changes: `edit` changes its message, or a parent changes. Nothing is stored yet.

    `commits` has parents first, and `edit` takes an id and its message.
    """
    result: dict[str, Rewritten] = {}
    for old, content in zip(commits, repository.objects.stream(commits), strict=True):
        if len(content) > MAX_FILE_BYTES:
            raise CannotCheck(f"the commit {old} is too large to write again")
        head, _, message = content.partition(b"\n\n")
        old_headers = _headers(head)
        headers, edited = [_reparented(header, result) for header in old_headers], edit(old, message)
        if (headers, edited) != (old_headers, message):
            kept = [header for header in headers if not _is_broken_signature(header, result)]
            new = b"\n".join(kept) + b"\n\n" + edited
            digest = hashlib.new("sha1" if len(old) == 40 else "sha256", usedforsecurity=False)
            digest.update(b"commit %d\0%b" % (len(new), new))
            result[old] = Rewritten(digest.hexdigest(), new, len(kept) < len(headers))
    return result


def store(writer: Writer, commits: Sequence[Rewritten]) -> None:
    with TemporaryDirectory() as folder:
        paths = [os.path.join(folder, commit.id) for commit in commits]
        for path, commit in zip(paths, commits, strict=True):
            with open(path, "wb") as file:
                file.write(commit.content)
        # --literally: a quirk that git accepted in the old commit must not keep it from writing the new one.
        options = ("-t", "commit", "-w", "--literally", "--no-filters", "--stdin-paths")
        stored = writer.run("hash-object", *options, stdin=os.fsencode("\n".join(paths)) + b"\n")
    if stored.split() != [commit.id for commit in commits]:
        raise GarbledOutput("hash-object")


def _headers(head: bytes) -> list[bytes]:
    """Each with the lines that continue it."""
    headers: list[list[bytes]] = []
    for line in head.removesuffix(b"\n").split(b"\n"):
        if line.startswith(b" "):
            headers[-1].append(line)
        else:
            headers.append([line])
    return [b"\n".join(lines) for lines in headers]


def _reparented(header: bytes, done: Mapping[str, Rewritten]) -> bytes:
    key, _, value = header.partition(b" ")
    parent = done.get(value.decode()) if key == b"parent" else None
    return b"parent " + parent.id.encode() if parent else header


def _is_broken_signature(header: bytes, done: Mapping[str, Rewritten]) -> bool:
    key, _, value = header.partition(b" ")
    if key == b"mergetag":  # a signed tag of one parent, which holds while that parent does
        return value.partition(b"\n")[0].removeprefix(b"object ").decode(errors="replace") in done
    return key in _SIGNATURES
