"""Events written by hand, as for a local run, which leave out what the platforms always send."""

import pytest

from tests.ci.events import checkout, github, gitlab, tip
from tests.sandbox import DONE_PLAN, PLAN, SOURCE, leak


def request(clone, base, head):
    return github(clone, "pull_request", {"repository": {}, "pull_request": {"base": base, "head": head}})


@pytest.fixture
def ends(feature):
    """The base and the head of a request with a secret in its first commit, and no trailer on its second."""
    base = tip(feature)
    feature.commit({"client.py": leak()})
    return base, feature.agent_commit({"src/refunds.py": SOURCE, PLAN: DONE_PLAN}, stamped=False)


@pytest.mark.parametrize("where", ["working copy", "clone of the working copy", "no branches"])
def test_a_request_needs_only_its_two_ids(sandbox, feature, ends, where):
    base, head = ends
    clone = {
        "working copy": lambda: feature,
        "clone of the working copy": lambda: sandbox.clone(feature),
        "no branches": lambda: checkout(feature, head, branches=False),
    }[where]()
    expected = ["SEC-GITHUB", "trailer-missing"]
    assert request(clone, {"sha": base}, {"sha": head}).errors() == expected
    assert gitlab(clone, "", DEFAULT_BRANCH="", MERGE_REQUEST_DIFF_BASE_SHA=base).errors() == expected


@pytest.mark.parametrize("source", [{}, {"ref": "feature"}])
def test_the_requests_own_branch_is_never_taken_for_the_default(sandbox, feature, ends, source):
    base, head = ends[0], {"sha": ends[1]} | source
    clone = sandbox.clone(feature)
    assert clone.git("symbolic-ref", "refs/remotes/origin/HEAD") == "refs/remotes/origin/feature"
    assert request(clone, {"sha": base, "ref": "main"}, head).errors() == ["SEC-GITHUB", "trailer-missing"]
    shallow = sandbox.clone(feature, "shallow", "--depth=1")
    assert "--unshallow" in request(shallow, {"sha": base, "ref": "main"}, head).failure()


def test_a_request_with_no_base_at_all_could_not_be_checked(feature, ends):
    clone = checkout(feature, ends[1], branches=False)
    assert "is not in this clone" in request(clone, {}, {"sha": ends[1]}).failure()


def test_a_merge_queue_needs_only_its_two_ids(feature, ends):
    group = {"repository": {}, "merge_group": {"base_sha": ends[0], "head_sha": ends[1]}}
    assert github(checkout(feature, ends[1], branches=False), "merge_group", group).errors() == ["SEC-GITHUB"]


def test_only_a_deletion_may_leave_out_the_new_tip(feature):
    assert github(feature, "push", {"ref": "refs/heads/old", "deleted": True}).errors() == []
    assert "the event has no after" in github(feature, "push", {"ref": "refs/heads/feature"}).failure()
