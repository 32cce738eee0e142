"""Commits, pushes and the team's own commands, judged against the repository's real state."""

import pytest

from tests.sandbox import DONE_PLAN, OPEN_PLAN, PLAN, SOURCE, WEAK_HASH, fake_token, leak


def test_a_commit_is_judged_by_what_is_staged(agent):
    agent.repo.stage({"src/pay.py": SOURCE})
    assert agent.shell("git commit -m 'Add it'").rules == ["plan-missing"]
    agent.repo.write({PLAN: OPEN_PLAN})
    assert agent.shell("pytest && git commit -m 'Add it'").rules == ["plan-missing"]
    assert agent.shell("git add docs && git commit -m 'Add it'") == {}
    assert agent.shell("git commit --dry-run") == {}


@pytest.mark.parametrize(
    ("command", "denied"),
    [
        ("git commit -m x", False),
        ("git commit -am x", True),
        ("git commit -m x README.md", True),
        ("git add -A && git commit -m x", True),
        ("git add '*.md'; git status; git commit -m x", True),
        ("cd docs && git add .. && git commit -m x", True),
        ("cd docs && git add . && git commit -m x", False),
        ("git -C docs add -u && git commit -m x", True),
        ("git add -n . && git commit -m x", False),
        ("sed -i /connect/d README.md && git commit -am x", False),
        ("make fix && git add . && git commit -m x", False),
        ("git stash && git commit -am x", False),
        ("git add $(git diff --name-only) && git commit -m x", False),
    ],
)
def test_what_the_command_would_stage(agent, command, denied):
    agent.repo.write({"README.md": leak(), "docs/a.md": "# A\n"})
    index = (agent.repo.path / ".git/index").read_bytes()
    assert bool(agent.shell(command).denial) == denied
    assert (agent.repo.path / ".git/index").read_bytes() == index


def test_what_is_staged_may_be_replaced_or_left_out(agent):
    agent.repo.stage({"a.txt": leak(), "b.txt": "b\n"})
    assert agent.shell("git commit -m x").denial
    assert agent.shell("git commit -m x b.txt") == {}
    assert agent.shell("git restore --staged a.txt && git commit -m x") == {}
    agent.repo.write({"a.txt": "clean\n"})
    assert agent.shell("git commit -m x").denial
    assert agent.shell("git add . && git commit -m x") == {}


def test_ignored_files_count_only_when_forced(agent):
    agent.repo.write({".gitignore": ".env\n", ".env": "A=1\n"})
    assert agent.shell("git add . && git commit -m x") == {}
    assert agent.shell("git add -f .env && git commit -m x").rules == ["protected-path"]


def test_the_message_is_scanned(agent):
    for command in (f"git commit -m 'Use {fake_token()}'", f"git commit -F - <<EOF\nUse {fake_token()}\nEOF"):
        denial = agent.shell(command).denial
        assert "commit message" in denial
        assert fake_token() not in denial


def test_a_scratch_repository_is_not_judged_by_this_one(agent):
    agent.repo.stage({"a.txt": leak()})
    assert agent.shell("cd $(mktemp -d) && git init && git commit -m x") == {}


@pytest.fixture
def unfinished(agent):
    agent.policy("plan: {wip_branches: [wip/**]}\n")
    agent.repo.add_remote()
    agent.repo.agent_commit({"src/pay.py": SOURCE, PLAN: OPEN_PLAN})
    return agent


@pytest.mark.parametrize(
    "command",
    ["git push", "git push -u origin HEAD", "git push origin feature:main", "git push --all", "gh pr create --fill"],
)
def test_a_push_is_judged_by_the_push_gates(unfinished, command):
    reply = unfinished.shell(command)
    assert reply.rules == ["plan-incomplete"]
    assert "Retry on time-out" in reply.denial
    unfinished.repo.agent_commit({PLAN: DONE_PLAN})
    assert unfinished.shell(command) == {}


@pytest.mark.parametrize(
    "command",
    [
        "git commit -am done && git push",
        "git rebase main && git push --force-with-lease",
        "gates stamp && git push",
        "git push origin main",
        "git push origin HEAD:wip/refunds",
        "git push --dry-run",
        "gh pr list",
    ],
)
def test_a_push_that_passes_or_cannot_be_known_yet(unfinished, command):
    assert unfinished.shell(command) == {}


def test_the_guard_and_the_hook_agree(agent):
    agent.repo.add_remote()
    agent.repo.agent_commit({"a.py": WEAK_HASH}, stamped=False)
    assert agent.shell("git push").rules == agent.repo.errors("check") == ["CRY-001", "trailer-missing"]


def test_the_policy_may_keep_git_for_people(agent):
    agent.policy("guard: {git: deny}\n")
    for command in ("git commit -m x", "make && git -C . push", "git cherry-pick abc", "git merge topic"):
        assert agent.shell(command).rules == ["git-denied"]
    assert agent.shell("git add . && git log --grep commit && git merge --abort") == {}


def test_the_teams_commands(agent):
    agent.policy(
        "guard:\n  deny_commands:\n    - {pattern: '^make deploy', unless_branch: main, reason: from main only}\n"
        "    - {pattern: 'terraform (apply|destroy)'}\n"
    )
    for command in ("make deploy", "cd a && sudo /usr/bin/make deploy-eu", "sh -c 'X=1 make deploy'"):
        assert "from main only" in agent.shell(command).denial
    assert agent.shell("echo make deploy; git commit -m 'never terraform apply'") == {}
    agent.repo.git("switch", "-q", "main")
    assert agent.shell("make deploy") == {}
    assert agent.shell("terraform apply").rules == ["team-command"]


def test_aliases_are_followed(agent):
    agent.repo.git("config", "alias.undo", "reset --hard")
    agent.repo.git("config", "alias.ship", "!git undo; git push")
    agent.repo.git("config", "alias.loop", "loop")
    assert agent.shell("git ship").rules == ["git-destructive"]
    assert agent.shell("git loop") == {}


def test_restoring_is_denied_where_it_loses_work(agent):
    assert agent.shell("git checkout main -- README.md") == {}
    agent.repo.write({"README.md": "edited\n"})
    for command in ("git checkout main -- README.md", "git checkout README.md", "git rm -f README.md"):
        assert agent.shell(command).rules == ["git-destructive"]
    agent.repo.write({"README.md": None})
    assert agent.shell("git restore README.md") == {}


def test_a_commit_on_a_branch_made_in_the_same_call_is_scanned_but_its_plan_is_left_open(agent):
    agent.repo.write({"src/refunds.py": SOURCE})
    assert agent.shell("git switch -c refunds && git add -A && git commit -m Add") == {}
    agent.repo.write({"notes.md": leak()})
    assert "notes.md" in agent.shell("git checkout -b refunds && git add -A && git commit -m Add").denial
    assert agent.shell("git checkout -b refunds v1 && git add -A && git commit -m Add") == {}


def test_a_message_file_that_the_call_rewrites_is_not_judged_by_its_old_text(agent):
    agent.repo.stage({"notes.md": "Notes\n"})
    agent.repo.write({"message.txt": leak()})
    assert agent.shell("git commit -F message.txt").denial
    assert agent.shell("echo Add notes > message.txt && git commit -F message.txt") == {}


def test_an_uncommitted_policy_tightens_the_guard_and_never_loosens_it(agent):
    agent.repo.write({".gates.yaml": "guard: {git: deny}\n"})
    assert agent.shell("git push").rules == ["git-denied"]
    agent.policy("guard: {git: deny}\n")
    agent.repo.write({".gates.yaml": "guard: {git: allow}\n"})
    assert agent.shell("git push").rules == ["git-denied"]
    agent.repo.write({".gates.yaml": "guard: [\n"})
    reply = agent.shell("git push")
    assert reply.rules == ["git-denied"]
    assert ".gates.yaml" in reply["systemMessage"]
