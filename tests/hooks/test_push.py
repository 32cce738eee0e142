"""pre-push, run by git itself."""

import pytest

from tests.sandbox import DONE_PLAN, OPEN_PLAN, PLAN, SOURCE, leak


def push(repo, *arguments):
    return repo.run("git", "push", "-q", "origin", *arguments)


def branch(repo, name, files, start="main"):
    repo.git("switch", "-qc", name, start)
    return repo.commit(files)


def test_the_pushed_commits_are_judged_and_not_the_working_tree(hooked):
    branch(hooked, "bad", {"a.py": leak()})
    branch(hooked, "good", {"notes.md": "one"})
    assert "a.py:1" in push(hooked, "bad").output
    hooked.write({"b.py": leak()})
    done = push(hooked, "good", "good~0:refs/heads/copy")
    assert (done.returncode, done.output) == (0, "")


def test_every_ref_is_judged_and_what_they_share_is_reported_once(hooked):
    branch(hooked, "a", {"notes.md": "one"})
    branch(hooked, "b", {"a.py": leak()})
    branch(hooked, "c", {"notes.md": "two"}, "b")
    done = push(hooked, "a", "b", "c")
    assert (done.returncode, done.output.count("a.py:1")) == (1, 1)


@pytest.mark.parametrize("target", ["HEAD", "HEAD^{tree}", "HEAD:a.py"])
def test_a_tag_publishes_what_it_points_at(hooked, target):
    branch(hooked, "feature", {"a.py": leak()})
    hooked.git("tag", "-am", "Release", "v1", target)
    assert "error[SEC-" in push(hooked, "v1").output


def test_tags_on_published_history_deletions_and_nothing_at_all_go_through(hooked):
    hooked.commit({"old.py": leak()})
    hooked.git("push", "-q", "--no-verify", "origin", "main", "main:old")
    for number in range(4):
        hooked.git("tag", f"v{number}")
    for arguments in (["--tags"], [":old"], ["main"]):
        assert push(hooked, *arguments).returncode == 0


@pytest.mark.parametrize("name", ["main", "feature"])
def test_a_remote_tip_that_is_unknown_here(sandbox, hooked, name):
    other = sandbox.clone(hooked.remote)
    other.commit({"theirs.md": "one"})
    other.git("push", "-q", "origin", f"HEAD:{name}")
    hooked.commit({"a.py": leak()})
    assert "a.py:1" in push(hooked, "--force", f"HEAD:{name}").output
    assert push(hooked, "--force", f"HEAD~1:refs/heads/{name}").returncode == 0


def test_the_policy_is_the_base_branchs_even_on_a_second_push(hooked):
    branch(hooked, "feature", {".gates.yaml": "enforce: false\nbranches: [feature]"})
    assert push(hooked, "feature").returncode == 0
    hooked.commit({"a.py": leak()})
    assert push(hooked, "feature").returncode == 1


def test_a_second_push_is_judged_with_the_whole_branchs_plan_and_only_its_own_commits(hooked):
    hooked.git("switch", "-qc", "feature")
    hooked.agent_commit({PLAN: OPEN_PLAN, "a.py": SOURCE + leak()}, stamped=False)
    hooked.git("push", "-q", "--no-verify", "origin", "feature")
    hooked.agent_commit({"b.py": SOURCE})
    assert "plan-incomplete" in push(hooked, "feature").output
    hooked.agent_commit({PLAN: DONE_PLAN})
    assert push(hooked, "feature").returncode == 0


def test_a_direct_push_to_a_shared_branch_gets_all_the_gates(hooked):
    hooked.agent_commit({"notes.md": "one"}, stamped=False)
    hooked.git("push", "-q", "--no-verify", "origin", "main:feature")
    assert "trailer-missing" in push(hooked, "main").output


def test_a_local_main_that_the_remote_lacks_is_no_base(repo):
    repo.gates("init")
    repo.commit({"a.py": leak()})
    repo.add_remote(push=False)
    branch(repo, "feature", {"notes.md": "one"})
    assert push(repo, "feature").returncode == 1


def test_a_push_by_url(hooked):
    branch(hooked, "feature", {"a.py": leak()})
    assert "a.py:1" in hooked.run("git", "push", hooked.remote.path, "feature").output


def test_input_that_is_not_gits_is_could_not_check(hooked):
    assert hooked.gates("hook", "pre-push", "origin", input="main abc\n").returncode == 2


def test_a_tags_message_is_scanned(hooked):
    hooked.git("tag", "-am", leak(), "v1")
    assert "refs/tags/v1" in push(hooked, "v1").output
    hooked.git("tag", "-afm", "Release", "v1")
    assert push(hooked, "v1").returncode == 0


@pytest.mark.parametrize(("default", "pushed"), [("trunk", True), ("production", True), ("main", False)])
def test_a_push_cannot_loosen_its_policy_where_no_default_branch_is_known(sandbox, default, pushed):
    repo = sandbox.repo("shop", f"--initial-branch={default}")
    repo.gates("init")
    repo.commit()
    repo.add_remote(push=pushed)
    branch(repo, "feature", {".gates.yaml": "enforce: false", "a.py": leak()}, default)
    assert push(repo, "feature").returncode == 1


def test_pre_receive_takes_a_ref_that_is_called_new_for_new(repo):
    line = f"{'0' * 40} {repo.commit({'a.py': leak()})} refs/heads/main\n"
    assert repo.gates("hook", "pre-receive", input=line).returncode == 1
