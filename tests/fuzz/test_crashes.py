"""The fuzzer's targets on their seeds, so that they keep working, and on every input that once crashed."""

import pytest

from tests.fuzz import targets

CRASHES = [
    (targets.shell, b"ls ~a\0b"),
    (targets.payload, b'{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": "{ ls; }"}'),
]


@pytest.fixture(autouse=True)
def in_a_scratch_repository(repo, in_process, monkeypatch):
    monkeypatch.chdir(repo.path)


@pytest.mark.parametrize("target", targets.SEEDS, ids=lambda target: target.__name__)
def test_the_seeds(target):
    for seed in targets.SEEDS[target]:
        target(seed.encode())


@pytest.mark.parametrize(("target", "data"), CRASHES)
def test_an_input_that_once_crashed(target, data):
    target(data)
