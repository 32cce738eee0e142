"""Walks the chain, and names each place where it was changed."""

import json
import os
import re
from contextlib import suppress

from gates.audit import lines, writer
from gates.audit.lines import Link
from gates.audit.reading import newer_format, stored_lines
from gates.errors import CannotCheck
from gates.limits import MAX_AUDIT_FAULTS
from gates.text import plural


class Verification:
    """`anchor` is the hash, or the start of the hash, of an entry that must still be there."""

    def __init__(self, folder: str, anchor: str | None = None) -> None:
        if anchor is not None and not re.fullmatch(r"[0-9a-f]{16,64}", anchor := anchor.strip().lower()):
            raise CannotCheck("that is not an entry's hash", "give at least 16 digits of one that `--verify` printed")
        self.entries = 0
        self.last = Link()
        self.fault_count = 0
        self.faults: list[str] = []  # the first few
        self.torn_count = 0
        self.torn: list[str] = []
        self.retired = 0  # retention has deleted the entries up to this one
        self._first: tuple[str, Link] | None = None  # the first entry's place, and what it follows
        self._place = ""  # the last entry's
        self._damaged = 0  # lines since then that fail their hash
        self._anchor = anchor
        # The head first: while others write, the files can then only be ahead of it.
        self._head = _read_head(folder)
        for day, number, line in stored_lines(folder):
            self._check_line(f"{day}{lines.SUFFIX}:{number}", line)
        self._check_ends(folder)
        self.waiting = len(writer.waiting(folder))

    def _check_line(self, place: str, line: bytes) -> None:
        links = lines.unchained(line)
        if links:
            self._check_entry(place, line, *links)
        elif lines.is_torn(line):
            self.torn_count += 1
            self.torn = [*self.torn, place][:MAX_AUDIT_FAULTS]
        else:
            self._damaged += 1
            self._fault(place, "this line was edited or inserted: it does not match its hash")

    def _check_entry(self, place: str, line: bytes, before: Link, own: Link) -> None:
        if not line.startswith(lines.START):
            raise newer_format()
        missing = before.seq - self.last.seq
        if self._first is None:
            self._first = place, before._replace(seq=max(0, before.seq - self._damaged))
        elif missing < 0:
            self._fault(place, f"entry {own.seq} is repeated or out of order: it stands after entry {self.last.seq}")
        elif missing > self._damaged:
            gone = _were_removed(self.last.seq + 1, before.seq)
            self._fault(place, f"{gone} between {self._place} and this line")
        elif not missing and before != self.last:
            self._fault(self._place, f"entry {self.last.seq} was replaced: the next one follows another hash")
        if self._head and own.seq == self._head.seq and own != self._head:
            self._fault(place, f"entry {own.seq} was replaced: the head file holds another hash")
        if b'"event":"retention"' in line:
            self.retired = max(self.retired, json.loads(line).get("through", 0))
        elif b'"event":"head-lost"' in line:
            self._fault(place, "the head file was missing here, so entries just before this one may have been removed")
        if self._anchor and own.hash.startswith(self._anchor):
            self._anchor = None
        self.entries += 1
        self.last, self._place, self._damaged = own, place, 0

    def _check_ends(self, folder: str) -> None:
        if self._first and self._first[1].seq > self.retired:
            place, before = self._first
            self._fault(place, f"{_were_removed(self.retired + 1, before.seq)} before this line")
        if self._head and self._head.seq > self.last.seq + self._damaged:
            gone = _were_removed(self.last.seq + 1, self._head.seq)
            self._fault(self._place or lines.HEAD, f"{gone} from the end of the trail")
        elif self._head is None and self.entries and _read_head(folder) is None:  # the first write may just have come
            self._fault(lines.HEAD, "the head file is missing or damaged, so the last entries may have been removed")
        if self._anchor:
            self._fault(self._anchor, "no entry has this hash: it was removed, or the chain was rewritten")

    def _fault(self, place: str, what: str) -> None:
        self.fault_count += 1
        if len(self.faults) < MAX_AUDIT_FAULTS:
            self.faults.append(f"{place}: {what}")

    def describe(self) -> list[str]:
        said = [f"error: {fault}" for fault in self.faults]
        if self.fault_count > len(self.faults):
            said.append(f"and {self.fault_count - len(self.faults):,} more")
        if self.torn:
            lost = plural(self.torn_count, "unfinished line")
            said.append(f"note: {lost}, as a killed writer leaves: {', '.join(self.torn)}")
        if self.retired:
            said.append(f"note: `audit.retention_days` deleted the entries up to {self.retired}")
        if self.waiting:
            waits = "1 entry waits" if self.waiting == 1 else f"{self.waiting:,} entries wait"
            said.append(f"note: {waits} to be chained, since another process holds the lock on the head file")
        count = f"{self.entries:,} {'entry' if self.entries == 1 else 'entries'}"
        if self.fault_count:
            return [*said, f"broken: {plural(self.fault_count, 'fault')} in {count}"]
        return [*said, f"intact: {count}" + (f", last hash {self.last.hash}" if self.entries else "")]


def _were_removed(first: int, last: int) -> str:
    return f"entry {first} was removed" if first == last else f"entries {first} to {last} were removed"


def _read_head(folder: str) -> Link | None:
    with suppress(FileNotFoundError), open(os.path.join(folder, lines.HEAD), "rb", opener=writer.open_private) as file:
        writer.acquire(file.fileno())  # or a read might see half of a write
        known = lines.parse_head(file.read(lines.HEAD_BYTES))
        return known[0] if known else None
    return None
