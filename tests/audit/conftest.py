import time

import pytest

from gates.audit import record
from gates.policy import Policy


@pytest.fixture
def add(repo, in_process, monkeypatch):
    """Records a tool call in `repo`, as if some days ago."""

    def add(target="ls", days_ago=0, outcome="passed", policy=None, **details):
        then = time.time() - days_ago * 86400
        with monkeypatch.context() as clock:
            clock.setattr(time, "time", lambda: then)
            record(str(repo.path / ".git"), policy or Policy(), "tool", "Bash", target, outcome, "claude", **details)

    return add


@pytest.fixture
def three_days(add):
    """Entries 1 to 9, three a day, the last of them today."""
    for number in range(9):
        add(f"step {number + 1}", days_ago=(2 - number // 3) * 10)
