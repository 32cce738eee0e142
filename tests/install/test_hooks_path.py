"""Hooks that live elsewhere: a tracked folder, a global one, husky's and lefthook's."""

import os
import shutil
import sys

import pytest

from tests.install.support import (
    GUI_PATH,
    RECORDER,
    assert_gated,
    ran,
    refused,
    script,
    snapshot,
    succeed,
    two_branches,
)
from tests.sandbox import AGENT_SHELL, BIN, Repo, leak

GEMINI_SHELL = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.hooksPath", "GIT_CONFIG_VALUE_0": ""}


@pytest.fixture
def tracked(repo):
    for name in ("pre-commit", "pre-push"):
        script(repo.path / ".githooks" / name, RECORDER + "exit 0\n")
    repo.commit()
    repo.add_remote()
    repo.git("config", "core.hooksPath", ".githooks")
    return repo


@pytest.fixture
def shared(repo):
    folder = repo.sandbox.home / "all hooks"
    for name in ("pre-commit", "post-commit"):
        script(folder / name)
    repo.git("config", "--global", "core.hooksPath", "~/all hooks")
    return folder


def tool(sandbox, name):
    """Puts a real hook manager on the sandbox's PATH."""
    if not (shutil.which(name) and shutil.which("node")):
        pytest.skip(f"{name} is not on PATH")
    sandbox.env["PATH"] += "".join(os.pathsep + os.path.dirname(shutil.which(program)) for program in (name, "node"))


def test_a_tracked_folder_gets_no_path_of_this_machine(tracked):
    succeed(tracked.gates("init"))
    assert tracked.git("config", "core.hooksPath") == ".githooks"
    for hook in (tracked.path / ".githooks").iterdir():
        assert str(BIN) not in hook.read_text()
    assert_gated(tracked, GUI_PATH)
    assert ran(tracked) == ["pre-commit "]
    succeed(tracked.run("git", "push", env=GUI_PATH))
    assert ran(tracked)[1].startswith(f"refs/heads/main {tracked.git('rev-parse', 'HEAD')}")


def test_a_colleague_without_the_tool_is_told_and_one_with_it_is_gated(tracked):
    succeed(tracked.gates("init"))
    tracked.commit()
    clone = tracked.sandbox.clone(tracked, "clone", "-c", "core.hooksPath=.githooks")
    refused(clone.try_commit({"a.md": "a"}, env=GUI_PATH), "run `gates init`")
    assert "looks for `gates` on PATH" in succeed(clone.gates("doctor"))
    assert_gated(clone)
    succeed(clone.gates("init"))
    assert not clone.git("status", "--porcelain")
    assert_gated(clone, GUI_PATH)


def test_an_agent_cannot_edit_the_gates_out_of_a_tracked_hook(tracked):
    succeed(tracked.gates("init"))
    tracked.commit()
    hook = tracked.path / ".githooks/pre-push"
    text = hook.read_text()
    succeed(tracked.try_commit({".githooks/pre-push": text.replace("exit 0", "echo done")}, env=AGENT_SHELL))
    weakened = text.replace('"$@" || exit', '"$@" || true')
    refused(tracked.try_commit({".githooks/pre-push": weakened}, env=AGENT_SHELL), "protected-path")


@pytest.mark.parametrize("language", ["shell", "python"])
def test_uninstall_restores_a_tracked_folder(tracked, language):
    if language == "python":
        script(tracked.path / ".githooks/commit-msg", f"#!{sys.executable}\nimport sys\nsys.exit('too short')\n")
    before = snapshot(tracked)
    succeed(tracked.gates("init"))
    installed = snapshot(tracked)
    succeed(tracked.gates("init"))
    assert snapshot(tracked) == installed
    refused(
        tracked.run("git", "commit", "--allow-empty", "-m", leak()), "too short" if language == "python" else "SEC-"
    )
    succeed(tracked.gates("uninstall"))
    assert snapshot(tracked) == before


def test_a_global_folder_is_left_alone_and_keeps_running(repo, shared):
    succeed(repo.gates("init"))
    assert {hook.read_text() for hook in shared.iterdir()} == {RECORDER}
    assert_gated(repo)
    assert ran(repo)[-2:] == ["pre-commit ", "post-commit "]
    succeed(repo.sandbox.repo("other").try_commit({"client.py": leak()}))


def test_with_a_global_folder_worktrees_and_a_moved_repository_stay_gated(repo, shared):
    succeed(repo.gates("init"))
    repo.git("worktree", "add", "-q", "../linked")
    linked = Repo(repo.sandbox.root / "linked", repo.sandbox)
    assert_gated(linked)
    succeed(linked.gates("doctor"))
    repo.path = repo.path.rename(repo.path.with_name("moved"))
    assert_gated(repo)


def test_a_new_global_hook_is_noticed_and_uninstall_restores_the_setting(repo, shared):
    before = snapshot(repo)
    succeed(repo.gates("init"))
    script(shared / "post-merge")
    refused(repo.gates("doctor"), "post-merge")
    succeed(repo.gates("init"))
    succeed(repo.gates("doctor"))
    succeed(repo.gates("uninstall"))
    assert snapshot(repo) == before


@pytest.mark.parametrize("value", ["", "/dev/null", "../elsewhere"])
def test_a_local_setting_that_leads_outside_is_restored(repo, value):
    repo.git("config", "core.hooksPath", value)
    before = snapshot(repo)
    succeed(repo.gates("init"))
    refused(repo.run("git", "commit", "--allow-empty", "-m", leak()), "SEC-")
    succeed(repo.gates("uninstall"))
    assert snapshot(repo) == before


def test_a_shell_that_switches_hooks_off_does_not_mislead_init(repo):
    assert "this shell overrides core.hooksPath" in succeed(repo.gates("init", env=GEMINI_SHELL))
    assert "hookspath" not in repo.git("config", "--list")
    assert_gated(repo)


@pytest.mark.parametrize("first", ["husky", "gates"])
def test_husky(repo, first):
    tool(repo.sandbox, "husky")
    repo.commit(
        {".husky/pre-commit": 'echo lint >> "$HOME/ran"\n', "package.json": '{"scripts": {"prepare": "husky"}}'}
    )
    repo.add_remote()
    if first == "husky":
        succeed(repo.run("husky"))
    succeed(repo.gates("init"))
    succeed(repo.run("husky"))  # as every `npm install` does
    succeed(repo.gates("doctor"))
    assert_gated(repo, GUI_PATH)
    assert ran(repo) == ["lint"]
    two_branches(repo)
    refused(repo.run("git", "push", "origin", "a-clean", "b-leaky"), "SEC-")
    succeed(repo.gates("uninstall"))
    assert sorted(os.listdir(repo.path / ".husky")) == ["_", "pre-commit"]
    assert (repo.path / ".husky/pre-commit").read_text() == 'echo lint >> "$HOME/ran"\n'


def test_lefthook(repo):
    tool(repo.sandbox, "lefthook")
    config = "".join(
        f'{name}:\n  commands:\n    lint:\n      run: echo lint >> "$HOME/ran"\n' for name in ("pre-commit", "pre-push")
    )
    repo.commit({"lefthook.yml": config})
    repo.add_remote()
    succeed(repo.run("lefthook", "install"))
    succeed(repo.gates("init"))
    for _ in range(2):
        assert "warning  lefthook" not in succeed(repo.gates("doctor"))
        assert_gated(repo)
        assert ran(repo) == ["lint"]
        succeed(repo.run("lefthook", "install"))  # as every `npm install` does
    succeed(repo.try_commit({"lefthook.yml": "colors: false\n" + repo.git("show", ":lefthook.yml")}, env=AGENT_SHELL))
    refused(repo.try_commit({"lefthook.yml": config}, env=AGENT_SHELL), "protected-path")
    repo.git("reset", "--hard", "HEAD~")
    two_branches(repo)
    refused(repo.run("git", "push", "origin", "a-clean", "b-leaky"), "SEC-")
    succeed(repo.gates("uninstall"))
    assert (repo.path / "lefthook.yml").read_text() == config
    succeed(repo.run("git", "push", "origin", "b-leaky"))


@pytest.mark.parametrize("config", ["rc: ~/.lefthookrc\n", "colors: false", "colors: false\r\n", "{colors: false}\n"])
def test_lefthooks_configuration_is_restored_and_its_own_rc_is_kept(repo, config):
    repo.commit({"lefthook.yml": config})
    said = succeed(repo.gates("init"))
    assert ("added the gates to lefthook.yml" in said) == config.startswith("colors")
    assert ("warning  lefthook" in said) != config.startswith("colors")
    succeed(repo.gates("uninstall"))
    assert not repo.git("status", "--porcelain")
