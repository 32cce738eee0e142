"""Imports point one way, only one package runs git, and a hook loads and starts no more than it needs."""

import ast
import os
import shutil

import pytest

from tests.sandbox import AGENT_SHELL, CO_AUTHOR, DONE_PLAN, PLAN, PROJECT, SOURCE, TRAILER

# Each may import only from the layers before it.
LAYERS = [
    "digest errors limits tuples text message overlap progress",
    "model cache workers",
    "message_file git patterns",
    "pathset authorship",
    "rules",
    "policy",
    "plans protection changes",
    "checks",
    "report audit plan_status",
    "api stamp",
    "hooks guard ci mcp",
    "install",
    "cli",
    "__main__ __init__",
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names.split()}
SOURCES = sorted((PROJECT / "gates").rglob("*.py"))
SLOW_TO_IMPORT = "argparse dataclasses git hashlib inspect logging pathlib pathspec rich shutil stdnum tempfile yaml"
SLOW_TO_IMPORT += " concurrent multiprocessing subprocess threading"


def package_of(path):
    return path.relative_to(PROJECT / "gates").parts[0].removesuffix(".py")


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_one_way():
    edges = {
        (package_of(path), name.split(".")[1])
        for path in SOURCES
        for name in imports_of(path)
        if name.startswith("gates.")
    }
    assert len(edges) > 50
    assert [(a, b) for a, b in sorted(edges) if b not in (a, "__version__") and LEVEL[b] >= LEVEL[a]] == []


def test_only_the_git_layer_runs_git():
    runners = {
        str(path.relative_to(PROJECT))
        for path in SOURCES
        for name in imports_of(path)
        if name.split(".")[0] in ("subprocess", "git")
    }
    others = {"gates/guard/formatters.py", "gates/install/hook_status.py", "gates/install/pre_commit.py"}
    assert runners - others == {"gates/git/portable_child.py", "gates/git/writer.py"}
    assert [path.name for path in SOURCES if "os.posix_spawn" in path.read_text()] == ["child.py"]
    assert not any('"git"' in (PROJECT / path).read_text() for path in others)  # they run pre-commit, or a hook


def footprint(repo, hook, *arguments, input=None):
    """The modules that the installed hook imports on a warm cache, and how many git processes it starts."""
    shim, calls = repo.sandbox.root / "shim/git", repo.sandbox.root / "calls"
    shim.parent.mkdir(exist_ok=True)
    shim.write_text(f'#!/bin/sh\necho >> "{calls}"\nexec "{shutil.which("git")}" "$@"\n')
    shim.chmod(0o755)
    env = AGENT_SHELL | {"PATH": f"{shim.parent}{os.pathsep}{repo.sandbox.env['PATH']}", "PYTHONPROFILEIMPORTTIME": "1"}
    for _ in range(2):
        calls.write_text("")
        done = repo.gates("hook", hook, *arguments, input=input, env=env)
        assert done.returncode == 0, done.output
    modules = [line.rpartition("|")[2].strip() for line in done.stderr.splitlines()]
    return set(modules[modules.index("gates") :]), len(calls.read_text())


@pytest.mark.skipif("COVERAGE_PROCESS_CONFIG" in os.environ, reason="coverage imports much of the standard library")
@pytest.mark.parametrize("size", [2, 20])
def test_what_a_hook_loads_and_starts_is_little_and_does_not_grow(hooked, size):
    hooked.git("switch", "-qc", "feature")
    for number in range(size):
        hooked.agent_commit({PLAN: DONE_PLAN} | {f"src/m{number}_{n}.py": SOURCE for n in range(size)})
    hooked.stage({f"src/new{n}.py": SOURCE for n in range(size)} | {".git/MESSAGE": f"Add\n\n{CO_AUTHOR}\n{TRAILER}\n"})
    update = f"HEAD {hooked.git('rev-parse', 'HEAD')} refs/heads/feature {'0' * 40}\n"
    for most_processes, (modules, processes) in (
        (8, footprint(hooked, "pre-commit")),
        (8, footprint(hooked, "commit-msg", ".git/MESSAGE")),
        (7, footprint(hooked, "pre-push", "origin", input=update)),
    ):
        assert "gates.checks.plan" in modules or "gates.plans.source" in modules
        assert modules.isdisjoint(SLOW_TO_IMPORT.split())
        assert processes <= most_processes
