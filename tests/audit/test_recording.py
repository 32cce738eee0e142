"""What goes into the trail, and what must not."""

import json
import os
import stat

import pytest

import gates
from gates.limits import MAX_AUDIT_ITEMS, MAX_AUDIT_TEXT
from gates.policy import load_policy
from tests.audit.trail import day_files, entries, folder, verify
from tests.sandbox import AGENT_SHELL, WEAK_HASH, fake_token, leak


def facts(entry):
    return entry["event"], entry["action"], entry["outcome"], entry["agent"]


def test_hooks_record_each_verdict_and_a_commit_that_passes(feature):
    feature.add_remote()
    assert feature.gates("init").returncode == 0
    (feature.path / ".gates.yaml").unlink()
    assert feature.try_commit({"a.py": leak()}, env=AGENT_SHELL).returncode == 1
    assert feature.try_commit({"a.py": "x = 1\n"}, "Add a", env=AGENT_SHELL).returncode == 0
    feature.git("push", "-q")
    blocked, _, commit, _, push = found = entries(feature)
    assert list(map(facts, found)) == [
        ("verdict", "pre-commit", "blocked", "claude"),
        ("verdict", "pre-commit", "passed", "claude"),
        ("commit", "commit", "passed", "claude"),
        ("verdict", "commit-msg", "passed", "claude"),
        ("verdict", "pre-push", "passed", None),
    ]
    assert blocked["findings"] == [f"{blocked['rules'][0]} a.py:1"]
    assert (commit["target"], commit["paths"], commit["branch"]) == ("Add a", ["a.py"], "feature")
    assert (push["tip"], push["agent_commits"]) == (feature.git("rev-parse", "HEAD"), 1)
    assert all(entry["v"] == 1 and entry["policy"] == "defaults" for entry in found)
    assert verify(feature).returncode == 0


@pytest.mark.parametrize("message", ["", f"Use {fake_token()}"], ids=["empty", "blocked"])
def test_a_message_that_makes_no_commit_is_no_commit_event(repo, message):
    (repo.path / ".git/DRAFT").write_text(message)
    repo.gates("hook", "commit-msg", ".git/DRAFT")
    assert [entry["event"] for entry in entries(repo)] == ["verdict"]


def test_commands_and_the_library_record_verdicts_and_could_not_check(repo, in_process):
    repo.commit({".gates.yaml": "enforce: true\n"})
    repo.commit({"a.py": WEAK_HASH})
    policy = repo.report("check", "HEAD~1..HEAD")["summary"]["policy"]
    repo.gates("scan", "README.md", env=AGENT_SHELL)
    repo.gates("check", "absent..HEAD")
    repo.gates("scan", "absent.py")
    repo.gates("hook", "pre-push", input="garbage\n")
    gates.scan(repo.path, "a.py")
    found = entries(repo)
    assert [(*facts(entry)[1:], entry["policy"]) for entry in found] == [
        ("check", "blocked", None, policy),
        ("scan", "passed", "claude", policy),
        ("check", "error", None, None),
        ("scan", "error", None, None),
        ("pre-push", "error", None, None),
        ("scan", "blocked", None, policy),
    ]
    assert found[2]["target"] == "absent..HEAD" and "not a commit" in found[2]["reason"]
    assert "hashlib" not in day_files(repo)[0].read_text()


def test_worktrees_share_one_trail_that_only_the_owner_can_read(repo):
    repo.git("worktree", "add", "-q", "../other")
    repo.run("sh", "-c", "umask 0; gates scan", cwd="../other")
    repo.gates("scan")
    assert [entry["branch"] for entry in entries(repo)] == ["other", "main"]
    assert all(stat.S_IMODE(path.stat().st_mode) & 0o77 == 0 for path in [folder(repo), *folder(repo).iterdir()])
    assert repo.git("status", "--porcelain") == ""


def test_values_are_masked_before_they_are_shortened(repo, add):
    token = fake_token()
    for kept in range(8, len(token), 4):  # wherever the cut falls
        add(f"{'x' * (MAX_AUDIT_TEXT - kept - 1)} {token} {'y' * 99}", paths=[token] * 30, note="for jo@shop.example")
    stored = day_files(repo)[0].read_text()
    assert token[4:8] not in stored and "jo@" not in stored
    assert {(len(e["target"]), len(e["paths"])) for e in entries(repo)} == {(MAX_AUDIT_TEXT, MAX_AUDIT_ITEMS + 1)}


def test_a_password_that_only_its_place_in_a_command_gives_away_is_masked(repo, add):
    commands = [
        "curl -H 'X-Api-Key: {}' https://shop.example",
        "npm config set //registry.example/:_authToken {}",
        "gh secret set DEPLOY --repo shop/api --body '{} and more'",
        "echo {} | docker login --password-stdin",
        'printf %s "{}"| gh auth login --with-token',
    ]
    harmless = ["grep -rn token src/auth_v2.py", "echo done | tee secret notes", "vim password reset_form2.html"]
    for command in commands + harmless:
        add(command.format("Vb7" + "nQ2xLp9" + "wRt"))
    targets = [entry["target"] for entry in entries(repo)]
    assert all("nQ2" not in target and "••••••••" in target for target in targets[: len(commands)])
    assert targets[len(commands) :] == harmless


def test_guarded_calls_and_installs_are_recorded_without_what_they_write(repo):
    calls = [
        ("Bash", {"command": "npm install left-pad"}),
        ("Bash", {"command": "cat > notes.txt <<EOF\nPrivate words\nEOF"}),
        ("Write", {"file_path": str(repo.path / ".env"), "content": "Private words"}),
    ]
    for tool, arguments in calls:
        event = {"hook_event_name": "PreToolUse", "cwd": str(repo.path), "tool_name": tool, "tool_input": arguments}
        repo.gates("guard", "claude", input=json.dumps(event))
    assert list(map(facts, entries(repo))) == [
        ("tool", "Bash", "passed", "claude"),
        ("install", "npm", "passed", "claude"),
        ("tool", "Bash", "passed", "claude"),
        ("tool", "Write", "denied", "claude"),
    ]
    assert "Private" not in day_files(repo)[0].read_text()


def test_the_teams_own_secrets_are_masked(repo, add):
    files = {".gates.yaml": b"scan: {rules: [{id: OWN-1, category: secret, pattern: 'shopkey-[0-9]+'}]}"}
    add("deploy shopkey-123456", policy=load_policy(files.get))
    assert entries(repo)[0]["target"] == "deploy ••••••••"


def test_any_text_stays_on_one_line_and_comes_back_whole(repo, add):
    target = 'a\n{"v":1}\r\0\u2028 "é" \\ 支払い \udcff \ud83d'
    add(target)
    assert [entry["target"] for entry in entries(repo)] == [target]
    assert verify(repo).returncode == 0


@pytest.mark.parametrize(("content", "status"), [("x = 1\n", 0), (WEAK_HASH, 1)])
def test_a_trail_that_cannot_be_written_is_reported_and_changes_no_verdict(repo, content, status):
    repo.write({".git/gates/audit": "in the way"})
    repo.stage({"a.py": content})
    done = repo.gates("hook", "pre-commit")
    assert done.returncode == status
    assert "warning: the audit trail was not written" in done.stderr
    assert repo.gates("audit").returncode == verify(repo).returncode == 2


def test_a_link_in_place_of_the_days_file_is_not_written_through(repo, add, capsys):
    add()
    [day] = day_files(repo)
    day.unlink()
    day.symlink_to(repo.path / "README.md")
    add()
    assert (repo.path / "README.md").read_text() == "# Shop\n"
    assert "was not written" in capsys.readouterr().err


@pytest.mark.skipif("COVERAGE_PROCESS_CONFIG" in os.environ, reason="coverage imports much of the standard library")
def test_recording_loads_nothing_that_is_slow_to_import(repo):
    repo.stage({"a.py": "x = 1\n"})
    repo.gates("hook", "pre-commit")  # fills the cache
    log = repo.gates("hook", "pre-commit", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "gates.audit.writer" in imported
    assert not imported & {"json", "hashlib", "datetime"}
