"""The gates on a write that has not happened yet: secrets, the plan, and docs to read first."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from gates.guard import tools
from gates.guard.actions import paths_of
from gates.guard.model import Access, Denial, as_bytes
from gates.guard.paths import new_content
from gates.guard.places import is_within
from gates.guard.session import Session
from gates.guard.wording import as_denial
from gates.guard.workspace import Workspace
from gates.model import Finding
from gates.rules.model import SENSITIVE_CATEGORIES
from gates.tuples import NamedTuple

Versions = dict[str, tuple[bytes | None, bytes | None]]  # by path, the content before and after


class Edits(NamedTuple):
    """What a call writes in one working tree."""

    workspace: Workspace
    paths: list[str]
    versions: Versions  # of those whose new content is known, and of the files that are moved away
    composed: set[str]  # those whose new content the agent has written or brought in, not merely moved about


def edits_of(session: Session, accesses: Iterable[Access]) -> list[Edits]:
    found: dict[str, Edits] = {}
    for access in accesses:
        for written in paths_of(access) if access.kind in ("write", "delete") and os.path.isabs(access.path) else ():
            place = session.places.locate(os.path.realpath(written))
            if place.kind == "tree":
                edits = found.setdefault(place.top, Edits(session.workspace(place.top), [], {}, set()))
                _add(edits, access, place.path)
    return [edits for edits in found.values() if edits.paths]


def _add(edits: Edits, access: Access, path: str) -> None:
    workspace = edits.workspace
    edits.paths.extend([path] if access.kind == "write" else [])
    if access.kind == "write" and not (access.content or access.source or access.added):
        return
    original, current = edits.versions.get(path) or (workspace.on_disk(path),) * 2
    new = new_content(workspace, access, current) if access.kind == "write" else None
    if new is None and access.added:  # some clients fit an edit in more loosely than we do
        new = (current or b"") + b"\n" + as_bytes(access.added)
    if new is not None or access.kind == "delete":
        edits.versions[path] = original, new
    brought_in = access.source and not is_within(os.path.realpath(access.source), workspace.top)
    if new is not None and (access.content or brought_in):
        edits.composed.add(path)


def introduced(session: Session, workspace: Workspace, versions: Versions) -> list[Finding]:
    if all(new is None for _, new in versions.values()):
        return []
    from gates.changes import worktree
    from gates.checks import scan

    change = worktree.edits(workspace.top, versions, session.call.client)
    return [result for result in scan.check(change, workspace.policy, ()) if isinstance(result, Finding)]


def leaks(session: Session, edits: Edits) -> list[Denial]:
    findings = introduced(session, edits.workspace, edits.versions)
    return [as_denial(f) for f in findings if f.severity == "error" and f.category in SENSITIVE_CATEGORIES]


def masked_arguments(session: Session, all_edits: Iterable[Edits]) -> Mapping[str, Any] | None:
    """The call's arguments with its new sensitive values masked, if that leaves no leak."""
    from gates.rules.scanner import Scanner

    stretches: list[tuple[str, str]] = []
    for edits in all_edits:
        for path, versions in edits.versions.items():
            old, new = ((content or b"").decode(errors="surrogateescape") for content in versions)
            masked = Scanner(edits.workspace.policy.scan_rules).mask(new, path=path)
            # A value that was in the file already must not be lost.
            stretches += [stretch for stretch in _differences(new, masked) if stretch[0] not in old]

    def mask(text: str) -> str:
        for clear, hidden in stretches:
            text = text.replace(clear, hidden)
        return text

    arguments = tools.with_new_text(session.call, mask)
    if arguments is None:
        return None
    retried = edits_of(session, tools.accesses(session.call._replace(arguments=arguments)))
    return None if any(leaks(session, edits) for edits in retried) else arguments


def _differences(text: str, masked: str) -> Iterator[tuple[str, str]]:
    for line, hidden in zip(text.split("\n"), masked.split("\n"), strict=True):
        if line != hidden:
            # The character before is kept, so that a short password is not replaced wherever it is a word.
            start = max(_shared_start(line, hidden) - 1, 0)
            tail = _shared_start(line[::-1], hidden[::-1])
            yield line[start : len(line) - tail], hidden[start : len(hidden) - tail]


def _shared_start(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def unread_docs(session: Session, edits: Edits) -> Iterator[Denial]:
    for paths, doc in edits.workspace.policy.guard_read_first:
        path = next((path for path in edits.paths if path in paths and path != doc), None)
        named = session.memory.get("docs", []) if path else []
        if path and doc not in named and session.memory.set("docs", [*named, doc]):
            yield Denial("read-first", f"{doc} holds the rules for {path}", f"read {doc}, then make this edit again")
