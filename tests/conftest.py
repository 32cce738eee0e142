import os

import pytest

from tests.sandbox import Sandbox


@pytest.fixture(scope="session", autouse=True)
def cache_home(tmp_path_factory):
    """One cache for the whole run, so that rules compile once."""
    cache = tmp_path_factory.mktemp("cache")
    os.environ.update(XDG_CACHE_HOME=str(cache))
    return cache


@pytest.fixture
def sandbox(tmp_path, cache_home):
    return Sandbox(tmp_path, cache_home)


@pytest.fixture
def repo(sandbox):
    """A repository with one commit on main."""
    repo = sandbox.repo()
    repo.commit({"README.md": "# Shop\n"}, "Start")
    return repo


@pytest.fixture
def feature(repo):
    """The same, on a new branch."""
    repo.git("switch", "-qc", "feature")
    return repo


@pytest.fixture
def hooked(repo):
    """A repository that has adopted the gates, with their hooks installed and main pushed to a remote."""
    assert repo.gates("init").returncode == 0
    repo.commit({}, "Adopt the gates")
    repo.remote = repo.add_remote()
    return repo


@pytest.fixture
def in_process(sandbox, monkeypatch):
    """Gives library calls the sandbox's environment in place of this shell's."""
    for name in list(os.environ):
        monkeypatch.delenv(name)
    for name, value in sandbox.env.items():
        monkeypatch.setenv(name, value)
