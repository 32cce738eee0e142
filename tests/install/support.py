import os
import shutil

from tests.sandbox import AGENT_SHELL, TRAILER, leak

# Notes its name, its arguments and its input.
RECORDER = '#!/bin/sh\n{ echo "$(basename "$0") $*"; cat; } >> "$HOME/ran"\n'
GUI_PATH = {"PATH": os.pathsep.join([os.path.dirname(shutil.which("git")), os.defpath])}


def succeed(done):
    assert done.returncode == 0, done.output
    return done.output


def refused(done, reason):
    assert done.returncode != 0, done.output
    assert reason in done.output, done.output
    return done.output


def script(path, text=RECORDER):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


def ran(repo):
    """What the recorders have noted since the last call."""
    log = repo.sandbox.home / "ran"
    lines = log.read_text().splitlines() if log.exists() else []
    log.unlink(missing_ok=True)
    return lines


def snapshot(repo):
    """The work tree, the hooks and the configuration."""
    skipped = ("objects", "refs", "logs", "reftable", "index", "gates", "COMMIT_EDITMSG", "ORIG_HEAD")
    files = {}
    for path in repo.path.rglob("*"):
        parts = path.relative_to(repo.path).parts
        if parts[0] == ".git" and parts[1:2] and parts[1] in skipped:
            continue
        if path.is_symlink():
            files["/".join(parts)] = os.readlink(path)
        elif path.is_file():
            files["/".join(parts)] = (path.read_bytes(), path.stat().st_mode)
    return files


def assert_gated(repo, env=None):
    """A secret is blocked, and an agent's clean commit is stamped."""
    repo.git("add", "-A")
    refused(repo.try_commit({"client.py": leak()}, env=env), "SEC-")
    repo.git("rm", "-qf", "client.py")
    count = repo.git("rev-list", "--count", "--all")
    repo.git("commit", "--no-verify", "--allow-empty", "-m", "Adopt the gates")
    succeed(repo.try_commit({"notes.md": f"Note {count}\n"}, "Add a note", env=AGENT_SHELL | (env or {})))
    assert repo.message().count(TRAILER) == 1


def two_branches(repo):
    """`a-clean`, and `b-leaky` with a secret that no hook has seen."""
    start = repo.git("rev-parse", "HEAD")
    repo.git("switch", "-qc", "b-leaky")
    repo.commit({"client.py": leak()})
    repo.git("switch", "-qc", "a-clean", start)
    repo.commit({"clean.md": "Clean\n"})
