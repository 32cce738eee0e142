"""Which commits and which plan a range stands for."""

from tests.sandbox import DONE_PLAN, OPEN_PLAN, PLAN, SOURCE


def test_part_of_a_branch_is_judged_with_the_whole_branchs_plan(feature):
    feature.agent_commit({PLAN: OPEN_PLAN}, stamped=False)
    feature.agent_commit({"pay.py": SOURCE})
    assert feature.errors("check", "HEAD~1..HEAD") == ["plan-incomplete"]
    feature.agent_commit({PLAN: DONE_PLAN})
    feature.agent_commit({"cart.py": SOURCE})
    assert feature.errors("check", "HEAD~1..HEAD") == []


def test_a_tip_named_by_its_id_keeps_its_branchs_name(repo):
    repo.commit({PLAN: DONE_PLAN})
    repo.git("switch", "-qc", "refunds")
    tip = repo.agent_commit({"pay.py": SOURCE})
    assert repo.errors("check", f"main..{tip}") == []


def test_a_stretch_of_a_shared_branch_gets_all_the_gates(repo):
    repo.agent_commit({"notes.md": "one"}, stamped=False)
    repo.add_remote()
    assert repo.errors("check", "HEAD~1..HEAD") == ["trailer-missing"]


def test_a_branch_that_was_never_pushed_confers_no_review(repo):
    repo.commit({".gates.yaml": "branches: [release/*]"})
    repo.add_remote()
    repo.git("switch", "-qc", "feature")
    repo.agent_commit({"notes.md": "one"}, stamped=False)
    repo.git("branch", "release/1")
    assert repo.errors("check") == ["trailer-missing"]
