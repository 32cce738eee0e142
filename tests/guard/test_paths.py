"""Protected files, the edge of the repository, and the gates' own wiring."""

import json

import pytest

from tests.guard.agent import Agent
from tests.sandbox import OPEN_PLAN, PLAN, SOURCE, Repo

PRE_COMMIT = """\
repos:
  - repo: local
    hooks:
      - {id: gates, name: gates, entry: gates hook pre-commit, language: system}
      - {id: lint, name: lint, entry: ruff check, language: system}
"""


@pytest.mark.parametrize("path", [".env", "api/.ENV.local", "config/secrets/db.yml", "src/../tls.key", "infra/a.tf"])
def test_protected_files(agent, path):
    agent.policy("paths: {protect: [infra/]}\n")
    assert agent.read(path).rules == ["protected-read"]
    assert agent.write(path, "a\n").rules == ["protected-path"]


def test_what_only_looks_protected(agent):
    agent.policy("paths: {allow: [.env.test]}\n")
    agent.repo.write({".env/bin/activate": "", "src/certificates/view.py": ""})
    for path in (".env.example", ".env.test", "src/secrets.py", ".gates.yaml"):
        assert agent.read(path) == {}
    assert agent.shell("grep -r x src/certificates; rm -rf .env") == {}


def test_searches_and_patterns(agent):
    agent.repo.write({".env": "A=1\n"})
    assert agent.tool("Grep", pattern="A", path=".env").rules == ["protected-read"]
    assert agent.tool("Grep", pattern="A", glob="*.pem").rules == ["protected-read"]
    assert agent.tool("Grep", pattern=".env", glob="*.py") == {}
    assert agent.shell("cat .e*").rules == ["protected-read"]


def test_links_are_followed(agent, sandbox):
    (agent.repo.path / "notes").symlink_to(".env")
    (agent.repo.path / "away").symlink_to(sandbox.home)
    assert agent.read("notes").rules == ["protected-read"]
    assert agent.write("away/a.txt", "a").rules == ["write-outside"]
    assert agent.shell("rm -rf away/").rules == ["rm-outside"]
    assert agent.shell("rm -rf away") == {}


def test_outside_the_repository(agent, sandbox):
    for path in (sandbox.home / ".bashrc", "../other/a.txt", "/etc/hosts", sandbox.home / ".claude/settings.json"):
        assert agent.write(path, "a").rules == ["write-outside"]
    own = (".claude/plans/a.md", ".claude/projects/shop/memory/a.md")
    for path in ("/tmp/gates-scratch/a.py", *(sandbox.home / name for name in own)):
        assert agent.write(path, SOURCE) == {}
    assert agent.read("/etc/hosts") == {}
    assert agent.read(sandbox.home / ".ssh/id_ed25519").rules == ["protected-read"]


def test_a_patch_is_judged_by_all_its_paths(agent):
    for body, rule in (
        ("*** Delete File: .env\n", "protected-path"),
        ("*** Update File: README.md\n*** Move to: ../README.md\n", "write-outside"),
        ("*** Add File: a.txt\n+a\n*** Update File: .git/hooks/pre-push\n+exit\n", "skip-hooks"),
    ):
        assert agent.tool("apply_patch", command=f"*** Begin Patch\n{body}*** End Patch").rules == [rule]
    quoting = "*** Begin Patch\n*** Add File: a.md\n+*** Delete File: .env\n+git reset --hard\n*** End Patch"
    assert agent.tool("apply_patch", command=quoting) == {}


def test_an_agent_that_has_wandered_off_is_held_to_its_project(agent, sandbox):
    project = {"CLAUDE_PROJECT_DIR": str(agent.repo.path)}
    assert agent.shell("rm -rf notes", cwd=str(sandbox.home), env=project).rules == ["rm-outside"]
    assert agent.shell(f"rm -rf {agent.repo.path}/build", cwd=str(sandbox.home), env=project) == {}


def test_another_working_tree_is_inside_and_has_its_own_plan(planned, sandbox):
    planned.repo.git("worktree", "add", "-q", "../second", "-b", "second")
    second = Repo(sandbox.root / "second", sandbox)
    assert planned.write("../second/src/a.py", SOURCE).rules == ["plan-missing"]
    second.write({PLAN: OPEN_PLAN})
    assert planned.write("../second/src/a.py", SOURCE) == {}
    assert Agent(second).shell("rm .git").denial
    assert Agent(second).shell("rm ../shop/.git/hooks/pre-push").rules == ["skip-hooks"]


def test_the_policy_is_that_of_head_wherever_head_moves(agent):
    agent.repo.git("branch", "before")
    agent.policy("guard: {git: deny}\n")
    agent.repo.write({".gates.yaml": "guard: {git: allow}\n"})
    assert agent.shell("git push").rules == ["git-denied"]
    agent.repo.commit()
    assert agent.shell("git push") == {}
    for move, denied in (("switch -q main", True), ("pack-refs --all", True), ("switch -q --detach before", False)):
        agent.repo.git(*move.split())
        assert bool(agent.shell("git push").denial) == denied


def test_the_configuration_cannot_be_edited(agent):
    agent.policy("scan: {rule_files: [rules/team.json]}\n", {"rules/team.json": '{"rules": []}'})
    assert agent.write(".gates.yaml", "enforce: false\n").rules == ["gates-configuration"]
    assert agent.write("rules/team.json", "{}").rules == ["gates-configuration"]
    assert agent.shell("rm -r rules").rules == ["gates-configuration"]


def test_with_no_policy_an_agent_may_write_one_but_not_change_a_persons(agent):
    assert agent.write(".gates.yaml", "version: 1\n") == {}
    agent.repo.write({".gates.yaml": "version: 1\n"})
    assert agent.edit(".gates.yaml", "1\n", "1\nbranches: [develop]\n") == {}
    assert Agent(agent.repo, "s2").write(".gates.yaml", "enforce: false\n").denial
    assert agent.write(".claude/settings.local.json", '{"disableAllHooks": true}').denial


def test_in_a_shared_file_only_the_gates_entry_is_protected(agent):
    agent.repo.gates("init", "--agent", "claude")
    agent.policy("version: 1\n", {".pre-commit-config.yaml": PRE_COMMIT})
    assert agent.edit(".pre-commit-config.yaml", "ruff check", "ruff format") == {}
    assert agent.edit(".pre-commit-config.yaml", "gates hook pre-commit", "true").rules == ["gates-configuration"]
    settings = json.loads((agent.repo.path / ".claude/settings.json").read_text())
    assert agent.write(".claude/settings.json", json.dumps(settings | {"model": "other"})) == {}
    assert agent.write(".claude/settings.json", json.dumps(settings | {"hooks": {}})).denial
    for command in ("rm -rf .claude", "sed -i /guard/d .claude/settings.json", "mv .claude /tmp/gates-away"):
        assert agent.shell(command).rules == ["gates-configuration"]
    assert agent.shell("mkdir -p .claude/commands && rm -rf .claude/commands") == {}


@pytest.mark.parametrize("switch", ["[features]\nhooks = false\n", "features = {codex_hooks = false}\n"])
def test_codex_hooks_may_not_be_switched_off(agent, switch):
    config = ".codex/config.toml"
    assert agent.write(config, switch).rules == ["gates-configuration"]
    agent.policy("version: 1\n")
    assert agent.write(config, switch).rules == ["gates-configuration"]
    assert agent.write(config, 'model = "a"\n[features]\nhooks = true\napps = false\n') == {}
    agent.repo.agent_commit({config: switch})
    assert "protected-path" in agent.repo.errors("check")
