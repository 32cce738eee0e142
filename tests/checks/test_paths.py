import json

import pytest

from gates.policy import Policy
from gates.protection import Protection, gates_entry
from tests.sandbox import AGENT_SHELL

PRE_COMMIT = """default_install_hook_types: [pre-commit, commit-msg, pre-push]
repos:
  - repo: https://git.example/linter
    rev: v1
    hooks: [{id: lint}]
  - repo: https://git.example/tools
    rev: v7
    hooks: [{id: gates-commit-msg}]
"""
WORKFLOW = """on: [pull_request]
jobs:
  test: {steps: [{run: make test}]}
  check: {steps: [{run: gates ci}]}
"""
SETTINGS = json.dumps(
    {"model": "a", "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"command": "gates guard claude"}]}]}}
)
HUSKY = 'npm test\ngates hook commit-msg "$@"\n'
LEFTHOOK = "pre-commit:\n  commands:\n    lint: {run: make lint}\n    gates: {run: gates hook pre-commit}\n"


def blocked_paths(repo, *arguments):
    return [f["path"] for f in repo.report("check", *arguments)["findings"] if f["rule"] == "protected-path"]


def test_the_default_protected_files():
    protected = ".env api/.env.production .ENV tls/server.pem a.key id_rsa k/id_ed25519_work secrets.yaml"
    protected += (
        " credentials.json secrets.prod.yml config/secrets/db.txt deploy/keys/ci .ssh/config certificates/a.crt"
    )
    free = ".env.example .env.local.sample .env.template secrets.py credentials.ts docs/secrets.md id_rsa.pub"
    free += " .envrc src/env.ts keyboard.keymap src/certificates/issue.py secrets.example.yaml"
    protection = Protection(Policy())
    assert [path for path in (protected + " " + free).split() if protection.holds_secrets(path)] == protected.split()


def test_an_agent_may_not_add_edit_or_delete_one_and_a_person_may(repo):
    repo.commit(
        {".env": "A=1", "b.pem": "x", ".gates.yaml": "paths: {protect: [infra/], allow: [test.pem, .gates.yaml]}"}
    )
    edit = {".env": "A=2", "b.pem": None, "infra/a.tf": "", "test.pem": "x", ".gates.yaml": ""}
    repo.git("switch", "-qc", "person")
    repo.commit(edit)
    assert blocked_paths(repo) == []
    repo.git("switch", "-qc", "agent", "main")
    repo.agent_commit(edit)
    assert blocked_paths(repo) == [".env", ".gates.yaml", "b.pem", "infra/a.tf"]


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "counts"),
    [
        (".pre-commit-config.yaml", PRE_COMMIT, "v1", "v2", False),
        (".pre-commit-config.yaml", PRE_COMMIT, "repos:", "# tools\nexclude: ^vendor/\nrepos:", False),
        (".pre-commit-config.yaml", PRE_COMMIT, "v7", "v6", True),
        (".pre-commit-config.yaml", PRE_COMMIT, "-msg}", "-msg, stages: [manual]}", True),
        (".pre-commit-config.yaml", PRE_COMMIT, ", commit-msg, pre-push", "", True),
        (".pre-commit-config.yaml", PRE_COMMIT, "repos:", "exclude: .*\nrepos:", True),
        (".pre-commit-config.yaml", PRE_COMMIT, "repos:", "repos: [", True),
        (".github/workflows/ci.yml", WORKFLOW, "make test", "make all", False),
        (".github/workflows/ci.yml", WORKFLOW, "gates ci", "gates ci || true", True),
        (".github/workflows/ci.yml", WORKFLOW, "check: {", "check: {if: false, ", True),
        (".github/workflows/ci.yml", WORKFLOW, "pull_request", "release", True),
        (".claude/settings.json", SETTINGS, '"a"', '"b"', False),
        (".claude/settings.json", SETTINGS, '"Bash"', '"Nothing"', True),
        (".claude/settings.json", SETTINGS, '"model"', '"disableAllHooks": true, "model"', True),
        (".husky/commit-msg", HUSKY, "npm test", "npm run lint", False),
        (".husky/commit-msg", HUSKY, "npm test", "exit 0", True),
        (".husky/commit-msg", HUSKY, "npm test", "true && exit 0", True),
        (".husky/commit-msg", HUSKY, "npm test", "gates() { :; }", True),
        (".husky/commit-msg", HUSKY, '"$@"', '"$@"\nexit 0', True),
        (".husky/commit-msg", HUSKY, "gates", "# gates", True),
        ("lefthook.yml", LEFTHOOK, "make lint", "make all", False),
        ("lefthook.yml", LEFTHOOK, "  commands:", "  skip: true\n  commands:", True),
    ],
)
def test_in_a_shared_file_only_the_gates_own_entry_counts(path, text, old, new, counts):
    assert old in text
    assert (gates_entry(path, text.encode()) != gates_entry(path, text.replace(old, new).encode())) == counts


def test_an_agent_may_bump_another_hook_but_not_remove_the_gates(repo):
    repo.commit({".gates.yaml": "", ".pre-commit-config.yaml": PRE_COMMIT, ".github/workflows/ci.yml": WORKFLOW})
    repo.git("switch", "-qc", "feature")
    repo.agent_commit(
        {".pre-commit-config.yaml": PRE_COMMIT.replace("v1", "v2"), ".github/workflows/docs.yml": "on: push"}
    )
    assert repo.errors("check") == []
    repo.agent_commit({".github/workflows/ci.yml": None})
    assert blocked_paths(repo) == [".github/workflows/ci.yml"]


def test_an_agent_may_set_the_gates_up_where_the_base_has_no_policy(feature):
    feature.agent_commit({".gates.yaml": "version: 1", ".pre-commit-config.yaml": PRE_COMMIT})
    feature.agent_commit({".gates.yaml": "branches: [develop]", ".github/workflows/ci.yml": WORKFLOW})
    assert feature.errors("check") == []
    feature.agent_commit({".env": "A=1"})
    assert blocked_paths(feature) == [".env"]


def test_but_may_not_edit_a_policy_that_a_person_has_just_written(feature):
    feature.commit({".gates.yaml": "version: 1"})
    feature.agent_commit({".gates.yaml": "enforce: false"})
    assert blocked_paths(feature) == [".gates.yaml"]


@pytest.mark.parametrize(
    ("resolution", "own"),
    [
        ("protect:|- ours/|- theirs/|- infra/|allow:|- docs/", False),
        ("protect:|- theirs/|- ours/|- infra/|allow:|- docs/", False),
        ("protect:|- ours/|- theirs/|allow:|- infra/|- docs/", True),
        ("protect:|- ours/|- theirs/|- infra/|allow:|- docs/|- infra/", True),
        ("protect:|- ours/|- theirs/|allow:|- docs/", True),
    ],
)
def test_in_a_merge_an_agent_may_keep_both_sides_but_not_rearrange_them(repo, resolution, own):
    def policy(lines):
        return {".gates.yaml": "paths:\n" + "".join(f"  {line}\n" for line in lines.split("|"))}

    repo.commit(policy("protect:|- infra/|allow:|- docs/"))
    repo.git("branch", "feature")
    repo.commit(policy("protect:|- theirs/|- infra/|allow:|- docs/"))
    repo.git("switch", "-q", "feature")
    repo.commit(policy("protect:|- ours/|- infra/|allow:|- docs/"))
    repo.run("git", "merge", "main")
    repo.agent_commit(policy(resolution))
    assert blocked_paths(repo) == [".gates.yaml"] * own


def test_an_agent_may_amend_its_own_forbidden_edit_out_but_not_a_persons(hooked):
    hooked.git("switch", "-qc", "feature")
    hooked.agent_commit({".env": "A=1", "notes.md": "one"})
    assert hooked.try_commit({".env": None}, "Note", "--amend", env=AGENT_SHELL).returncode == 0
    assert hooked.errors("check") == []
    hooked.commit({".env": "A=1"})
    assert hooked.try_commit({".env": None}, env=AGENT_SHELL).returncode == 1


def test_a_workflow_that_only_speaks_of_gates_is_not_theirs():
    text = "jobs:\n  gates:\n    steps: [{uses: actions/checkout@v7}, {name: Quality gates check, run: make lint}]\n"
    assert gates_entry(".github/workflows/ci.yml", text.encode()) is None


def test_an_agent_may_not_make_a_tracked_hook_unexecutable(repo):
    repo.write({".githooks/commit-msg": HUSKY})
    (repo.path / ".githooks/commit-msg").chmod(0o755)
    repo.commit()
    (repo.path / ".githooks/commit-msg").chmod(0o644)
    repo.agent_commit()
    assert blocked_paths(repo, "HEAD~1..HEAD") == [".githooks/commit-msg"]
