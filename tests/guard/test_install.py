"""`gates init --agent`, `uninstall` and `doctor`."""

import json
import tomllib

import pytest

from gates.guard.clients import CLIENTS
from gates.install.agent_settings import HOOK_FILES
from gates.install.json_text import load
from tests.guard.agent import Agent

EVERY_AGENT = [word for client in CLIENTS for word in ("--agent", client)]
THEIR_HOOK = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./lint.sh"}]}
THEIRS = {
    ".claude/settings.json": json.dumps({"model": "é", "hooks": {"PreToolUse": [THEIR_HOOK]}}, indent=4),
    ".gemini/settings.json": '\ufeff// Ours\r\n{\r\n\t"url": "a//b", /* } */\r\n\t"ui": {} // last\r\n}\r\n',
    ".mcp.json": '{"mcpServers":{"db":{"command":"db"}}}',
    ".cursor/hooks.json": '{\n  "version": 1,\n  "hooks": {\n    "stop": [{"command": "./done.sh"}]\n  }\n}\n',
    ".codex/config.toml": '# Ours\nmodel = "a"\n\n[mcp_servers.db]\ncommand = "db"',
    "AGENTS.md": "# Shop\r\n\r\nBe brief.\r\n",
    "CLAUDE.md": b"Caf\xe9\n",
}


def snapshot(repo):
    files = (path for path in repo.path.rglob("*") if ".git" not in path.parts)
    return {str(path.relative_to(repo.path)): path.is_file() and path.read_bytes() for path in files}


def text(repo, path):
    return (repo.path / path).read_text("utf-8-sig", "replace")


@pytest.mark.parametrize("existing", [{}, THEIRS], ids=["fresh", "existing"])
def test_init_twice_then_uninstall_restores_every_byte(repo, existing):
    repo.write(existing)
    before = snapshot(repo)
    assert repo.gates("init", *EVERY_AGENT).returncode == 0
    installed = snapshot(repo)
    for client, path in HOOK_FILES.items():
        assert f"gates guard {client}" in text(repo, path)
    assert not any(str(repo.sandbox.root).encode() in (content or b"") for content in installed.values())
    assert repo.gates("init", *EVERY_AGENT).returncode == 0
    assert snapshot(repo) == installed
    assert repo.gates("uninstall").returncode == 0
    assert snapshot(repo) == before


def test_existing_settings_stay_and_the_server_is_registered(repo):
    repo.write(THEIRS)
    repo.gates("init", *EVERY_AGENT)
    claude, gemini = (load(text(repo, f".{client}/settings.json")) for client in ("claude", "gemini"))
    assert (claude["model"], claude["hooks"]["PreToolUse"][0], gemini["url"]) == ("é", THEIR_HOOK, "a//b")
    assert gemini["hooks"]["BeforeTool"][0]["hooks"][0]["timeout"] == 60_000
    assert "// last" in text(repo, ".gemini/settings.json")
    assert list(load(text(repo, ".mcp.json"))["mcpServers"]) == ["db", "gates"]
    server = tomllib.loads(text(repo, ".codex/config.toml"))["mcp_servers"]["gates"]
    assert server == gemini["mcpServers"]["gates"]
    assert "usage: gates mcp" in repo.run(server["command"], *server["args"], "--help").stdout
    assert text(repo, "AGENTS.md").count("gates plan new") == text(repo, "CLAUDE.md").count("gates plan new") == 1


def test_an_older_entry_is_replaced_and_its_neighbour_kept(repo):
    older = {"type": "command", "command": "gates guard claude"}
    shared = THEIR_HOOK | {"hooks": [older, *THEIR_HOOK["hooks"]]}
    repo.write({".claude/settings.json": json.dumps({"hooks": {"PreToolUse": [shared]}})})
    repo.gates("init", "--agent", "claude")
    theirs, ours = load(text(repo, ".claude/settings.json"))["hooks"]["PreToolUse"]
    assert theirs == THEIR_HOOK
    assert "Write" in ours["matcher"]


def test_linked_instructions_get_one_block(repo):
    repo.write({"AGENTS.md": "# Shop\n"})
    (repo.path / "CLAUDE.md").symlink_to("AGENTS.md")
    repo.gates("init", "--agent", "claude", "--agent", "codex")
    assert (repo.path / "CLAUDE.md").is_symlink()
    assert text(repo, "AGENTS.md").count("gates plan new") == 1


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (".gemini/settings.json", '{"hooks": '),
        (".cursor/hooks.json", '{"hooks": {"stop": 1}}'),
        (".mcp.json", "[]"),
        (".codex/config.toml", "mcp_servers = {}\n"),
        (".opencode/plugins/gates.js", "export default {}\n"),
    ],
)
def test_what_cannot_be_merged_is_named_and_nothing_is_written(repo, path, content):
    repo.write({path: content})
    done = repo.gates("init", *EVERY_AGENT)
    assert done.returncode == 2
    assert path in done.stderr
    assert text(repo, path) == content
    assert not (repo.path / ".claude").exists()


def test_a_colleagues_clone_gets_its_launcher_from_plain_init(repo, sandbox):
    repo.gates("init", "--agent", "codex")
    repo.commit()
    clone = sandbox.clone(repo)
    clone.gates("init")
    assert "gates" in clone.run(".git/gates/bin/gates", "--version").stdout
    assert clone.git("status", "--porcelain") == ""


def test_doctor(repo):
    assert "off      agents" in repo.gates("doctor").stdout
    repo.gates("init", "--agent", "claude")
    assert "never fired" in repo.gates("doctor").stdout
    Agent(repo).shell("ls")
    assert "PreToolUse just now, PostToolUse never" in repo.gates("doctor").stdout
    repo.write({".claude/settings.local.json": '{"disableAllHooks": true}'})
    done = repo.gates("doctor")
    assert done.returncode == 1
    assert "disableAllHooks" in done.stdout


@pytest.mark.parametrize("where", ["shop", "home"])
def test_doctor_sees_codex_hooks_switched_off(repo, where):
    repo.write(
        {(repo.path if where == "shop" else repo.sandbox.home) / ".codex/config.toml": "features.hooks = false\n"}
    )
    repo.gates("init", "--agent", "codex")
    done = repo.gates("doctor")
    assert done.returncode == 1
    assert "features.hooks in" in done.stdout


def test_files_that_git_ignores_are_named_until_they_are_added(repo):
    repo.commit({".gitignore": ".claude/\nCLAUDE.md\n"})
    assert "git add -f .claude/settings.json CLAUDE.md" in repo.gates("init", "--agent", "claude").output
    assert "git ignores .claude/settings.json" in repo.gates("doctor").stdout
    repo.git("add", "-f", ".claude/settings.json", "CLAUDE.md")
    assert "git ignores" not in repo.gates("init", "--agent", "claude").output + repo.gates("doctor").stdout


def test_a_settings_folder_may_link_out_of_the_repository(repo):
    (repo.sandbox.home / "dotfiles").mkdir()
    (repo.path / ".claude").symlink_to(repo.sandbox.home / "dotfiles")
    assert repo.gates("init", "--agent", "claude").returncode == 0
    assert "never fired" in repo.gates("doctor").stdout
