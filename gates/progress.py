"""A progress bar, on a terminal only and only once the work has proved to be long."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

_PATIENCE_SECONDS = 1.0

Batch = TypeVar("Batch", bound=Sized)


def with_progress(batches: Iterable[Batch], total: int, description: str) -> Iterator[Batch]:
    """`total` is the sum of the batches' lengths."""
    rest, done, started = iter(batches), 0, time.monotonic()
    for batch in rest:
        yield batch
        done += len(batch)
        if done < total and time.monotonic() - started > _PATIENCE_SECONDS and sys.stderr.isatty():
            break
    else:
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        bar = progress.add_task(description, total=total, completed=done)
        for batch in rest:
            yield batch
            progress.advance(bar, len(batch))
