"""Scratch repositories, driven through real git and the installed command in an environment built from nothing."""

import json
import os
import random
import shutil
import string
import subprocess
import sys
import zlib
from pathlib import Path

PROJECT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
GATES = str(BIN / "gates")

AGENT_SHELL = {"CLAUDE_CODE_CHILD_SESSION": "1"}
CO_AUTHOR = "Co-authored-by: Claude <noreply@anthropic.com>"
TRAILER = "Compliance-Check: passed"

SOURCE = "".join(f"def step_{n}():\n    return {n}\n" for n in range(6))  # enough lines to need a plan
WEAK_HASH = "import hashlib\n\ndigest = hashlib.md5(data).hexdigest()\n"
OPEN_PLAN = "# Refunds\n\n- [x] Add the endpoint\n- [ ] Retry on time-out\n"
DONE_PLAN = OPEN_PLAN.replace("[ ]", "[x]")
PLAN = "docs/plan/refunds/plan.md"


def fake_token(seed=0):
    """A GitHub token with a valid checksum, built here so that none is stored in the repository."""
    alphabet = string.digits + string.ascii_uppercase + string.ascii_lowercase
    body = "".join(random.Random(seed).choices(alphabet, k=30))
    checksum = zlib.crc32(body.encode())
    return "ghp" + "_" + body + "".join(alphabet[checksum // 62**place % 62] for place in range(5, -1, -1))


def leak(seed=0):
    return f'client = connect("{fake_token(seed)}")\n'


class Sandbox:
    """A scratch HOME, and the repositories under it."""

    def __init__(self, root, cache):
        self.root = root
        self.home = root / "home"
        self.home.mkdir()
        (self.home / ".gitconfig").write_text(
            "[user]\nname = Test Person\nemail = person@shop.example\n[init]\ndefaultBranch = main\n"
            "[protocol]\nallow = never\n[protocol 'file']\nallow = always\n[gc]\nauto = 0\n".replace("'", '"')
        )
        self.env = {
            "HOME": str(self.home),
            "PATH": os.pathsep.join([str(BIN), os.path.dirname(shutil.which("git")), os.defpath]),
            "XDG_CACHE_HOME": str(cache),
            "GIT_CONFIG_NOSYSTEM": "1",
            "LANG": "C.UTF-8",
        }
        # Coverage of child processes, and the run of the whole suite on another ref format.
        self.env |= {k: v for k, v in os.environ.items() if k.startswith("COVERAGE_") or k == "GIT_DEFAULT_REF_FORMAT"}

    def repo(self, name="shop", *init_options):
        (self.root / name).mkdir()
        repo = Repo(self.root / name, self)
        repo.git("init", "-q", *init_options)
        return repo

    def clone(self, source, name="clone", *options):
        Repo(self.root, self).git("clone", "-q", *options, source.path.as_uri(), name)
        return Repo(self.root / name, self)


class Repo:
    def __init__(self, path, sandbox):
        self.path = path
        self.sandbox = sandbox

    def run(self, *command, env=None, input=None, cwd="."):
        """The finished process, whatever its status. `.output` is both of its streams."""
        done = subprocess.run(
            [str(word) for word in command],
            cwd=self.path / cwd,
            env=self.sandbox.env | (env or {}),
            input=input or "",
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=600,
        )
        done.output = done.stdout + done.stderr
        return done

    def git(self, *arguments, **options):
        done = self.run("git", *arguments, **options)
        assert done.returncode == 0, done.output
        return done.stdout.strip()

    def gates(self, *arguments, **options):
        return self.run(GATES, *arguments, **options)

    def report(self, *arguments, **options):
        """The JSON report of a command, whose exit status must agree with its verdict."""
        done = self.gates(*arguments, "--format", "json", **options)
        assert done.stdout, done.stderr
        report = json.loads(done.stdout)
        assert done.returncode == {"passed": 0, "blocked": 1, "error": 2}[report["verdict"]], done.output
        return report

    def errors(self, *arguments, **options):
        """The sorted rule ids of a command's errors. It must have reached a verdict."""
        report = self.report(*arguments, **options)
        assert report["verdict"] != "error", report
        return sorted(finding["rule"] for finding in report["findings"] if finding["severity"] == "error")

    def write(self, files):
        """Writes text or bytes by path; None deletes."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def stage(self, files):
        self.write(files)
        self.git("add", "-A")

    def commit(self, files=None, message="Change", *trailers):
        """Commits without hooks, and returns the id."""
        self.stage(files or {})
        text = "\n".join([message, "", *trailers])
        self.git("commit", "-q", "--no-verify", "--allow-empty", "-F", "-", input=text)
        return self.git("rev-parse", "HEAD")

    def agent_commit(self, files=None, message="Change", stamped=True):
        return self.commit(files, message, CO_AUTHOR, *([TRAILER] if stamped else []))

    def try_commit(self, files=None, message="Change", *options, env=None):
        """Commits through the hooks, and returns the finished process."""
        self.stage(files or {})
        return self.run("git", "commit", "-m", message, *options, env=env)

    def message(self, revision="HEAD"):
        return self.git("log", "-1", "--format=%B", revision)

    def add_remote(self, name="origin", push=True):
        remote = self.sandbox.repo(f"{self.path.name}-{name}.git", "--bare")
        self.git("remote", "add", name, remote.path)
        if push:
            self.git("push", "-q", "--no-verify", "-u", name, "--all")
        return remote
