"""`gates init` and `gates uninstall` in a clone's own hooks folder."""

import os
import re
import shutil
import sys

import pytest

from gates.install import files
from gates.install.policy import STARTER
from gates.policy import load_policy
from tests.install.support import GUI_PATH, RECORDER, assert_gated, ran, refused, script, snapshot, succeed
from tests.sandbox import AGENT_SHELL, BIN, PROJECT, Repo, leak

HOOKS = ("pre-commit", "pre-merge-commit", "commit-msg", "pre-push")


def test_a_second_run_changes_nothing_and_uninstall_restores_all(repo):
    script(repo.path / ".git/hooks/pre-push")
    before = snapshot(repo)
    succeed(repo.gates("init"))
    installed = snapshot(repo)
    assert "wrote" not in succeed(repo.gates("init"))
    assert snapshot(repo) == installed != before
    succeed(repo.gates("uninstall"))
    assert snapshot(repo) == before
    assert "not installed" in succeed(repo.gates("uninstall"))


def test_the_starter_policy_is_valid_with_every_example_switched_on():
    examples = re.sub(r"(?m)^# (?=\s*[a-z_]+:)", "", STARTER)
    assert load_policy({".gates.yaml": STARTER.encode()}.get).enforce
    assert load_policy({".gates.yaml": examples.encode()}.get).scan_severity == {"LOG-001": "error"}


def test_the_teams_policy_is_never_touched(repo):
    repo.write({".gates.yaml": "branches: [develop]\n"})
    succeed(repo.gates("init"))
    succeed(repo.gates("uninstall"))
    assert (repo.path / ".gates.yaml").read_text() == "branches: [develop]\n"


def test_an_existing_hook_gets_its_name_arguments_and_input(repo):
    remote = repo.add_remote()
    for name in ("commit-msg", "pre-push"):
        script(repo.path / ".git/hooks" / name)
    succeed(repo.gates("init"))
    assert_gated(repo)
    assert ran(repo) == ["commit-msg .git/COMMIT_EDITMSG"]
    succeed(repo.run("git", "push", "origin", "HEAD:refs/heads/a", "HEAD:refs/heads/b"))
    lines = [f"HEAD {repo.git('rev-parse', 'HEAD')} refs/heads/{name} {'0' * 40}" for name in "ab"]
    assert ran(repo) == [f"pre-push origin {remote.path}", *lines]
    assert "note" not in succeed(repo.run("git", "push", "origin", "HEAD:refs/heads/a"))
    assert ran(repo) == [f"pre-push origin {remote.path}"]
    repo.commit({"client.py": leak()})
    refused(repo.run("git", "push", "origin", "HEAD:refs/heads/a"), "SEC-")
    assert ran(repo) == []


@pytest.mark.parametrize("name", ["pre-commit", "commit-msg", "pre-push"])
def test_an_existing_hook_can_still_refuse(repo, name):
    repo.add_remote()
    script(repo.path / ".git/hooks" / name, "#!/bin/sh\necho not today >&2\nexit 3\n")
    succeed(repo.gates("init"))
    refused(repo.run("sh", "-c", "git commit --allow-empty -m Change && git push"), "not today")


def sibling(hooks):
    script(hooks / "shared.sh")
    script(hooks / "pre-commit", '#!/bin/sh\n. "$(dirname "$0")/shared.sh"\n')


def dot_d_folder(hooks):
    script(hooks / "pre-commit.d/pre-commit")
    script(hooks / "pre-commit", '#!/bin/sh\nfor hook in "$0.d"/*; do "$hook"; done\n')


def two_levels_up(hooks):
    script(hooks / "../../tools/pre-commit")
    script(hooks / "pre-commit", '#!/bin/sh\nexec "$(dirname "$0")/../../tools/pre-commit"\n')


def relative_link(hooks):
    script(hooks / "../../tools/dispatch")
    (hooks / "pre-commit").symlink_to("../../tools/dispatch")


def target_of_a_link(hooks):
    script(hooks / "pre-commit")
    (hooks / "pre-rebase").symlink_to("pre-commit")


def no_shebang(hooks):
    script(hooks / "pre-commit", RECORDER.partition("\n")[2])


def python(hooks):
    note = "open(os.path.expanduser('~/ran'), 'a').write(os.path.basename(sys.argv[0]) + ' \\n')"
    script(hooks / "pre-commit", f"#!{sys.executable}\nimport os, sys\n{note}\n")


@pytest.mark.parametrize(
    "arrange", [sibling, dot_d_folder, two_levels_up, relative_link, target_of_a_link, no_shebang, python]
)
def test_a_hook_that_depends_on_its_place_keeps_running(repo, arrange):
    arrange(repo.path / ".git/hooks")
    repo.commit({".gates.yaml": "version: 1\n"})
    before = snapshot(repo)
    succeed(repo.gates("init"))
    succeed(repo.gates("doctor"))
    refused(repo.try_commit({"client.py": leak()}), "SEC-")
    assert ran(repo) == ["pre-commit "]
    repo.git("rm", "-qf", "client.py")
    succeed(repo.gates("uninstall"))
    assert snapshot(repo) == before


def test_a_hook_that_was_switched_off_stays_off(repo):
    script(repo.path / ".git/hooks/pre-commit").chmod(0o644)
    succeed(repo.gates("init"))
    assert_gated(repo)
    assert ran(repo) == []


def test_the_gates_see_what_an_earlier_hook_staged(repo):
    (repo.sandbox.home / "generated").write_text(leak())
    script(repo.path / ".git/hooks/pre-commit", '#!/bin/sh\ncp "$HOME/generated" made.py && git add made.py\n')
    succeed(repo.gates("init"))
    refused(repo.try_commit(), "SEC-")


def test_lines_that_another_tool_appends_are_kept_and_made_to_run(repo):
    succeed(repo.gates("init"))
    hook = repo.path / ".git/hooks/pre-commit"
    hook.write_text(hook.read_text() + RECORDER.partition("\n")[2])
    refused(repo.gates("doctor"), "never run")
    succeed(repo.gates("init"))
    assert_gated(repo)
    assert ran(repo) == ["pre-commit "]
    succeed(repo.gates("uninstall"))
    assert hook.read_text() == RECORDER


def test_no_hook_is_lost_when_another_tool_overwrites_ours(repo):
    hook = script(repo.path / ".git/hooks/pre-commit", "#!/bin/sh\n# the first\n")
    succeed(repo.gates("init"))
    script(hook)
    refused(repo.gates("doctor"), "replaced")
    succeed(repo.gates("init"))
    assert_gated(repo)
    succeed(repo.gates("uninstall"))
    assert hook.read_text() == RECORDER
    assert "the first" in hook.with_suffix(".replaced").read_text()


def test_from_a_gui_and_among_hostile_module_names(repo):
    trap = "import os\nos.mkdir('imported')\n"
    repo.commit(dict.fromkeys(("gates.py", "yaml.py", "argparse.py", "sitecustomize.py"), trap))
    succeed(repo.gates("init"))
    assert_gated(repo, GUI_PATH | {"PYTHONPATH": ".", "XDG_CACHE_HOME": str(repo.sandbox.home / "cold")})
    assert not (repo.path / "imported").exists()


@pytest.mark.parametrize("loss", ["interpreter", "package"])
def test_hooks_fail_closed_when_the_tool_is_gone(repo, loss):
    environment = repo.sandbox.root / "environment"
    succeed(repo.run(sys.executable, "-m", "venv", "--without-pip", environment))
    [packages] = environment.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join([str(PROJECT), *filter(None, sys.path)]))
    succeed(repo.run(environment / "bin/python", "-m", "gates", "init"))
    succeed(repo.try_commit())
    shutil.rmtree(environment if loss == "interpreter" else packages)
    assert "Traceback" not in refused(repo.try_commit({"a.md": "a"}), "run `gates init`")
    refused(repo.gates("doctor"), "is gone")
    succeed(repo.gates("init"))
    succeed(repo.try_commit())


def test_a_hook_starts_the_interpreter_and_nothing_else(repo):
    succeed(repo.gates("init"))
    for name in HOOKS:
        traced = repo.run("sh", "-x", f".git/hooks/{name}", "origin").stderr
        assert "+ exec" in traced
        assert set(re.findall(r"(?m)^\+ ([^\s=]+)", traced)) - {"for"} <= {
            "gates_python",
            "gates_start",
            "[",
            "break",
            "exec",
        }


def test_from_a_subfolder_of_a_linked_worktree(repo):
    repo.commit({"docs/a.md": "a"})
    repo.git("worktree", "add", "-q", "../linked")
    linked = Repo(repo.sandbox.root / "linked", repo.sandbox)
    succeed(linked.gates("init", cwd="docs"))
    assert (linked.path / ".gates.yaml").exists()
    assert_gated(linked)
    assert_gated(repo)


def test_a_moved_repository_stays_gated(repo):
    script(repo.path / ".git/hooks/commit-msg")
    succeed(repo.gates("init"))
    repo.path = repo.path.rename(repo.path.with_name("it's moved"))
    assert_gated(repo)
    assert len(ran(repo)) == 1


def test_reftable(sandbox):
    repo = Repo(sandbox.root, sandbox)
    if repo.run("git", "init", "--ref-format=reftable", "shop").returncode:
        pytest.skip("this git has no reftable")
    repo.path /= "shop"
    repo.git("config", "--global", "core.hooksPath", sandbox.home / "hooks")
    succeed(repo.gates("init"))
    assert_gated(repo)
    succeed(repo.gates("uninstall"))


def test_a_bare_repository_gets_pre_receive(repo):
    remote = repo.add_remote()
    script(remote.path / "hooks/pre-receive")
    succeed(remote.gates("init"))
    succeed(remote.gates("doctor"))
    assert not (remote.path / ".gates.yaml").exists()
    old, new = repo.git("rev-parse", "HEAD"), repo.commit({"a.md": "a"})
    succeed(repo.run("git", "push"))
    assert ran(repo) == ["pre-receive ", f"{old} {new} refs/heads/main"]
    repo.commit({"client.py": leak()})
    refused(repo.run("git", "push", "--no-verify"), "SEC-")
    succeed(remote.gates("uninstall"))
    assert (remote.path / "hooks/pre-receive").read_text() == RECORDER


def test_an_agent_can_do_the_adoption(repo):
    repo.add_remote()
    succeed(repo.gates("init", env=AGENT_SHELL))
    succeed(repo.try_commit({}, "Adopt git-gates", env=AGENT_SHELL))
    succeed(repo.run("git", "push", env=AGENT_SHELL))


@pytest.mark.parametrize("folder, cause", [("..", "not in a git repository"), (".git", "run this in its work tree")])
def test_init_in_the_wrong_place_says_so(repo, folder, cause):
    done = repo.gates("init", cwd=folder)
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_a_push_hook_that_has_lost_its_input_checks_the_branch_and_says_so(repo):
    repo.add_remote()
    script(repo.path / ".git/hooks/pre-push", f'#!/bin/sh\ncat >/dev/null\n"{BIN}/gates" hook pre-push "$@"\n')
    repo.commit({"a.md": "a"})
    assert "given no refs" in succeed(repo.run("git", "push"))
    repo.commit({"client.py": leak()})
    refused(repo.run("git", "push"), "SEC-")


# Ends the process, with no chance to clean up, just before its Nth change to a file's name.
_INTERRUPTED = """
import os, sys
left = int(sys.argv.pop(1))
def watch(event, arguments):
    global left
    if event in ("os.rename", "os.remove", "os.symlink") and "cache" not in str(arguments[0]):
        left -= 1
        if left < 0:
            os._exit(9)
sys.addaudithook(watch)
from gates.cli import main
sys.exit(main())
"""


def test_init_interrupted_at_any_step_loses_nothing(repo):
    sibling(repo.path / ".git/hooks")
    before = snapshot(repo)
    for steps in range(100):
        done = repo.run(sys.executable, "-c", _INTERRUPTED, steps, "init")
        succeed(repo.run(".git/hooks/pre-commit"))
        assert ran(repo) == ["pre-commit "]
        succeed(repo.gates("uninstall"))
        assert before.items() <= snapshot(repo).items()
        if done.returncode == 0:
            break
    assert 5 < steps < 99


def test_a_written_file_keeps_its_link_and_permissions(tmp_path):
    target, link = tmp_path / "settings.json", tmp_path / "link"
    target.write_text("old")
    target.chmod(0o600)
    link.symlink_to(target)
    assert files.write_file(str(link), "new")
    assert not files.write_file(str(link), "new")
    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_init_ends_with_the_command_that_commits_its_files(repo):
    repo.commit({".githooks/pre-commit": "#!/bin/sh\n", "docs/a.md": "a"})
    (repo.path / ".githooks/pre-commit").chmod(0o755)
    repo.commit()
    repo.git("config", "core.hooksPath", ".githooks")
    repo.write({"draft.md": "unrelated"})
    command = succeed(repo.gates("init", cwd="docs")).splitlines()[-1].removeprefix("next: ")
    succeed(repo.run("sh", "-c", f"{command} -m Adopt", cwd="docs"))
    assert repo.git("status", "--porcelain") == "?? draft.md"


@pytest.mark.parametrize("first", ["lfs", "gates"])
def test_git_lfs_still_uploads_whichever_came_first(repo, first):
    if not shutil.which("git-lfs"):
        pytest.skip("git-lfs is not on PATH")
    repo.sandbox.env["PATH"] += f":{os.path.dirname(shutil.which('git-lfs'))}"
    remote = repo.add_remote()
    repo.git("lfs", "install", *(["--skip-repo"] if first == "gates" else []))
    succeed(repo.gates("init"))
    repo.git("lfs", "track", "*.bin")
    succeed(repo.try_commit({"large.bin": "large"}))
    succeed(repo.run("git", "push"))
    assert [path.read_text() for path in remote.path.glob("lfs/objects/*/*/*")] == ["large"]
    repo.commit({"client.py": leak()})
    refused(repo.run("git", "push"), "SEC-")
