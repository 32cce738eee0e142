import io
import sys

import pytest

from gates import progress


class Screen(io.StringIO):
    def __init__(self, is_terminal):
        super().__init__()
        self.isatty = lambda: is_terminal


@pytest.mark.parametrize(
    ("is_terminal", "patience", "shown"), [(True, -1, True), (True, 600, False), (False, -1, False)]
)
def test_a_bar_shows_only_on_a_terminal_once_the_work_is_long(monkeypatch, is_terminal, patience, shown):
    monkeypatch.setattr(sys, "stderr", Screen(is_terminal))
    monkeypatch.setattr(progress, "_PATIENCE_SECONDS", patience)
    monkeypatch.setenv("TERM", "xterm")
    batches = [[1, 2], [3], [4, 5]]
    assert list(progress.with_progress(batches, 5, "Scanning")) == batches
    assert ("Scanning" in sys.stderr.getvalue()) == shown
