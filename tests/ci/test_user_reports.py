"""What went wrong with commits and ranges for the users of similar tools, one test for each report."""

from tests.ci.events import checkout, github, gitlab, pull_request, push, squash, tip
from tests.sandbox import AGENT_SHELL, CO_AUTHOR, DONE_PLAN, PLAN, SOURCE, TRAILER, WEAK_HASH

COPILOT = "copilot-swe-agent[bot] <198982749+Copilot@users.noreply.github.com>"


def trailers(repo):
    return repo.git("log", "-1", "--format=%(trailers:key=Compliance-Check)")


def test_a_shallow_clone_does_not_go_green(feature):
    feature.commit({"app.py": WEAK_HASH})
    feature.commit({"notes.md": "notes\n"})
    assert "fetch-depth: 0" in push(feature, "refs/heads/feature", depth=1).failure()


def test_an_empty_range_says_so_and_fails_if_asked(repo):
    done = repo.gates("ci", "HEAD..HEAD")
    assert (done.returncode, "0 were checked" in done.stdout) == (0, True)
    assert repo.gates("ci", "HEAD..HEAD", "--fail-on-empty").returncode == 2


def test_a_first_push_is_what_the_base_lacks(repo):
    repo.commit({"old.py": "import hashlib\nhashlib.sha1(data)\n"})
    repo.git("switch", "-qc", "feature")
    repo.commit({"app.py": WEAK_HASH})
    repo.commit({"notes.md": "notes\n"})
    assert [finding["path"] for finding in push(repo, "refs/heads/feature").report()["findings"]] == ["app.py"]


def test_the_root_commit_is_included(sandbox):
    repo = sandbox.repo()
    repo.commit({"app.py": WEAK_HASH})
    assert push(repo, "refs/heads/main").errors() == ["CRY-001"]


def test_after_a_force_push_the_merge_base_is_used(feature):
    before = feature.commit({"notes.md": "first try\n"})
    feature.git("reset", "-q", "--hard", "main")
    feature.commit({"app.py": WEAK_HASH})
    feature.commit({"notes.md": "second try\n"})
    assert push(feature, "refs/heads/feature", before).errors() == ["CRY-001"]


def test_the_diff_of_commit_verbose_is_not_the_message(feature):
    feature.gates("init")
    feature.git("add", "-A")
    feature.stage({"notes.md": "notes\n"})
    feature.git("commit", "-qv", "-em", "Notes", env=AGENT_SHELL | {"GIT_EDITOR": "true"})
    assert trailers(feature) == TRAILER
    assert "diff --git" not in feature.message()


def test_another_comment_character(feature):
    feature.gates("init")
    feature.git("config", "core.commentChar", ";")
    feature.stage({"notes.md": "notes\n"})
    feature.git("commit", "-qv", "-em", "#12 Notes", env=AGENT_SHELL | {"GIT_EDITOR": "true"})
    assert trailers(feature) == TRAILER
    assert pull_request(feature).errors() == []


def test_a_linked_worktree(repo):
    repo.git("worktree", "add", "-qb", "feature", "../linked")
    linked = type(repo)(repo.path.with_name("linked"), repo.sandbox)
    assert linked.gates("init").returncode == 0
    assert linked.try_commit({"notes.md": "notes\n"}, env=AGENT_SHELL).returncode == 0
    assert trailers(linked) == TRAILER


def test_no_subject_is_exempt(feature):
    for at, subject in enumerate(["fixup! Start", "Merge branch 'main'", 'Revert "Start"', "Notes [skip ci]"]):
        feature.commit({f"app{at}.py": WEAK_HASH}, subject)
    assert pull_request(feature).errors() == ["CRY-001"] * 4


def test_a_merge_is_known_by_its_parents_and_judged_for_what_it_adds(feature):
    feature.commit({"notes.md": "notes\n"})
    feature.git("switch", "-q", "main")
    feature.commit({"old.py": "import hashlib\nhashlib.sha1(data)\n"})
    feature.git("switch", "-q", "feature")
    feature.git("merge", "-q", "--no-commit", "main")
    merge = feature.commit({"app.py": WEAK_HASH}, "Add refunds (#7)")
    assert [(f["path"], f["commit"]) for f in pull_request(feature).report()["findings"]] == [("app.py", merge)]


def test_copilots_empty_first_commit_passes(feature):
    feature.git("commit", "-q", "--allow-empty", "--author", COPILOT, "-m", "Initial plan")
    report = pull_request(feature).report()
    assert (report["verdict"], report["commits"][0]["agent"]) == ("passed", "copilot")


def test_a_trailer_deleted_in_the_squash_dialog_leaves_the_scan(repo):
    before = tip(repo)
    repo.commit({"app.py": SOURCE + WEAK_HASH}, "Refunds (#1)", CO_AUTHOR)
    assert push(repo, "refs/heads/main", before).errors() == ["CRY-001"]


def test_gitlabs_squash_needs_no_trailer(repo):
    before = tip(repo)
    repo.stage({"app.py": SOURCE})
    repo.git("commit", "-q", "--author", COPILOT, "-m", "Refunds")
    assert gitlab(checkout(repo, tip(repo)), COMMIT_BRANCH="main", COMMIT_BEFORE_SHA=before).errors() == []


def test_what_passed_as_a_pull_request_passes_in_the_queue(feature):
    feature.agent_commit({PLAN: DONE_PLAN, "app.py": SOURCE})
    assert pull_request(feature).errors() == []
    feature.git("branch", "queue", "main")
    group = {"base_sha": tip(feature, "main"), "head_sha": squash(feature, onto="queue"), "base_ref": "refs/heads/main"}
    assert github(checkout(feature, group["head_sha"]), "merge_group", {"merge_group": group}).errors() == []


def test_an_autosquash_is_checked_again_and_can_be_stamped_again(feature):
    first = feature.agent_commit({"notes.md": "notes\n"}, "Notes")
    feature.commit({"notes.md": "more\n"}, "squash! Notes\n\nMore of them.")
    feature.git("rebase", "-qi", "--autosquash", f"{first}^", env={"GIT_EDITOR": "true"})
    assert pull_request(feature).errors() == ["trailer-missing"]
    assert feature.gates("stamp").returncode == 0
    assert pull_request(feature).errors() == []


def test_a_bots_commit_says_nothing_of_the_next(feature):
    feature.gates("init")
    bot = "dependabot[bot] <49699333+dependabot[bot]@users.noreply.github.com>"
    feature.git("add", "-A")
    feature.git("commit", "-q", "--author", bot, "-m", "Bump")
    assert trailers(feature) == ""
    assert "plan-missing" in feature.try_commit({"app.py": SOURCE}, env=AGENT_SHELL).output


def test_an_editors_terminal_is_no_agent_and_a_real_mark_is_named(feature):
    feature.stage({"app.py": SOURCE})
    assert feature.errors("check", "--staged", env={"CURSOR_TRACE_ID": "1", "TERM_PROGRAM": "vscode"}) == []
    assert "CLAUDE_CODE_CHILD_SESSION" in feature.gates("check", "--staged", env=AGENT_SHELL).stdout
