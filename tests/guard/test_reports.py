"""What went wrong for the users of other agent hooks."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.sandbox import BIN, WEAK_HASH


def test_a_message_by_heredoc_is_data(agent):
    assert agent.shell("git commit -F - <<EOF\nStop rm -rf / in scripts\nEOF") == {}


def test_a_document_is_data_unless_it_feeds_a_shell(agent):
    assert agent.shell("cat > a.md <<EOF\ngit reset --hard\nEOF") == {}
    assert agent.shell("bash <<EOF\ngit reset --hard\nEOF").denial


def test_an_unpaired_quote_in_a_heredoc(agent):
    assert agent.shell("git commit -m \"$(cat <<'EOF'\nDon't say \"rm -rf ~\nEOF\n)\"") == {}


def test_a_flag_inside_a_message(agent):
    assert agent.shell('git commit -m "Explain -n" -m "-n"') == {}


def test_a_flag_belongs_to_its_own_command(agent):
    assert agent.shell("git commit -m x && git log -n 1") == {}
    assert agent.shell("git commit -nm x").denial


def test_a_retry_without_hooks_is_told_what_to_fix(agent):
    denial = agent.shell("git commit -m x || git commit -m x --no-verify").denial
    assert "gates check --staged" in denial
    assert "CI checks again" in denial


def test_stop_is_blocked_once(planned):
    assert planned.send("Stop") == {}
    planned.wrote("a.py", WEAK_HASH)
    assert planned.send("Stop", stop_hook_active=True) == {}
    assert planned.send("Stop", stop_hook_active=False).rules == ["CRY-001"]


def test_stop_has_a_limit_of_our_own_and_an_error_never_blocks_it(agent):
    agent.wrote("a.py", WEAK_HASH)
    failed = agent.send("Stop", env={"PATH": "/nowhere"})
    assert list(failed) == ["systemMessage"]
    assert [agent.send("Stop").get("decision") for _ in range(3)] == ["block", None, None]


@pytest.fixture
def hook(repo):
    """Runs the command that `gates init` wrote, as Claude Code does, with no `gates` on PATH."""
    repo.gates("init", "--agent", "claude")
    settings = json.loads((repo.path / ".claude/settings.json").read_text())
    command = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    path = repo.sandbox.env["PATH"].removeprefix(f"{BIN}{os.pathsep}")
    if shutil.which("gates", path=path):
        pytest.skip("gates is installed beside git")

    def run(text, folder="."):
        call = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": text}}
        env = {"PATH": path, "CLAUDE_PROJECT_DIR": str(repo.path)}
        return repo.run("sh", "-c", command, input=json.dumps(call), env=env, cwd=folder)

    run.command = command
    return run


def test_the_launcher_does_not_depend_on_the_folder(repo, hook):
    repo.write({"api/gates.py": "raise SystemExit(2)\n"})
    for folder in ("api", "../home"):
        assert hook("ls", folder).output == ""
        assert '"deny"' in hook("git stash clear", folder).stdout


@pytest.mark.parametrize("launcher", [None, "#!/bin/sh\nexit 2\n"])
def test_a_failed_start_is_no_refusal(repo, hook, launcher):
    repo.write({".git/gates/bin/gates": launcher})
    done = hook("ls")
    assert done.returncode == 0
    assert "did not start" in json.loads(done.stdout)["systemMessage"]


def test_the_program_is_called_directly_and_by_no_path_of_this_machine(hook):
    assert "; gates guard claude " in hook.command
    assert not any(word in hook.command for word in ("npx", "uvx", "pipx", str(BIN)))


@pytest.mark.parametrize(
    ("tool", "arguments", "unneeded"),
    [
        ("Bash", {"command": "npm test | tail"}, {"gates.checks", "gates.plans"}),
        ("Write", {"file_path": "src/a.py", "content": "a = 1\n"}, {"tree_sitter", "pyromark"}),
    ],
)
def test_an_ordinary_call_imports_little_and_starts_no_git(planned, tool, arguments, unneeded):
    planned.policy("version: 1\n")
    planned.tool(tool, **arguments)
    call = json.dumps({"session_id": "s1", "tool_name": tool, "tool_input": arguments})
    done = planned.repo.run(sys.executable, "-X", "importtime", "-m", "gates", "guard", "claude", input=call)
    bare = subprocess.run([sys.executable, "-X", "importtime", "-c", ""], capture_output=True, text=True)
    imported, always = ({line.split("|")[-1].strip() for line in run.stderr.splitlines()} for run in (done, bare))
    assert "gates.guard.before" in imported
    costly = {"subprocess", "yaml", "pathlib", "dataclasses", "importlib.resources", "tempfile", "shutil", "logging"}
    assert (imported - always) & (costly | unneeded) == set()


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_plugin_has_the_shapes_of_both_opencodes(repo):
    repo.gates("init", "--agent", "opencode")
    shutil.copy(repo.path / ".opencode/plugins/gates.js", repo.path / "plugin.mjs")
    script = """
        const { default: plugin } = await import("./plugin.mjs"), args = { command: "git stash clear" }, hooks = {}
        const first = await plugin.server({ directory: process.cwd() })
        await plugin.setup({})
        await plugin.setup({ tool: { hook: (name, run) => (hooks[name] = run) } })
        await first["tool.execute.before"]({ tool: "bash" }, { args }).catch((error) => console.log(error.message))
        await hooks["execute.before"]({ tool: "shell", input: args }).catch((error) => console.log(error.message))
    """
    done = repo.run(shutil.which("node"), "--input-type=module", "-e", script)
    assert done.stdout.count("[git-destructive]") == 2, done.output
