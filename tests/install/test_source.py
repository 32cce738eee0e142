import pytest

from gates.errors import CannotCheck
from gates.install.source import Source, find_source


@pytest.fixture
def installed_from(tmp_path, monkeypatch, in_process):
    """Puts pip's record of an installation first on the import path."""

    def record(text):
        folder = tmp_path / "site/git_gates-0.1.0.dist-info"
        folder.mkdir(parents=True)
        (folder / "METADATA").write_text("Name: git-gates\n")
        (folder / "direct_url.json").write_text(text.replace("'", '"'))
        monkeypatch.syspath_prepend(folder.parent)

    return record


@pytest.mark.parametrize(
    "option, url, revision",
    [
        ("https://git.example/a/b@v1", "https://git.example/a/b", "v1"),
        ("git+https://git.example/a/b.git@release/1", "https://git.example/a/b.git", "release/1"),
        ("https://me:hunter2@git.example:8443/b@v1", "https://git.example:8443/b", "v1"),
        ("https://a-token@git.example/b?token=x@v1", "https://git.example/b", "v1"),
        ("git@git.example:a/b.git@v1", "ssh://git@git.example/a/b.git", "v1"),
        ("ssh://git:hunter2@git.example/b@v1", "ssh://git@git.example/b", "v1"),
        ("/srv/my tools@v1", "file:///srv/my%20tools", "v1"),
    ],
)
def test_the_option_gives_a_url_without_credentials(option, url, revision):
    assert find_source(option) == Source(url, revision)


@pytest.mark.parametrize("option", ["https://me:hunter2@git.example/b@$(id)", "https://a;b/c@v1", "https://[/b@v1"])
def test_what_a_shell_would_act_on_is_refused_and_not_repeated(option, installed_from):
    installed_from("{'url': 'file:///a.whl', 'archive_info': {}}")
    with pytest.raises(CannotCheck) as refusal:
        find_source(option)
    assert "hunter2" not in str(refusal.value)


def test_an_install_from_git_is_pinned_to_its_commit(installed_from):
    installed_from("{'url': 'https://me:hunter2@git.example/b', 'vcs_info': {'vcs': 'git', 'commit_id': 'abc'}}")
    assert find_source(None).requirement == "git+https://git.example/b@abc"
    assert find_source("https://mirror.example/b") == Source("https://mirror.example/b", "abc")


def test_an_install_from_a_clone_names_the_remote_only_if_that_has_the_commit(installed_from, repo):
    repo.add_remote()
    repo.git("remote", "set-url", "origin", "git@git.example:b.git")
    installed_from(f"{{'url': '{repo.path.as_uri()}', 'dir_info': {{}}}}")
    assert find_source(None) == Source("ssh://git@git.example/b.git", repo.git("rev-parse", "HEAD"))
    unpushed = repo.commit()
    assert find_source(None) == Source(repo.path.as_uri(), unpushed)


def test_an_install_from_a_wheel_has_no_source(installed_from):
    installed_from("{'url': 'file:///a.whl', 'archive_info': {}}")
    assert find_source(None) is None
    with pytest.raises(CannotCheck, match="no revision"):
        find_source("https://git.example/b")
