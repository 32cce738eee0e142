"""Running the rules over many blobs, on all cores when the job is large."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from gates.errors import CannotCheck
from gates.limits import MAX_FILE_BYTES, MEBIBYTE
from gates.model import Blobs, Skipped
from gates.progress import with_progress
from gates.rules.model import Hit, Unscannable
from gates.rules.scanner import Scanner

Text = tuple[str, str]  # a path, and the blob at it: what a rule finds depends on both
Outcome = Sequence[Hit] | Skipped

_BATCH = 100
_WORTH_WORKERS = 600  # with fewer texts, starting processes costs more than it saves
_MOST_WORKERS = 8
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"

_worker: tuple[Scanner, Blobs]  # set in each worker process


def scan_texts(scanner: Scanner, blobs: Blobs, texts: Sequence[Text]) -> Iterator[Outcome]:
    """One outcome for each text, in order."""
    batches = [texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH)]
    workers = min(os.cpu_count() or 1, _MOST_WORKERS) if len(texts) >= _WORTH_WORKERS else 1
    scanned: Iterable[list[Outcome]]
    if workers > 1:
        scanned = _in_workers(scanner, blobs, batches, workers)
    else:
        scanned = (_scan_batch(scanner, blobs, batch) for batch in batches)
    for outcomes in with_progress(scanned, len(texts), "Scanning"):
        yield from outcomes


def _scan_batch(scanner: Scanner, blobs: Blobs, texts: Sequence[Text]) -> list[Outcome]:
    contents = blobs.stream([blob for _, blob in texts])
    return [_scan(scanner, content, path) for (path, _), content in zip(texts, contents, strict=True)]


def _scan(scanner: Scanner, content: bytes, path: str) -> Outcome:
    try:
        if len(content) > MAX_FILE_BYTES:
            scanner.scan(content[:MEBIBYTE], path)  # only to learn whether it is text
            return Skipped(path, f"text larger than the limit of {MAX_FILE_BYTES // MEBIBYTE} MiB", fatal=True)
        hits = scanner.scan(content, path)
    except Unscannable as reason:
        return Skipped(path, str(reason))
    return Skipped(path, "its content is stored in Git LFS") if not hits and content.startswith(_LFS_POINTER) else hits


def _in_workers(scanner: Scanner, blobs: Blobs, batches: list[Sequence[Text]], count: int) -> Iterator[list[Outcome]]:
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    scanner.prepare()
    # A forked worker starts with the rules loaded, and does not import a library user's main module again.
    context = multiprocessing.get_context("fork" if hasattr(os, "fork") else "spawn")
    pool = ProcessPoolExecutor(count, context, _start_worker, (scanner, blobs))
    try:
        with _interrupts_held():
            outcomes = pool.map(_work, batches)
        yield from outcomes
    except BrokenProcessPool:
        raise CannotCheck("a scan worker was killed", "run the command again, with more memory if it ran out") from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker that got Ctrl-C between its fork and its start would print a traceback."""
    import signal

    if not hasattr(os, "fork"):
        yield
        return
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


def _start_worker(scanner: Scanner, blobs: Blobs) -> None:
    import signal
    import threading

    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    _worker = scanner, blobs.reopened()


def _leave_with_parent() -> None:
    """A worker that outlived a killed parent would hold its output open, and whoever reads that would hang."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(texts: Sequence[Text]) -> list[Outcome]:
    return _scan_batch(*_worker, texts)
