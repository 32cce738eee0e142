"""What a set of file changes introduces: the findings in the new blobs, less those in the old ones."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from operator import itemgetter

from gates.checks.merges import is_joined
from gates.checks.scanning import Text, scan_texts
from gates.model import SEVERITY_RANK, Blobs, FileChange, Skipped
from gates.policy import POLICY_FILE, Policy
from gates.rules.catalogue import rule_ids
from gates.rules.model import Hit
from gates.rules.scanner import Scanner
from gates.tuples import NamedTuple

_ALLOWED = -1  # milder than any severity
_GRAVEST = max(SEVERITY_RANK.values())
_NOT_FILES = {"symlink": "a symbolic link, which is not followed", "submodule": "a submodule or nested repository"}


class Sighting(NamedTuple):
    """A hit in a file, or the waiver comment beside one. Both are counted in the same way."""

    key: tuple[str, bytes, str | None]  # the rule, the value and, for a waiver, its reason
    rank: int
    hit: Hit
    file: FileChange | None  # None for a commit message
    allowance: str | None = None  # the reason of the policy's `scan.allow` entry that covers it


def sightings_of(hits: Iterable[Hit], file: FileChange | None, policy: Policy) -> list[Sighting]:
    sightings = []
    for hit in hits:
        allowances = (
            reason
            for rule, paths, reason in policy.scan_allow
            if rule == hit.rule and (not paths or (file is not None and file.path in paths))
        )
        allowance = next(allowances, None)
        rank = SEVERITY_RANK[hit.severity] if allowance is None else _ALLOWED
        sightings.append(Sighting((hit.rule, hit.value, None), rank, hit, file, allowance))
        if hit.waiver is not None:
            sightings.append(Sighting((hit.rule, hit.value, hit.waiver), _ALLOWED, hit, file))
    return sightings


def offset(new: list[Sighting], old: list[Sighting]) -> tuple[list[Sighting], list[Sighting]]:
    """What is left of each once every old sighting has cancelled at most one new one that is no graver."""
    # Equal lines pair off first, so that among equal values the one on a changed line is left.
    new, old = _pair_off(new, old, lambda sighting: (sighting.key, _wording(sighting.hit)))
    return _pair_off(new, old, lambda sighting: sighting.key)


def _pair_off(
    new: list[Sighting], old: list[Sighting], identity: Callable[[Sighting], Hashable]
) -> tuple[list[Sighting], list[Sighting]]:
    if not (new and old):
        return new, old
    unpaired = defaultdict(list)
    for sighting in old:
        unpaired[identity(sighting), sighting.rank].append(sighting)
    left = []
    for sighting in new:
        name = identity(sighting)
        for rank in range(sighting.rank, _GRAVEST + 1):
            if unpaired.get((name, rank)):
                unpaired[name, rank].pop()
                break
        else:
            left.append(sighting)
    return left, [sighting for group in unpaired.values() for sighting in group]


class Ledger:
    """Scans each text once, and old ones only when a new one has a finding."""

    def __init__(self, scanner: Scanner, blobs: Blobs, policy: Policy) -> None:
        self._scanner, self._blobs, self._policy = scanner, blobs, policy
        self._scanned: set[Text] = set()
        self._skipped: dict[Text, Skipped] = {}
        self._found: dict[str, dict[str | None, Sequence[Hit]]] = {}  # by path and blob; most paths have nothing

    def arrivals(self, changes: Sequence[Sequence[FileChange]]) -> list[list[Sighting]]:
        """For each set of changes, what its files have that the same files did not have before."""
        files = [file for files in changes for file in files if _edited(file)]
        self._scan((file.path, file.new) for file in files if file.new and file.kind == "file")
        gaining = (file for file in files if file.new in self._found.get(file.path, ()))
        self._scan((file.path, blob) for file in gaining for blob in file.old)
        return [self._balance(files)[0] for files in changes]

    def departures(self, changes: Sequence[Sequence[FileChange]]) -> list[list[Sighting]]:
        """For each set of changes, what its files have lost."""
        files = [file for files in changes for file in files if _edited(file)]
        self._scan((file.path, blob) for file in files for blob in file.old)
        losing = (file for file in files if file.kind == "file" and self._hits(file, file.old))
        self._scan((file.path, file.new) for file in losing if file.new)
        return [self._balance(files)[1] for files in changes]

    def pinpointed(self, sightings: Sequence[Sighting]) -> list[Sighting]:
        """The same, each moved to the copy that is new where its file now has several equal lines."""
        groups = defaultdict(list)
        for place, sighting in enumerate(sightings):
            if sighting.file and sighting.file.old:
                groups[sighting.file, _wording(sighting.hit)].append(place)
        copies = defaultdict(list)
        for file in {file for file, _ in groups}:
            for hit in self._hits(file, [file.new]):
                copies[file, _wording(hit)].append(hit)
        kept_lines = cache(lambda file: _kept_lines(self._blobs.read(file.old[0]), self._blobs.read(file.new)))
        result = list(sightings)
        for (file, wording), places in groups.items():
            if len(hits := copies[file, wording]) > len(places):
                hits.sort(key=lambda hit: (hit.line in kept_lines(file), -hit.line))
                for place, hit in zip(places, hits, strict=False):
                    result[place] = result[place]._replace(hit=hit)
        return result

    def skipped(self, file: FileChange) -> Skipped | None:
        """Why a changed file's new content went unscanned, if it did."""
        if file.new is None:
            return None
        if file.kind != "file":
            return Skipped(file.path, _NOT_FILES[file.kind])
        return self._skipped.get((file.path, file.new)) if _edited(file) else None

    def _scan(self, texts: Iterable[Text]) -> None:
        # By path, since git stores a file's versions as deltas of one another and keeps the latest ones unpacked.
        wanted = sorted(dict.fromkeys(text for text in texts if text not in self._scanned), key=itemgetter(0))
        self._scanned.update(wanted)
        if excluded := self._policy.scan_exclude:
            self._skipped |= {
                text: Skipped(text[0], "excluded by the policy") for text in wanted if text[0] in excluded
            }
            wanted = [text for text in wanted if text not in self._skipped]
        for (path, blob), outcome in scan_texts(self._scanner, self._blobs, wanted):
            if isinstance(outcome, Skipped):
                self._skipped[path, blob] = outcome
            else:
                self._found.setdefault(path, {})[blob] = self._less_own_definitions(path, outcome)

    def _less_own_definitions(self, path: str, hits: Sequence[Hit]) -> Sequence[Hit]:
        """A team's rule often matches its own pattern, in the file that defines it."""
        if path not in (POLICY_FILE, *self._policy.scan_rule_files):
            return hits
        own = {rule.id for rule in self._policy.scan_rules}.difference(rule_ids())
        return [hit for hit in hits if hit.rule not in own]

    def _hits(self, file: FileChange, blobs: Iterable[str | None]) -> list[Hit]:
        by_blob = self._found.get(file.path)
        return [hit for blob in blobs for hit in by_blob.get(blob, ())] if by_blob else []

    def _inherited(self, file: FileChange) -> list[Hit]:
        """The old hits. A line that several parents of a merge share is one, unless the merge only joined them."""
        hits = self._hits(file, file.old[:1])
        for blob in file.old[1:]:
            shared = Counter(map(_wording, hits))
            for hit in self._hits(file, [blob]):
                shared[_wording(hit)] -= 1
                hits += [hit] * (shared[_wording(hit)] < 0)
        if len(file.old) > 1 and len(self._hits(file, [file.new])) > len(hits) and is_joined(file, self._blobs):
            return self._hits(file, file.old)
        return hits

    def _balance(self, files: Iterable[FileChange]) -> tuple[list[Sighting], list[Sighting]]:
        """What the files gain and what they lose, each by itself."""
        gained: list[Sighting] = []
        lost: list[Sighting] = []
        for file in files:
            if file.path in self._found and _edited(file):
                new, old = self._hits(file, [file.new]), self._inherited(file)
                if _substance(new) != _substance(old):
                    left = offset(sightings_of(new, file, self._policy), sightings_of(old, file, self._policy))
                    gained += left[0]
                    lost += left[1]
        return gained, lost


def _edited(file: FileChange) -> bool:
    """False where only the mode changed."""
    return file.old != (file.new,)


def _substance(hits: list[Hit]) -> list[tuple[str, bytes, str, str | None]]:
    return [(hit.rule, hit.value, hit.severity, hit.waiver) for hit in hits]


def _wording(hit: Hit) -> Hashable:
    return hit.rule, hit.value, hit.line_id, hit.waiver


def _kept_lines(old: bytes, new: bytes) -> set[int]:
    """The numbers of the new lines that the old text had too."""
    before, after = old.split(b"\n"), new.split(b"\n")
    shortest = min(len(before), len(after))
    head = next((at for at in range(shortest) if before[at] != after[at]), shortest)
    tail = next((at for at in range(shortest - head) if before[-1 - at] != after[-1 - at]), shortest - head)
    # Between the ends, a line is taken to be old if it stood between the same two lines. A real diff is quadratic.
    triples = set(zip(before, before[1:], before[2:], strict=False))
    middle = (at + 1 for at in range(head, len(after) - tail) if tuple(after[at - 1 : at + 2]) in triples)
    return {*range(1, head + 1), *middle, *range(len(after) - tail + 1, len(after) + 1)}
