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
    assert list(progress.with_progress(iter([0, 1, 4]), 5, "Scanning")) == [0, 1, 4]
    assert ("Scanning" in sys.stderr.getvalue()) == shown
