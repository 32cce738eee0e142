"""What a change introduces, and who may waive it."""

import json

import pytest

from tests.sandbox import CO_AUTHOR, WEAK_HASH, fake_token, leak

WAIVER = "# gates:allow CRY-001 cache key only\n"


def scanned(repo, *arguments):
    report = repo.report("scan", *(arguments or ("--range", "main..HEAD")))
    assert report["verdict"] != "error", report
    return [(f["path"], f["line"]) for f in report["findings"] if f["severity"] == "error"]


def waived(text):
    return text.replace("digest =", f"{WAIVER}digest =")


@pytest.fixture
def legacy(repo):
    repo.commit({"old.py": WEAK_HASH + leak() + "end = 1\n"})
    repo.git("switch", "-qc", "feature")
    return repo


@pytest.mark.parametrize(
    "edit",
    [
        {"old.py": "top = 1\n" + WEAK_HASH + leak()},
        {"old.py": None, "moved/new.py": WEAK_HASH + leak()},
        {"old.py": WEAK_HASH, "other.py": leak()},
        {"old.py": leak() + WEAK_HASH},
        {"old.py": WEAK_HASH + leak().replace("client =", "if ready:\n    api =")},
        {"old.py": (WEAK_HASH + leak()).replace("\n", "\r\n").encode("utf-16")},
    ],
    ids=["line above", "rename", "moved to another file", "reordered", "edit on the line", "saved as UTF-16"],
)
def test_an_old_finding_never_blocks_new_work(legacy, edit):
    legacy.stage(edit)
    assert scanned(legacy, "--staged") == []
    legacy.commit()
    assert scanned(legacy) == []


@pytest.mark.parametrize(
    ("edit", "where"),
    [
        ({"old.py": WEAK_HASH + leak(1)}, ("old.py", 4)),
        ({"copy.py": leak()}, ("copy.py", 1)),
        ({"old.py": leak().replace("client", "other") + WEAK_HASH + leak()}, ("old.py", 1)),
        ({"old.py": leak() + WEAK_HASH + leak() + "end = 1\n"}, ("old.py", 1)),
        ({"old.py": WEAK_HASH + leak() + "end = 1\n" + leak()}, ("old.py", 6)),
    ],
    ids=["another value", "a copy", "equal value", "equal line above", "equal line below"],
)
def test_the_new_one_is_reported(legacy, edit, where):
    legacy.commit(edit)
    assert scanned(legacy) == [where]


@pytest.mark.parametrize("origin", ["tests/test_a.py", "cache/a.py", "vendor/a.py"])
def test_a_move_from_where_it_was_milder_allowed_or_excluded_introduces_it(repo, origin):
    policy = "scan: {exclude: [vendor/], allow: [{rule: CRY-001, paths: [cache/], reason: keys}]}"
    repo.commit({".gates.yaml": policy, origin: WEAK_HASH})
    repo.stage({origin: None, "src/a.py": WEAK_HASH})
    assert scanned(repo, "--staged") == [("src/a.py", 3)]


def test_what_the_policy_allows_or_excludes_is_reported_as_such(repo):
    repo.commit({".gates.yaml": "scan: {exclude: [vendor/], allow: [{rule: CRY-001, paths: [cache/], reason: keys}]}"})
    repo.agent_commit({"cache/a.py": WEAK_HASH, "vendor/a.py": leak()})
    report = repo.report("scan", "--range", "HEAD~1..HEAD")
    assert report["findings"] == []
    assert [(entry["rule"], entry["by"], entry["reason"]) for entry in report["waived"]] == [
        ("CRY-001", "policy", "keys")
    ]
    assert report["skipped"] == [{"path": "vendor/a.py", "reason": "excluded by the policy"}]


def test_a_secret_counts_in_every_commit_and_other_findings_only_at_the_tip(feature):
    commit = feature.commit({"a.py": leak(), "b.py": WEAK_HASH, "c.py": WEAK_HASH.replace("md5", "sha1")})
    feature.commit({"a.py": None, "b.py": None, "c.py": None, "d.py": "\n" + WEAK_HASH.replace("md5", "sha1")})
    findings = feature.report("check")["findings"]
    assert [(f["path"], f["line"], f["commit"]) for f in findings] == [("a.py", 1, commit), ("d.py", 4, commit)]


def test_a_copy_that_is_removed_again_does_not_hide_behind_its_old_twin(legacy):
    before = (legacy.path / "old.py").read_text()
    legacy.commit({"old.py": before + WEAK_HASH})
    legacy.commit({"old.py": before + "more = 1\n"})
    assert scanned(legacy) == []


def test_a_commit_message_is_scanned_for_secrets_only(feature):
    commit = feature.commit({}, f"Use {fake_token()}\n\nNo more hashlib.md5(data)")
    report = feature.report("check")
    assert [(f["category"], f["path"], f["commit"]) for f in report["findings"]] == [("secret", None, commit)]
    assert fake_token()[8:] not in json.dumps(report) + feature.gates("check").output


def test_a_persons_waiver_holds_and_an_agents_does_not(feature):
    feature.commit({"a.py": waived(WEAK_HASH)})
    assert [(w["path"], w["reason"]) for w in feature.report("check")["waived"]] == [("a.py", "cache key only")]
    feature.agent_commit({"b.py": waived(WEAK_HASH)})
    [finding] = feature.report("scan", "--range", "main..HEAD")["findings"]
    assert finding["path"] == "b.py"
    assert "ask a person" in finding["remedy"]


def test_a_person_who_only_touches_an_agents_waiver_has_not_given_it(feature):
    feature.agent_commit({"a.py": waived(WEAK_HASH)})
    feature.commit({"a.py": None, "b.py": waived(WEAK_HASH) + "more = 1\n"})
    assert scanned(feature) == [("b.py", 4)]
    feature.commit({"b.py": waived(WEAK_HASH).replace("cache key only", "checked: not for security")})
    assert scanned(feature) == []


def test_a_later_waiver_covers_only_its_own_value(feature):
    feature.agent_commit({"a.py": leak(), "b.py": leak(1)})
    rule = feature.report("check")["findings"][0]["rule"]
    feature.commit({"a.py": f"# gates:allow {rule} revoked sample\n{leak()}"})
    assert scanned(feature) == [("b.py", 1)]


def test_a_person_can_clear_a_finding_in_a_message_without_rewriting_it(feature):
    feature.agent_commit({}, f"Document {fake_token()}")
    rule = feature.report("check")["findings"][0]["rule"]
    feature.commit({}, f"Waive\n\n# gates:allow {rule} a revoked sample\n{fake_token()}")
    assert feature.errors("check") == []


def diverge(repo, ours, theirs):
    repo.git("switch", "-q", "main")
    repo.commit(theirs)
    repo.git("switch", "-q", "feature")
    repo.commit(ours)


def test_what_only_a_merge_adds_is_flagged_at_the_merge(feature):
    diverge(feature, {"a.py": "a = 1\n"}, {"a.py": "a = 2\n" + leak(1)})
    feature.run("git", "merge", "main")
    feature.stage({"a.py": "a = 3\n" + leak(1) + leak(2)})
    assert scanned(feature, "--staged") == [("a.py", 3)]
    merge = feature.commit({}, "Add refunds (#12)")
    assert [(f["line"], f["commit"]) for f in feature.report("check")["findings"]] == [(3, merge)]


def test_a_merge_that_joins_a_rename_and_an_edit_introduces_nothing(repo):
    filler = "".join(f"line_{number} = {number}\n" for number in range(30))
    repo.commit({"a.py": filler})
    repo.git("branch", "feature")
    diverge(repo, {"a.py": None, "b.py": filler}, {"a.py": filler + leak()})
    repo.git("merge", "--no-commit", "main")
    assert scanned(repo, "--staged") == []
    repo.commit()
    assert scanned(repo) == []


def test_a_commit_behind_a_merges_second_parent_is_scanned(feature):
    feature.git("switch", "-qc", "side")
    bad = feature.commit({"a.py": leak()})
    feature.git("switch", "-q", "feature")
    feature.git("merge", "-q", "--no-ff", "-s", "ours", "side")
    assert [finding["commit"] for finding in feature.report("check")["findings"]] == [bad]


def test_revisions_are_as_for_rev_list(feature):
    feature.commit({"a.py": WEAK_HASH})
    feature.commit({"notes.md": "one"})
    feature.git("switch", "-qc", "other", "main")
    feature.commit({"b.py": WEAK_HASH.replace("md5", "sha1")})
    assert (
        scanned(feature, "--range=--all")
        == scanned(feature, "--range", "feature...other")
        == [("a.py", 3), ("b.py", 3)]
    )
    assert scanned(feature, "--range", "feature", "^main") == [("a.py", 3)]
    assert feature.gates("scan", "--range", "").returncode == 2


def test_a_large_job_finds_the_same_on_all_cores(feature):
    feature.commit({f"src/m{n}.py": leak(n) if n % 500 == 0 else f"n = {n}\n" for n in range(1500)})
    assert scanned(feature) == scanned(feature, ".") == [(f"src/m{n}.py", 1) for n in (0, 1000, 500)]


def test_a_person_can_clear_a_finding_where_no_comment_can_stand(feature):
    feature.agent_commit({"my data.json": f'"{fake_token()}"'}, f"Document {fake_token(1)}")
    rule = feature.report("check")["findings"][0]["rule"]
    trailers = [f'Gates-Allow: {rule} "my data.json" revoked', f"Gates-Allow: {rule} message revoked"]
    feature.commit({}, "Waive", CO_AUTHOR, *trailers)
    assert len(scanned(feature)) == 2
    feature.commit({}, "Waive", *trailers)
    assert feature.errors("check") == []
    assert {(entry["by"], entry["reason"]) for entry in feature.report("check")["waived"]} == {("trailer", "revoked")}
    feature.agent_commit({"my data.json": f'"{fake_token(2)}"'})
    assert scanned(feature) == [("my data.json", 1)]


def test_a_merge_may_not_hide_a_copy_behind_what_both_parents_have(legacy):
    before = (legacy.path / "old.py").read_text()
    diverge(legacy, {"ours.md": "one"}, {"theirs.md": "one"})
    legacy.git("merge", "--no-commit", "main")
    legacy.stage({"old.py": before + leak()})
    assert scanned(legacy, "--staged") == [("old.py", 6)]


def test_but_may_join_two_sides_that_each_added_the_same_line(repo):
    filler = "".join(f"line_{number} = {number}\n" for number in range(9))
    repo.commit({"a.py": filler})
    repo.git("branch", "feature")
    diverge(repo, {"a.py": leak() + filler}, {"a.py": filler + leak()})
    repo.git("merge", "--no-commit", "main")
    assert scanned(repo, "--staged") == []


def test_a_file_named_after_a_secret_is_shown_masked(feature):
    feature.commit({f"{fake_token()}.py": WEAK_HASH, f"{fake_token()}.png": bytes(range(256))})
    assert fake_token()[8:] not in feature.gates("check").output


def test_a_long_history_keeps_each_finding_with_its_commit(repo):
    texts = [leak(number) if number % 400 == 399 else f"n = {number}\n" for number in range(1200)]
    commit = "commit refs/heads/long\ncommitter P <p@shop.example> 1 +0000\ndata 0\nM 644 inline a.py\ndata {}\n{}\n"
    repo.git("fast-import", "--quiet", input="".join(commit.format(len(text), text) for text in texts))
    ids = repo.git("rev-list", "--reverse", "long").split()
    assert {finding["commit"] for finding in repo.report("scan", "--range", "long")["findings"]} == set(ids[399::400])
