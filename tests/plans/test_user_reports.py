"""What went wrong for users of other checklist tools. Each id is a report under https://github.com/."""

import pytest

from gates.plans.parser import parse_plan
from tests.sandbox import AGENT_SHELL, DONE_PLAN, OPEN_PLAN, PLAN, SOURCE

COUNTS = {
    "Fission-AI/OpenSpec/issues/1485": ("- [x] parent\n  - [ ] child\n", 1, 1),
    "Fission-AI/OpenSpec/issues/1861": ("1. [ ] a\n+ [ ] b\n", 2, 0),
    "Fission-AI/OpenSpec/pull/1486": ("```\n\n- [ ] a\n- [x] b\n", 1, 1),
    "github/spec-kit/issues/4272": ("```\n- [ ] sample\n```\n", 0, 0),
    "mheap/require-checklist-action/issues/40": ("<!--\n- [ ] a\n-->\n", 0, 0),
    "stilliard/github-task-list-completed/pull/27": ("- Server\n  - [ ] a\n  - [x] b\n", 1, 1),
    "code-yeongyu/oh-my-openagent/issues/6233": ("### 1. [x] a\n", 0, 1),
}
# What is on main, the plan that comes with the source, and the errors.
VERDICTS = {
    "Fission-AI/OpenSpec/issues/1761": ({PLAN: OPEN_PLAN}, OPEN_PLAN.replace("[ ]", "[~]"), ["plan-incomplete"]),
    "code-yeongyu/oh-my-openagent/pull/2661": ({}, "# Refunds\n\nJust do it.\n", ["plan-empty"]),
    "code-yeongyu/oh-my-openagent/issues/3545": ({}, DONE_PLAN + "- [ ] Sign off (deferred: awaits the owner)\n", []),
    "umputun/ralphex/pull/222": (
        {".gates.yaml": "plan: {optional_sections: [Success criteria]}\n"},
        DONE_PLAN + "\n## Success criteria\n- [ ] Refunds are quick\n",
        [],
    ),
    "woojubb/robota/issues/2375": ({}, DONE_PLAN + "- [ ] POST-MERGE: merge and close the ticket\n", []),
    "obra/superpowers/issues/789": ({"docs/superpowers/plans/2025-01-01-shipped.md": OPEN_PLAN}, DONE_PLAN, []),
}


@pytest.mark.parametrize("report", COUNTS)
def test_counts(report):
    text, open_tasks, done = COUNTS[report]
    plan = parse_plan(text)
    assert (plan.open, plan.done) == (open_tasks, done)


@pytest.mark.parametrize("report", VERDICTS)
def test_verdicts(repo, report):
    base, plan, errors = VERDICTS[report]
    repo.commit(base)
    repo.git("switch", "-qc", "feature")
    repo.agent_commit({"src/pay.py": SOURCE, PLAN: plan})
    assert repo.errors("check", "main..HEAD") == errors


def test_a_task_that_is_the_merge_is_told_of_the_tag(feature):
    """woojubb/robota/issues/2375"""
    feature.agent_commit({"src/pay.py": SOURCE, PLAN: DONE_PLAN + "- [ ] Open the pull request\n"})
    assert "POST-MERGE:" in feature.gates("check", "main..HEAD").stdout


def test_work_in_progress_may_be_committed(feature):
    """OthmanAdi/planning-with-files/issues/178"""
    feature.stage({"src/pay.py": SOURCE})
    assert feature.errors("check", "--staged", env=AGENT_SHELL) == ["plan-missing"]
    feature.stage({"task_plan.md": OPEN_PLAN})
    assert feature.errors("check", "--staged", env=AGENT_SHELL) == []
