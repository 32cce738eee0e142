"""What the plan gate asks at commit and at push."""

import pytest

from tests.sandbox import AGENT_SHELL, DONE_PLAN, OPEN_PLAN, PLAN, SOURCE


@pytest.fixture
def hooked(repo):
    repo.commit({".gates.yaml": "plan: {wip_branches: [wip/**]}\n"})
    for name in ("commit-msg", "pre-push"):
        repo.write({f".git/hooks/{name}": f'#!/bin/sh\nexec gates hook {name} "$@"\n'})
        (repo.path / ".git/hooks" / name).chmod(0o755)
    return repo


def commit(repo, files):
    return repo.try_commit(files, env=AGENT_SHELL)


def push(repo):
    return repo.run("git", "push", "origin", "HEAD")


def test_a_commit_needs_a_plan_with_tasks_and_a_push_a_finished_one(hooked):
    hooked.add_remote()
    hooked.git("switch", "-qc", "feature")
    assert "plan-missing" in commit(hooked, {"src/a.py": SOURCE}).output
    for empty in ("# Refunds\n", "<!--\n- [ ] a\n-->\n", "```\n- [ ] a\n```\n", "- [ ] a (deferred)\n"):
        assert "plan-empty" in commit(hooked, {PLAN: empty}).output
    assert commit(hooked, {PLAN: OPEN_PLAN}).returncode == 0
    assert "plan-incomplete" in push(hooked).output
    assert commit(hooked, {PLAN: DONE_PLAN}).returncode == 0
    assert push(hooked).returncode == 0
    # The second push holds no plan file of its own.
    assert commit(hooked, {"src/b.py": SOURCE}).returncode == 0
    assert push(hooked).returncode == 0


def test_a_second_small_commit_is_counted_with_the_first(hooked):
    hooked.add_remote()
    hooked.git("switch", "-qc", "feature")
    assert commit(hooked, {"src/a.py": "a = 1\n" * 3}).returncode == 0
    assert push(hooked).returncode == 0
    assert "plan-missing" in commit(hooked, {"src/a.py": "a = 1\n" * 6}).output


def test_a_wip_branch_may_be_pushed_unfinished_but_not_merged(hooked):
    hooked.add_remote()
    hooked.git("switch", "-qc", "wip/refunds")
    assert commit(hooked, {"src/a.py": SOURCE, PLAN: OPEN_PLAN}).returncode == 0
    assert push(hooked).returncode == 0
    assert hooked.errors("check", "main..HEAD") == ["plan-incomplete"]


def test_with_no_remote_any_open_plan_serves(hooked):
    hooked.commit({PLAN: OPEN_PLAN})
    hooked.commit()
    assert commit(hooked, {"src/a.py": SOURCE}).returncode == 0
    assert commit(hooked, {"src/b.py": SOURCE, PLAN: DONE_PLAN}).returncode == 0
    assert "plan-missing" in commit(hooked, {"src/c.py": SOURCE}).output


def test_an_override_holds_for_later_pushes(hooked):
    hooked.add_remote()
    hooked.git("switch", "-qc", "hotfix")
    hooked.agent_commit({"src/a.py": SOURCE})
    hooked.commit({}, "Hotfix", "Gates-Override: the gateway is down")
    assert push(hooked).returncode == 0
    assert commit(hooked, {"README.md": "# Shop, mended\n"}).returncode == 0
    assert push(hooked).returncode == 0
