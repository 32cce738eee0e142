"""Running the rules over many blobs, on all cores when the job is large."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from typing import Any

from gates.limits import MAX_FILE_BYTES, MEBIBYTE
from gates.model import Blobs, Skipped
from gates.rules.model import Hit, Unscannable
from gates.rules.scanner import Scanner

Text = tuple[str, str]  # a path, and the blob at it: what a rule finds depends on both
Outcome = Sequence[Hit] | Skipped

_BATCH = 30
_MOST_STRETCHED = 10
_TEXTS_PER_FORK = 150  # with fewer, a process costs more than it saves
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


def scan_texts(scanner: Scanner, blobs: Blobs, texts: Sequence[Text]) -> Iterable[tuple[Text, Outcome]]:
    """The texts that have hits or were not scanned."""
    if len(texts) <= _BATCH:
        return _scan_batch(scanner, blobs, texts)
    from gates.progress import with_progress
    from gates.workers import MOST_JOBS, cores, shared_out

    batches = _batches(texts, max(_BATCH, len(texts) // MOST_JOBS + 1))

    def scan_here(numbers: Iterable[int], blobs: Blobs = blobs) -> list[tuple[Text, Outcome]]:
        return [found for number in numbers for found in _scan_batch(scanner, blobs, batches[number])]

    def scan_in_fork(numbers: Iterator[int]) -> list[tuple[Text, Any]]:
        return [(text, _plain(outcome)) for text, outcome in scan_here(numbers, blobs.reopened())]

    def scan_with_progress(numbers: Iterator[int]) -> list[tuple[Text, Outcome]]:
        with closing(with_progress(numbers, len(batches), "Scanning")) as shown:  # the bar goes before any error comes
            return scan_here(shown)

    scanner.prepare()
    forks = min(cores() - 1, len(texts) // _TEXTS_PER_FORK)
    own, *others = shared_out(len(batches), forks, scan_with_progress, scan_in_fork)
    return chain(own, ((text, _restored(plain)) for found in others for text, plain in found))


def _batches(texts: Sequence[Text], size: int) -> list[Sequence[Text]]:
    """A path's versions stay together where they can, since each is scanned by way of the one before."""
    batches, start = [], 0
    while start < len(texts):
        end = start + size
        while end < min(len(texts), start + _MOST_STRETCHED * size) and texts[end][0] == texts[end - 1][0]:
            end += 1
        batches.append(texts[start:end])
        start = end
    return sorted(batches, key=len, reverse=True)  # so that no process is left alone with a long one


def _scan_batch(scanner: Scanner, blobs: Blobs, texts: Sequence[Text]) -> list[tuple[Text, Outcome]]:
    contents = zip(texts, blobs.stream([blob for _, blob in texts]), strict=True)
    return [(text, outcome) for text, content in contents if (outcome := _scan(scanner, content, text[0]))]


def _scan(scanner: Scanner, content: bytes, path: str) -> Outcome:
    try:
        if len(content) > MAX_FILE_BYTES:
            scanner.scan(content[:MEBIBYTE], path)  # only to learn whether it is text
            return Skipped(path, f"text larger than the limit of {MAX_FILE_BYTES // MEBIBYTE} MiB", fatal=True)
        hits = scanner.scan(content, path)
    except Unscannable as reason:
        return Skipped(path, str(reason))
    return Skipped(path, "its content is stored in Git LFS") if not hits and content.startswith(_LFS_POINTER) else hits


def _plain(outcome: Outcome) -> object:
    return tuple(outcome) if isinstance(outcome, Skipped) else list(map(tuple, outcome))


def _restored(plain: Any) -> Outcome:
    return Skipped._make(plain) if isinstance(plain, tuple) else list(map(Hit._make, plain))
