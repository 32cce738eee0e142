"""`gates ci` on each of GitHub's events."""

from pathlib import Path

import pytest

from tests.ci.events import (
    FORK,
    ZEROS,
    checkout,
    github,
    pull_request,
    pull_request_payload,
    push,
    squash,
    tip,
)
from tests.sandbox import AGENT_SHELL, DONE_PLAN, OPEN_PLAN, PLAN, SOURCE, WEAK_HASH, leak

LAX = {".gates.yaml": "enforce: false\n"}
GITFLOW = {".gates.yaml": "branches: [develop]\n"}
UNSTAMPED = ["trailer-missing"]


def rules(report):
    return [finding["rule"] for finding in report["findings"]]


def on(repo, branch, files, **options):
    """A person's commit on another branch."""
    current = repo.git("branch", "--show-current")
    repo.git("switch", "-q", branch)
    commit = repo.commit(files, **options)
    repo.git("switch", "-q", current)
    return commit


def unstamped(repo, name="notes.md"):
    return repo.agent_commit({name: "notes\n"}, stamped=False)


@pytest.mark.parametrize("branches", [True, False], ids=["all branches", "only ids"])
def test_a_pull_request_is_its_own_commits_and_not_the_trial_merge(feature, branches):
    commits = [feature.agent_commit({PLAN: DONE_PLAN}), feature.agent_commit({"app.py": SOURCE})]
    on(feature, "main", {"old.py": WEAK_HASH})
    report = pull_request(feature, branches=branches).report()
    assert report["verdict"] == "passed"
    assert [(commit["id"], commit["trailer"]) for commit in report["commits"]] == [(id_, "held") for id_ in commits]


def test_a_pull_request_gets_every_gate(feature):
    feature.agent_commit({PLAN: OPEN_PLAN, "app.py": SOURCE + WEAK_HASH})
    feature.agent_commit({".env": "MODE=test\n"}, stamped=False)
    expected = ["CRY-001", "plan-incomplete", "protected-path", "trailer-false", "trailer-missing"]
    assert pull_request(feature).errors() == expected


@pytest.mark.parametrize("branches", [True, False], ids=["all branches", "only ids"])
def test_a_stale_base_id_does_not_bring_in_the_bases_commits(feature, branches):
    stale = tip(feature, "main")
    on(feature, "main", {"old.py": WEAK_HASH})
    feature.git("merge", "-q", "--no-edit", "main")
    feature.commit({"notes.md": "notes\n"})
    assert pull_request(feature, base_sha=stale, branches=branches).errors() == []


def test_what_was_forced_off_the_base_is_the_pull_requests_again(repo):
    stale = repo.commit({"app.py": WEAK_HASH})
    repo.git("switch", "-qc", "feature")
    repo.commit({"notes.md": "notes\n"})
    repo.git("branch", "-f", "main", "main^")
    assert pull_request(repo, base_sha=stale).errors() == ["CRY-001"]


def test_an_upstream_remote_is_not_the_target(feature):
    theirs = feature.commit(LAX)
    feature.commit({"app.py": WEAK_HASH})
    run = pull_request(feature)
    run.clone.git("update-ref", "refs/remotes/upstream/main", theirs)
    assert run.report()["verdict"] == "blocked"


def test_the_policy_is_the_bases_latest(repo):
    stale = repo.commit(LAX)
    repo.git("switch", "-qc", "feature")
    repo.commit({"app.py": WEAK_HASH})
    on(repo, "main", {".gates.yaml": "enforce: true\n"})
    run = pull_request(repo, base_sha=stale)
    run.clone.git("update-ref", "refs/remotes/origin/main", stale)  # a runner's old clone
    assert run.report()["verdict"] == "blocked"


def test_a_change_to_the_policy_is_judged_by_the_old_one_and_told_so(feature):
    feature.commit(LAX | {"app.py": WEAK_HASH})
    report = pull_request(feature).report()
    assert report["verdict"] == "blocked"
    assert "takes effect once merged" in report["notes"][0]


def test_a_run_repeated_after_the_merge_still_sees_the_commits(feature):
    unstamped(feature)
    run = pull_request(feature)
    run.clone.git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert run.errors() == UNSTAMPED


def test_a_stacked_pull_request_takes_the_shared_branchs_policy(feature):
    feature.commit(LAX)
    feature.git("switch", "-qc", "upper")
    feature.commit({"app.py": WEAK_HASH})
    report = pull_request(feature, "upper", "feature").report()
    assert (report["verdict"], rules(report)) == ("blocked", ["CRY-001"])
    assert "feature is not a shared branch" in " ".join(report["notes"])
    assert "main is not in this clone" in pull_request(feature, "upper", "feature", branches=False).failure()


def test_a_stacked_pull_request_may_use_the_plan_below_it(feature):
    feature.agent_commit({PLAN: DONE_PLAN})
    feature.git("switch", "-qc", "upper")
    feature.agent_commit({"app.py": SOURCE})
    assert pull_request(feature, "upper", "feature").errors() == []


def test_a_release_from_another_shared_branch_gets_the_scan_only(repo):
    repo.commit(GITFLOW)
    repo.git("switch", "-qc", "develop")
    repo.agent_commit({"app.py": SOURCE + WEAK_HASH}, stamped=False)
    assert pull_request(repo, "develop").errors() == ["CRY-001"]
    assert pull_request(repo, "develop", branches=False).errors() == ["CRY-001"]


def test_a_shared_target_supplies_its_own_policy(repo):
    repo.commit(GITFLOW)
    repo.git("switch", "-qc", "develop")
    repo.commit({".gates.yaml": "scan: {severity: {CRY-001: warning}}\n"})
    repo.git("switch", "-qc", "feature")
    repo.commit({"app.py": WEAK_HASH})
    report = pull_request(repo, base="develop").report()
    assert (report["verdict"], len(report["commits"])) == ("passed", 1)


@pytest.mark.parametrize("name", ["main", "develop"])
@pytest.mark.parametrize("ref", [None, "refs/heads/", "refs/remotes/origin/"])
def test_a_forks_branch_is_not_shared_whatever_its_name(repo, name, ref):
    repo.commit(GITFLOW)
    repo.git("switch", "-qc", "feature")
    head = unstamped(repo)
    run = pull_request(repo, fork_branch=name)
    if ref:
        run.clone.git("update-ref", ref + name, head)
    assert run.errors() == UNSTAMPED


def test_a_clone_of_the_fork_does_not_supply_the_policy(repo):
    base = tip(repo)
    repo.commit(LAX)  # the fork's own main
    repo.git("switch", "-qc", "feature")
    head = repo.commit({"app.py": WEAK_HASH})
    clone = checkout(repo, head)
    clone.git("remote", "set-url", "origin", f"https://github.example/{FORK}.git")
    payload = pull_request_payload(repo, base_sha=base, fork_branch="feature")
    assert github(clone, "pull_request", payload).report()["verdict"] == "blocked"


def test_a_deleted_fork_is_still_a_fork(repo):
    repo.commit(GITFLOW)
    repo.git("switch", "-qc", "develop")
    unstamped(repo)
    payload = pull_request_payload(repo, "develop")
    payload["pull_request"]["head"]["repo"] = None
    assert github(repo, "pull_request", payload).errors() == UNSTAMPED


def test_pull_request_target_needs_the_head_fetched(feature):
    head = unstamped(feature)
    run = github(
        checkout(feature, tip(feature, "main"), branches=False), "pull_request_target", pull_request_payload(feature)
    )
    assert f"git fetch origin {head}" in run.failure()
    run.clone.git("fetch", "-q", "origin", head)
    assert run.errors() == UNSTAMPED


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_a_shallow_clone_is_never_a_pass(feature, depth):
    feature.commit({"app.py": leak()})
    for step in range(3):
        feature.commit({"app.py": f"step = {step}\n"})
    run = pull_request(feature, depth=depth)
    assert "fetch-depth: 0" in run.failure()
    assert "shallow" in run.failure()
    assert run.outputs()["verdict"] == "error"
    assert "Could not check" in run.file("GITHUB_STEP_SUMMARY")
    assert "fetch-depth: 0" in run.file("GITHUB_STEP_SUMMARY")


def test_a_shallow_clone_that_reaches_the_base_will_do(repo):
    for step in range(3):
        repo.commit({"a.md": f"{step}\n"})
    repo.git("switch", "-qc", "feature")
    unstamped(repo)
    assert pull_request(repo, depth=3).errors() == UNSTAMPED


def test_the_runners_agent_variables_mean_nothing(feature):
    feature.commit({"app.py": SOURCE})
    run = pull_request(feature)
    run.env |= AGENT_SHELL
    assert run.errors() == []
    trail = run.clone.gates("audit", "--format", "detailed").stdout
    assert ("passed" in trail, "claude" in trail) == (True, False)


def test_ci_blocks_a_branch_that_may_be_pushed_unfinished(repo):
    repo.commit({".gates.yaml": "plan: {wip_branches: [wip/**]}\n"})
    repo.git("switch", "-qc", "wip/refunds")
    repo.agent_commit({PLAN: OPEN_PLAN, "app.py": SOURCE})
    assert (
        pull_request(repo, "wip/refunds").errors()
        == push(repo, "refs/heads/wip/refunds").errors()
        == ["plan-incomplete"]
    )


@pytest.mark.parametrize("content, expected", [(SOURCE, []), (WEAK_HASH, ["CRY-001"])])
def test_a_merge_queue_gets_the_scan_only(feature, content, expected):
    feature.agent_commit({"app.py": content})
    base = tip(feature, "main")
    feature.git("branch", "gh-readonly-queue/main/pr-1", "main")
    head = squash(feature, onto="gh-readonly-queue/main/pr-1")
    group = {"base_sha": base, "head_sha": head, "base_ref": "refs/heads/main"}
    for branches in (True, False):
        assert (
            github(checkout(feature, head, branches=branches), "merge_group", {"merge_group": group}).errors()
            == expected
        )


@pytest.mark.parametrize("content, expected", [(SOURCE, []), (WEAK_HASH, ["CRY-001"])])
def test_a_squash_on_the_default_branch_gets_the_scan_only(feature, content, expected):
    feature.agent_commit({"app.py": content})
    before = on(feature, "main", {"old.py": "import hashlib\nhashlib.sha1(data)\n"})
    squash(feature)
    assert push(feature, "refs/heads/main", before).errors() == expected
    assert push(feature, "refs/heads/main", before, branches=False).errors() == expected


def test_a_reviewed_waiver_survives_the_squash(feature):
    feature.agent_commit({"app.py": WEAK_HASH.replace("hexdigest()", "hexdigest()  # gates:allow CRY-001 cache key")})
    before = tip(feature, "main")
    squash(feature)
    report = push(feature, "refs/heads/main", before).report()
    assert (report["verdict"], len(report["waived"])) == ("passed", 1)


def test_a_push_to_the_default_branch_is_judged_by_its_old_policy(repo):
    before = tip(repo)
    repo.commit(LAX | {"app.py": WEAK_HASH})
    assert push(repo, "refs/heads/main", before).report()["verdict"] == "blocked"


def test_a_second_push_does_not_clear_the_first(feature):
    before = unstamped(feature)
    feature.commit({"more.md": "more\n"})
    assert push(feature, "refs/heads/feature", before).errors() == UNSTAMPED
    assert "main is not in this clone" in push(feature, "refs/heads/feature", before, branches=False).failure()


def test_a_local_default_branch_stands_in_for_the_remotes(feature):
    head = unstamped(feature)
    assert github(feature, "push", {"ref": "refs/heads/feature", "before": ZEROS, "after": head}).errors() == UNSTAMPED


def test_the_event_names_the_default_branch(feature):
    feature.git("branch", "-m", "main", "trunk")
    feature.git("branch", "-m", "feature", "main")
    payload = {"ref": "refs/heads/main", "before": ZEROS, "after": unstamped(feature)}
    payload["repository"] = {"default_branch": "trunk"}
    assert github(checkout(feature, tip(feature)), "push", payload).errors() == UNSTAMPED


def test_a_new_shared_branch_is_scanned_from_the_nearest(repo):
    repo.commit(GITFLOW | {"old.py": WEAK_HASH})
    repo.git("switch", "-qc", "develop")
    unstamped(repo)
    report = push(repo, "refs/heads/develop").report()
    assert (report["verdict"], len(report["commits"])) == ("passed", 1)


def test_a_force_push_to_the_default_branch_whose_old_tip_is_gone(repo):
    repo.commit({"app.py": WEAK_HASH})
    repo.commit({"notes.md": "notes\n"})
    report = push(repo, "refs/heads/main", "ab" * 20).report()
    assert rules(report) == ["CRY-001"]
    assert "all its history was scanned" in report["notes"][0]
    assert "shallow" in push(repo, "refs/heads/main", "ab" * 20, depth=1).failure()


def test_a_deletion_passes_and_says_that_nothing_was_checked(repo):
    run = github(repo, "push", {"ref": "refs/heads/gone", "before": tip(repo), "after": ZEROS, "deleted": True})
    report = run.report()
    assert (report["verdict"], report["commits"]) == ("passed", [])
    assert "0 were checked" in report["notes"][0]


def test_a_tag_is_judged_for_what_no_shared_branch_has(feature):
    on(feature, "main", {"old.py": WEAK_HASH})
    feature.git("tag", "-am", "Release", "v1", "main")
    assert push(feature, "refs/tags/v1").report()["commits"] == []
    unstamped(feature)
    feature.git("tag", "-am", "Not the branch", "main")
    assert push(feature, "refs/tags/main").errors() == UNSTAMPED


def test_sha256(sandbox):
    repo = sandbox.repo("shop", "--object-format=sha256")
    repo.commit({"README.md": "# Shop\n"})
    repo.git("switch", "-qc", "feature")
    payload = {"ref": "refs/heads/feature", "before": "0" * 64, "after": unstamped(repo)}
    assert github(repo, "push", payload).errors() == UNSTAMPED


def test_elsewhere_it_asks_for_a_range(feature):
    unstamped(feature)
    done = feature.gates("ci")
    assert (done.returncode, "gates ci origin/main..HEAD" in done.stderr) == (2, True)
    assert "gates ci origin/main..HEAD" in github(feature, "schedule", {}).failure()
    assert feature.errors("ci", "main..HEAD") == UNSTAMPED


def test_history_is_a_scan_of_everything(repo):
    repo.commit({"app.py": leak()})
    repo.agent_commit({"app.py": SOURCE}, stamped=False)
    run = github(repo, "schedule", {})
    assert {finding["gate"] for finding in run.report("--history")["findings"]} == {"scan"}
    assert run.outputs()["verdict"] == "blocked"


@pytest.mark.parametrize(
    "content, cause",
    [
        ("", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[]", "no pull_request.head.sha"),
        ('{"pull_request": {"head": {"sha": 7}}}', "not text"),
        ('{"pull_request": {"head": {"sha": "--output=x"}}}', "not a commit id"),
        ('{"pull_request": {"head": {"sha": "main"}}}', "not a commit id"),
    ],
    ids=range(6),
)
def test_a_bad_payload_is_could_not_check(repo, content, cause):
    run = github(repo, "pull_request", {})
    Path(run.env["GITHUB_EVENT_PATH"]).write_text(content)
    assert cause in run.failure()
    assert run.outputs()["verdict"] == "error"
