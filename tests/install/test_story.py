"""The main job from end to end, by each way of installing it."""

import sys

import pytest

from tests.install.support import refused, succeed
from tests.sandbox import AGENT_SHELL, CO_AUTHOR, DONE_PLAN, OPEN_PLAN, PLAN, PROJECT, SOURCE, TRAILER, leak


def adopt(repo, *options, gates="gates"):
    succeed(repo.run(gates, "init", *options))
    remote = repo.add_remote(push=False)
    succeed(repo.try_commit({}, "Adopt git-gates"))
    succeed(repo.run("git", "push", "-u", "origin", "main"))
    return remote


def tell_the_story(repo, remote, gates="gates"):
    def push():
        return repo.run("git", "push", "origin", "refunds", env=AGENT_SHELL)

    repo.git("switch", "-qc", "refunds")
    refused(repo.try_commit({"src/refunds.py": SOURCE}, "Add refunds", env=AGENT_SHELL), "plan-missing")
    files = {PLAN: OPEN_PLAN, "src/refunds.py": SOURCE + leak()}
    said = refused(repo.try_commit(files, "Add refunds", env=AGENT_SHELL), "SEC-")
    assert "plan-missing" not in said
    assert leak().split('"')[1] not in said
    succeed(repo.try_commit({"src/refunds.py": SOURCE}, "Add refunds", env=AGENT_SHELL))
    assert repo.git("log", "-1", "--format=%(trailers:key=Compliance-Check)") == TRAILER

    assert refused(push(), "plan-incomplete").count("plan-incomplete") == 1
    assert not remote.git("branch", "--list", "refunds")
    succeed(repo.try_commit({PLAN: DONE_PLAN}, "Retry on time-out", env=AGENT_SHELL))
    succeed(push())
    assert remote.git("rev-parse", "refunds") == repo.git("rev-parse", "HEAD")

    succeed(repo.try_commit({"src/by_hand.py": SOURCE}, "A person's change"))
    assert repo.message() == "A person's change"
    succeed(repo.run(gates, "check"))

    repo.commit({"src/client.py": leak()}, "Connect", CO_AUTHOR, TRAILER)
    assert refused(repo.run(gates, "check"), "trailer-false")
    refused(push(), "trailer-false")


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_natively(sandbox, object_format):
    sandbox.env["GIT_DEFAULT_HASH"] = object_format
    repo = sandbox.repo()
    tell_the_story(repo, adopt(repo))


def test_through_pre_commit(sandbox, manager, published):
    repo = sandbox.repo()
    tell_the_story(repo, adopt(repo, "--pre-commit", "--source", published.path.as_uri()))
    assert succeed(repo.gates("doctor")).count(": through pre-commit\n") == 4


def test_in_a_colleagues_clone_after_a_plain_install(sandbox, manager, published):
    remote = adopt(sandbox.repo(), "--pre-commit", "--source", published.path.as_uri())
    clone = sandbox.clone(remote)
    succeed(clone.run(manager, "install"))
    tell_the_story(clone, remote)


@pytest.mark.parametrize("origin", ["wheel", "git URL"])
def test_installed_outside_the_checkout(sandbox, published, package_index, origin):
    repo, environment = sandbox.repo(), sandbox.root / "tool's home"
    requirement = f"git+{published.path.as_uri()}"
    pip = (sys.executable, "-m", "pip", "--quiet")
    if origin == "wheel":
        succeed(repo.run(*pip, "wheel", "--no-deps", "-w", sandbox.root, published.path, env=package_index))
        [requirement] = sandbox.root.glob("*.whl")
    succeed(repo.run(sys.executable, "-m", "venv", "--without-pip", environment))
    succeed(repo.run(*pip, "--python", environment / "bin/python", "install", requirement, env=package_index))
    sandbox.env["PATH"] = sandbox.env["PATH"].partition(":")[2]  # nothing of the checkout is within reach
    gates = environment / "bin/gates"

    tell_the_story(repo, adopt(repo, gates=gates), gates)

    succeed(repo.run(gates, "init", "--pre-commit"))
    config = (repo.path / ".pre-commit-config.yaml").read_text()
    pinned = f"repo: {published.path.as_uri()}\n    rev: {published.git('rev-parse', 'HEAD')}"
    assert ("repo: local" if origin == "wheel" else pinned) in config


def test_the_example_tells_it_too(sandbox):
    said = succeed(sandbox.repo().run("sh", PROJECT / "examples/story.sh"))
    steps = ["plan-missing", "SEC-", TRAILER, "plan-incomplete", "[new branch]      refunds", "trailer-false"]
    for step in steps:
        assert step in said
        said = said.partition(step)[2]
