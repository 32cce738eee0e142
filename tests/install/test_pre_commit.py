"""Under the real pre-commit, and prek if it is on PATH."""

import pytest

from gates.install.pre_commit_config import Config
from tests.install.support import GUI_PATH, assert_gated, ran, refused, script, snapshot, succeed, two_branches
from tests.sandbox import AGENT_SHELL, TRAILER, WEAK_HASH, leak

CONFIG = ".pre-commit-config.yaml"
LINT = """\
repos:
  - repo: local
    hooks:
      - {id: lint, name: lint, language: system, entry: sh -c 'echo lint >> "$HOME/ran"', always_run: true}
"""


@pytest.fixture
def init(repo, manager, published):
    return lambda: succeed(repo.gates("init", "--pre-commit", "--source", published.path.as_uri()))


@pytest.fixture
def managed(repo, init):
    init()
    repo.commit({}, "Adopt the gates")
    repo.remote = repo.add_remote()
    return repo


def gates_runs(repo):
    """How often the gates have judged a push."""
    return sum(path.read_text().count('"pre-push"') for path in (repo.path / ".git").rglob("*.jsonl"))


def test_all_files_scans_what_is_tracked_with_or_without_staged_work(managed, manager):
    succeed(managed.run(manager, "run", "--all-files"))
    managed.commit({"-old client.py": leak()})
    managed.write({"untracked.py": WEAK_HASH})
    assert "CRY-001" not in refused(managed.run(manager, "run", "--all-files"), "SEC-")
    refused(managed.run(manager, "run"), "SEC-")
    managed.stage({"untracked.py": None, "a.md": "a"})
    refused(managed.run(manager, "run", "--all-files"), "SEC-")


def test_a_plain_run_judges_only_what_the_staged_change_introduces(managed, manager):
    managed.commit({"old.py": WEAK_HASH})
    managed.stage({"old.py": WEAK_HASH + "size = 1\n"})
    succeed(managed.run(manager, "run"))
    managed.stage({"client.py": leak()})
    refused(managed.run(manager, "run"), "SEC-")


def test_named_files_and_ranges(managed, manager):
    managed.commit({"client.py": leak()})
    managed.commit({"a.md": "a"})
    refused(managed.run(manager, "run", "--files", "client.py"), "SEC-")
    succeed(managed.run(manager, "run", "--files", "a.md"))
    refused(managed.run(manager, "run", "--from-ref", "HEAD~2", "--to-ref", "HEAD"), "SEC-")
    succeed(managed.run(manager, "run", "--from-ref", "HEAD~", "--to-ref", "HEAD"))
    refused(managed.run(manager, "run", "--hook-stage", "pre-push"), "SEC-")
    managed.stage({"a.md": "staged"})
    managed.write({"a.md": leak(1)})
    refused(managed.run(manager, "run", "--files", "a.md"), "SEC-")


def test_old_findings_block_no_commit_however_it_is_made(managed):
    managed.commit({"client.py": leak(), "a.md": "a"})
    succeed(managed.run("git", "commit", "--allow-empty", "-m", "Empty"))
    succeed(managed.try_commit({"a.md": None}, "Delete"))
    managed.write({"README.md": leak(1)})
    refused(managed.run("git", "commit", "-am", "All"), "SEC-")


def test_every_ref_of_a_push_is_judged_and_only_once(managed):
    two_branches(managed)
    assert refused(managed.run("git", "push", "origin", "a-clean", "b-leaky"), "SEC-").count("error[") == 1
    assert gates_runs(managed) == 1
    succeed(managed.run("git", "push", "origin", "a-clean"))
    assert gates_runs(managed) == 2
    succeed(managed.run("git", "push", "origin", ":a-clean"))


@pytest.mark.parametrize("commits_first", [True, False])
def test_every_ref_is_judged_in_a_colleagues_clone(managed, manager, commits_first):
    clone = managed.sandbox.clone(managed.remote)
    script(clone.path / ".git/hooks/pre-push")
    succeed(clone.run(manager, "install"))
    two_branches(clone)
    if commits_first:
        succeed(clone.try_commit({"b.md": "b"}))
    else:
        refused(clone.run("git", "push", "origin", "a-clean", "b-leaky"), "push again")
    refused(clone.run("git", "push", "origin", "a-clean", "b-leaky"), "SEC-")
    ran(clone)
    succeed(clone.run("git", "push", "origin", "a-clean"))
    assert len(ran(clone)) == 2


@pytest.mark.parametrize("content, passes", [("clean", True), (leak(), False)], ids=["clean", "leaky"])
def test_a_first_push_to_an_empty_remote_with_pre_commit_alone(managed, manager, content, passes):
    clone = managed.sandbox.clone(managed.remote)
    succeed(clone.run(manager, "install"))
    clone.add_remote("mirror", push=False)
    clone.commit({"client.py": content})
    done = clone.run("git", "push", "mirror", "main")
    assert succeed(done) if passes else refused(done, "SEC-")


def test_a_top_level_filter_cannot_hide_the_message(managed):
    managed.commit({CONFIG: "files: ^src/\n" + (managed.path / CONFIG).read_text()})
    assert_gated(managed)
    managed.git("switch", "-qc", "side", "HEAD~")
    managed.commit({"side.md": "side"})
    refused(managed.run("git", "merge", "main", "-m", f"Merge {leak()}"), "SEC-")


def test_a_merge_introduces_only_what_no_parent_had(managed):
    managed.commit({"client.py": leak()})
    managed.git("switch", "-qc", "side", "HEAD~")
    managed.commit({"side.md": "side"})
    succeed(managed.run("git", "merge", "main", "--no-edit"))


def test_from_a_gui_and_beside_a_module_named_gates(managed):
    managed.commit(dict.fromkeys(("gates.py", "re2.py"), "import os\nos.mkdir('imported')\n"))
    assert_gated(managed, GUI_PATH | {"PYTHONPATH": "."})
    assert not (managed.path / "imported").exists()


def test_other_hooks_run_as_before_and_uninstall_restores_all(repo, manager, init):
    repo.commit({CONFIG: LINT})
    succeed(repo.run(manager, "install"))
    script(repo.path / ".git/hooks/commit-msg")
    before = snapshot(repo)
    init()
    installed = snapshot(repo)
    init()
    succeed(repo.gates("init"))
    assert snapshot(repo) == installed
    succeed(repo.try_commit({}, "Adopt the gates", env=AGENT_SHELL))
    assert TRAILER in repo.message()
    assert ran(repo) == ["lint", "commit-msg .git/COMMIT_EDITMSG"]
    repo.git("reset", "HEAD~")
    succeed(repo.gates("uninstall"))
    assert snapshot(repo) == before


def test_uninstall_leaves_no_hook_that_needs_a_configuration(repo, init):
    before = snapshot(repo)
    init()
    succeed(repo.gates("uninstall"))
    assert snapshot(repo) == before


def test_moving_from_native_hooks_leaves_none_to_run_twice(repo, init):
    script(repo.path / ".git/hooks/pre-commit")
    succeed(repo.gates("init"))
    init()
    assert succeed(repo.gates("doctor")).count(": through pre-commit\n") == 4
    assert refused(repo.try_commit({"client.py": leak()}), "SEC-").count("error[") == 1
    assert ran(repo) == ["pre-commit "]


@pytest.mark.parametrize("order", [("manager", "gates", "manager"), ("gates", "manager", "gates")])
def test_native_hooks_live_beside_pre_commit_in_either_order(repo, manager, order):
    repo.commit({CONFIG: LINT})
    for step in order:
        succeed(repo.gates("init") if step == "gates" else repo.run(manager, "install"))
    succeed(repo.gates("doctor"))
    assert_gated(repo)
    assert ran(repo) == ["lint", "lint"]
    succeed(repo.gates("uninstall"))
    succeed(repo.try_commit({"client.py": leak()}))
    assert ran(repo) == ["lint"]


def test_without_a_source_the_hooks_use_the_installed_command(repo, manager):
    repo.commit({CONFIG: Config(CONFIG, "").with_gates(None, ()).text})
    succeed(repo.run(manager, "install"))
    assert_gated(repo)


def test_where_pre_commit_cannot_be_installed_git_runs_the_gates(repo, published):
    options = ("init", "--pre-commit", "--source", published.path)
    repo.git("config", "core.hooksPath", ".githooks")
    assert "cannot be installed with core.hooksPath" in succeed(repo.gates(*options))
    assert_gated(repo)


def test_an_agent_may_edit_other_hooks_and_not_the_gates(repo, init):
    repo.commit({CONFIG: LINT})
    init()
    repo.commit()
    text = (repo.path / CONFIG).read_text()
    succeed(repo.try_commit({CONFIG: text.replace("name: lint", "name: linter")}, env=AGENT_SHELL))
    refused(
        repo.try_commit({CONFIG: text.replace("      - id: gates-pre-push\n", "")}, env=AGENT_SHELL), "protected-path"
    )


def test_a_stage_that_the_configuration_takes_away_is_run_natively(managed):
    text = (managed.path / CONFIG).read_text()
    managed.commit({CONFIG: text.replace("id: gates-commit-msg\n", "id: gates-commit-msg\n        stages: [manual]\n")})
    refused(managed.gates("doctor"), "problem  commit-msg")
    succeed(managed.gates("init"))
    assert_gated(managed)


def test_a_native_push_hook_is_not_weakened_by_a_partial_configuration(repo, manager):
    local = Config(CONFIG, "").with_gates(None, ()).text
    succeed(repo.gates("init"))
    repo.commit({CONFIG: local.partition("    - id: gates-pre-push")[0].rstrip() + "\n"})
    repo.add_remote()
    succeed(repo.run(manager, "install"))
    succeed(repo.try_commit({"a.md": "a"}))
    repo.commit({"client.py": leak()})
    refused(repo.run("git", "push"), "SEC-")


def test_a_repository_with_preks_own_file_gets_native_hooks(repo):
    repo.commit({"prek.toml": "repos = []\n"})
    assert "runs the gates directly" in succeed(repo.gates("init", "--pre-commit"))
    assert not (repo.path / CONFIG).exists()
    assert_gated(repo)
