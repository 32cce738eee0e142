import pytest

from tests.sandbox import CO_AUTHOR, SOURCE, TRAILER, WEAK_HASH, leak

NOTES = {"notes.md": "one"}
OVERRIDE = "Gates-Override: hotfix for the outage"


@pytest.mark.parametrize(
    ("lines", "errors"),
    [
        ([CO_AUTHOR, TRAILER], []),
        ([CO_AUTHOR, TRAILER.lower()], []),
        ([CO_AUTHOR], ["trailer-missing"]),
        ([CO_AUTHOR, "Compliance-Check: Passed"], ["trailer-missing"]),
        ([CO_AUTHOR, "Compliance-Check: passed, mostly"], ["trailer-missing"]),
        ([TRAILER, "", CO_AUTHOR], ["trailer-missing"]),
        ([CO_AUTHOR, TRAILER, "Compliance-Check: failed"], ["trailer-missing"]),
        ([], []),
    ],
)
def test_an_agent_commit_needs_exactly_this_trailer(feature, lines, errors):
    feature.commit(NOTES, "fixup! Merge branch 'main'", *lines)
    assert feature.errors("check") == errors


def test_an_empty_commit_and_a_merge_that_only_joins_need_none(repo):
    lines = [f"line {number}\n" for number in range(20)]
    repo.commit({"notes.md": "".join(lines)})
    repo.git("branch", "feature")
    repo.commit({"notes.md": "".join([*lines, "theirs\n"])})
    repo.git("switch", "-q", "feature")
    repo.agent_commit({}, "Initial plan", stamped=False)
    repo.agent_commit({"notes.md": "".join(["ours\n", *lines])})
    repo.git("merge", "-q", "main", "-m", f"Merge\n\n{CO_AUTHOR}")
    assert repo.errors("check") == []
    repo.stage({"more.md": "added by the merge"})
    repo.git("commit", "-q", "--amend", "--no-edit")
    assert repo.errors("check") == ["trailer-missing"]


def test_anyones_trailer_is_false_until_the_finding_is_fixed_forward(feature):
    feature.commit({"a.py": WEAK_HASH}, "Add", TRAILER)
    assert feature.errors("check") == ["CRY-001", "trailer-false"]
    assert feature.report("check")["commits"][0]["trailer"] == "false"
    feature.commit({"a.py": WEAK_HASH.replace("md5", "sha256")})
    assert feature.errors("check") == []
    assert feature.report("check")["commits"][0]["trailer"] == "held"


@pytest.mark.parametrize(
    ("policy", "trailers", "errors"),
    [
        ("trailer: {required: false}", [CO_AUTHOR], []),
        ("trailer: {exempt_agents: [claude]}", [CO_AUTHOR], []),
        ("trailer: {exempt_agents: [copilot]}", [CO_AUTHOR], ["trailer-missing"]),
        ("applies_to: everyone", [], ["trailer-missing"]),
    ],
)
def test_the_policy_says_who_needs_it(repo, policy, trailers, errors):
    repo.commit({".gates.yaml": policy})
    repo.commit(NOTES, "Add", *trailers)
    assert repo.errors("check", "HEAD~1..HEAD") == errors


def test_a_persons_override_lifts_all_but_the_scan_from_the_commits_before_it(feature):
    feature.agent_commit({"pay.py": SOURCE, ".env": "A=1"}, stamped=False)
    feature.commit({}, "Ship it", OVERRIDE)
    report = feature.report("check")
    assert report["findings"] == []
    assert {(entry["rule"], entry["by"]) for entry in report["waived"]} == {
        (rule, "override") for rule in ("protected-path", "plan-missing", "trailer-missing")
    }
    feature.agent_commit(NOTES, stamped=False)
    assert feature.errors("check") == ["trailer-missing"]
    feature.commit({"a.py": leak()}, "Again", OVERRIDE)
    assert [finding["gate"] for finding in feature.report("check")["findings"]] == ["scan"]


@pytest.mark.parametrize("trailers", [[CO_AUTHOR, OVERRIDE], ["Gates-Override:"]])
def test_an_agents_override_or_one_with_no_reason_lifts_nothing(feature, trailers):
    feature.agent_commit(NOTES, stamped=False)
    feature.commit({}, "Ship it", *trailers)
    assert feature.errors("check") == ["trailer-missing"]
