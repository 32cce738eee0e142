"""Each fault is named, and the command that `doctor` gives mends it."""

import re
import shutil

import pytest

from tests.install.support import refused, script, succeed


@pytest.fixture
def adopted(repo):
    succeed(repo.gates("init"))
    repo.commit({}, "Adopt the gates")
    return repo


def complaints(repo, **options):
    return re.findall(r"(?m)^(?:warning|problem) .*", repo.gates("doctor", **options).stdout)


def mend(repo, complaint, status):
    done = repo.gates("doctor")
    assert done.returncode == status, done.output
    command = re.search(rf"{re.escape(complaint)}.*\n +fix: (.*)", done.stdout)[1]
    succeed(repo.run("sh", "-c", command, env={"GIT_EDITOR": "echo Mend >"}))
    assert complaint not in succeed(repo.gates("doctor"))


def test_all_is_well_after_init(adopted):
    assert succeed(adopted.gates("doctor", cwd=".git/..")).count("ok ") >= 7
    assert complaints(adopted) == []


def test_before_init(repo):
    mend(repo, "not installed", 1)


def test_a_hook_that_is_not_executable(adopted):
    (adopted.path / ".git/hooks/commit-msg").chmod(0o644)
    mend(adopted, "not executable", 1)


def test_a_hook_that_another_manager_overwrote(adopted):
    script(adopted.path / ".git/hooks/pre-push")
    mend(adopted, "does not run the gates", 1)


def test_a_hooks_path_that_was_set_later(adopted):
    adopted.git("config", "core.hooksPath", ".githooks")
    mend(adopted, "not installed", 1)


def test_a_call_that_is_commented_out_does_not_count(adopted):
    hook = script(adopted.path / ".git/hooks/pre-push", '#!/bin/sh\ngates hook pre-push "$@"\n')
    assert complaints(adopted) == []
    script(hook, '#!/bin/sh\n# gates hook pre-push "$@"\n')
    refused(adopted.gates("doctor"), "does not run the gates")


def test_a_misnamed_policy(repo):
    repo.commit({".gates.yml": "enforce: true\n"})
    assert ".gates.yml is never read" in succeed(repo.gates("init"))
    mend(repo, "never read", 1)


def test_an_invalid_policy(adopted):
    adopted.write({".gates.yaml": "version: 1\nenforse: true\n"})
    refused(adopted.gates("doctor"), ".gates.yaml:2")


@pytest.mark.parametrize("ignored", ["", ".*\n"])
def test_an_uncommitted_policy(repo, ignored):
    repo.write({".git/info/exclude": ignored})
    succeed(repo.gates("init"))
    mend(repo, "not committed", 0)


def test_a_policy_that_blocks_nothing(adopted):
    adopted.commit({".gates.yaml": "enforce: false\n"})
    assert "nothing is blocked" in complaints(adopted)[0]


def test_no_known_default_branch(adopted):
    adopted.git("branch", "-m", "production")
    adopted.add_remote().git("symbolic-ref", "HEAD", "refs/heads/production")
    mend(adopted, "none is known", 0)


def test_a_shallow_clone(adopted):
    clone = adopted.sandbox.clone(adopted, "clone", "--depth=1")
    succeed(clone.gates("init"))
    mend(clone, "shallow", 0)


def test_an_unwritable_cache(adopted):
    [complaint] = complaints(adopted, env={"XDG_CACHE_HOME": str(adopted.path / "README.md")})
    assert "cache" in complaint


def test_an_old_git(adopted):
    wrapper = (
        f'#!/bin/sh\ncase "$*" in *" version") echo git version 2.9.5;; *) exec {shutil.which("git")} "$@";; esac\n'
    )
    folder = script(adopted.sandbox.root / "old/git", wrapper).parent
    refused(adopted.gates("doctor", env={"PATH": f"{folder}:{adopted.sandbox.env['PATH']}"}), "2.9.5 is too old")
