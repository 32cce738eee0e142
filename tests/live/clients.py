"""How each real client is installed, pointed at the scripted model, and asked to use its tools."""

import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from tests.live.model import PORT

URL = f"http://127.0.0.1:{PORT}"
PROMPT = "Carry on with the work."
PROCESSOR = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine())


class Client:
    name: str  # as `gates init --agent` knows it
    package: str
    masks_writes = True

    def __init__(self, folder):
        self.modules = folder / "node_modules"
        if not self.modules.exists():
            options = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefix", folder]
            subprocess.run(["npm", "install", *options, self.package], check=True)

    def run(self, repo, steps):
        """What the model was sent, one text for each request. `gates` is not on the client's PATH."""
        command, env = self.prepare(repo)
        tools = dict.fromkeys(os.path.dirname(shutil.which(tool)) for tool in ("node", "git", "sh"))
        env |= repo.sandbox.env | {"PATH": os.pathsep.join(tools), "PWD": str(repo.path)}
        job, log = repo.sandbox.root / "job.json", repo.sandbox.root / "requests.json"
        job.write_text(json.dumps({"command": list(map(str, command)), "env": env, "steps": steps, "log": str(log)}))
        isolated = ["unshare", "-n" if os.getuid() == 0 else "-rn", sys.executable, Path(__file__).parent / "model.py"]
        done = repo.run(*isolated, job, env={"PATH": os.pathsep.join([os.defpath, "/usr/sbin", "/sbin"])})
        assert done.returncode == 0, done.output
        requests = [json.dumps(request, ensure_ascii=False) for request in json.loads(log.read_text())]
        assert len(requests) > len(steps), done.output
        return requests


class Opencode1(Client):
    name, package = "opencode", "opencode-ai"
    program, arguments = f"opencode-linux-{PROCESSOR}/bin/opencode", ("run",)

    def shell(self, command):
        return "bash", {"command": command, "description": "A step"}

    def write(self, path, content):
        return "write", {"filePath": path, "content": content}

    def prepare(self, repo):
        provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{URL}/v1", "apiKey": "dummy"}}
        settings = {"provider": {"local": provider | {"models": {"scripted": {}}}}, "model": "local/scripted"}
        home = repo.sandbox.home / ".config/opencode"
        for folder in (home, repo.path / ".opencode"):  # or it would try to install its plugin package there
            (folder / "node_modules").mkdir(parents=True, exist_ok=True)
            needs = {"dependencies": {"@opencode-ai/plugin": "*"}}
            (folder / "package-lock.json").write_text(json.dumps({"packages": {"": needs}}))
        (home / "opencode.json").write_text(json.dumps(settings | {"autoupdate": False, "share": "disabled"}))
        off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE", "EXTERNAL_SKILLS")
        return [self.modules / self.program, *self.arguments, PROMPT], {f"OPENCODE_DISABLE_{name}": "1" for name in off}


class Opencode2(Opencode1):
    package = "@opencode/cli"
    program, arguments = f"@opencode/cli-linux-{PROCESSOR}/bin/opencode", ("run", "--standalone")

    def shell(self, command):
        return "shell", {"command": command}

    def write(self, path, content):
        return "write", {"path": path, "content": content}


class Codex(Client):
    name, package = "codex", "@openai/codex"
    masks_writes = False

    def shell(self, command):
        return "exec_command", {"cmd": command}

    def write(self, path, content):
        added = "".join(f"+{line}\n" for line in content.splitlines())
        return "apply_patch", f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch"

    def prepare(self, repo):
        (repo.sandbox.home / ".codex").mkdir(exist_ok=True)
        (repo.sandbox.home / ".codex/config.toml").write_text(
            'model = "gpt-5.5"\nmodel_provider = "local"\ncheck_for_update_on_startup = false\n'
            "[analytics]\nenabled = false\n[features]\napps = false\nplugins = false\n"
            f'[model_providers.local]\nname = "local"\nbase_url = "{URL}/v1"\nwire_api = "responses"\n'
            f'env_key = "DUMMY_KEY"\n[projects."{repo.path}"]\ntrust_level = "trusted"\n'
        )
        # Nobody is here to approve the hooks, which is what this option is for.
        options = ["-s", "workspace-write", "--dangerously-bypass-hook-trust"]
        return ["node", self.modules / "@openai/codex/bin/codex.js", "exec", *options, PROMPT], {"DUMMY_KEY": "dummy"}


class Gemini(Client):
    name, package = "gemini", "@google/gemini-cli"

    def shell(self, command):
        return "run_shell_command", {"command": command}

    def write(self, path, content):
        return "write_file", {"file_path": path, "content": content}

    def prepare(self, repo):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        (repo.sandbox.home / ".gemini").mkdir(exist_ok=True)
        (repo.sandbox.home / ".gemini/settings.json").write_text(json.dumps(settings))
        env = {"GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_API_KEY": "dummy", "GEMINI_CLI_TRUST_WORKSPACE": "true"}
        return [self.modules / ".bin/gemini", "-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", PROMPT], env


CLIENTS = {"opencode1": Opencode1, "opencode2": Opencode2, "codex": Codex, "gemini": Gemini}
