"""A progress bar, on a terminal only and only once the work has proved to be long."""

import sys
import time
from collections.abc import Generator, Iterator

_PATIENCE_SECONDS = 1.0


def with_progress(numbers: Iterator[int], total: int, description: str) -> Generator[int, None, None]:
    """The numbers of jobs as they are begun. They rise towards `total`, and skip those that others have taken."""
    started = time.monotonic()
    for number in numbers:
        yield number
        if time.monotonic() - started > _PATIENCE_SECONDS and sys.stderr.isatty():
            break
    else:
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        bar = progress.add_task(description, total=total, completed=number)
        for number in numbers:
            progress.update(bar, completed=number)
            yield number
