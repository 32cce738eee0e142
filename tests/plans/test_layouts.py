import pytest

from gates.pathset import PathSet
from gates.plans.layouts import locate, names_branch


@pytest.mark.parametrize("prefix", ["", "services/결제/"])
@pytest.mark.parametrize(
    ("path", "tool", "archived"),
    [
        ("docs/plan/#7-coupon/plan.md", "native", False),
        ("Docs/Plan/email-templates/CHECKLIST.MD", "native", False),
        ("docs/plan/archive/t/plan.md", "native", True),
        ("docs/plan/archive/plan.md", "native", False),
        ("specs/004-t/tasks.md", "Spec Kit", False),
        ("openspec/changes/t/tasks.md", "OpenSpec", False),
        ("openspec/changes/archive/2026-01-01-t/tasks.md", "OpenSpec", True),
        (".kiro/specs/t/tasks.md", "Kiro", False),
        ("conductor/tracks/t_20260101/plan.md", "Conductor", False),
        ("conductor/archive/t_20260101/plan.md", "Conductor", True),
        ("_bmad-output/implementation-artifacts/1-2-t.md", "BMAD", False),
        ("docs/stories/1.2.story.md", "BMAD", False),
        (".agent/plans/t.md", "Codex ExecPlans", False),
        ("docs/exec-plans/active/t.md", "Codex ExecPlans", False),
        ("docs/exec-plans/completed/t.md", "Codex ExecPlans", True),
        (".cursor/plans/t_0a1b2c3d.plan.md", "Cursor", False),
        ("backlog/tasks/back-9 - Sort-by-date.md", "Backlog.md", False),
        ("backlog/completed/back-9 - Sort-by-date.md", "Backlog.md", True),
        ("backlog/archive/tasks/back-9 - Sort-by-date.md", "Backlog.md", True),
        ("task_plan.md", "planning-with-files", False),
        (".planning/t/task_plan.md", "planning-with-files", False),
        (".planning/phases/01-t/01-02-PLAN.md", "GSD", False),
        ("docs/superpowers/plans/2026-01-01-t.md", "superpowers", False),
        ("docs/plans/20260101-t.md", "docs/plans", False),
        ("docs/plans/completed/20260101-t.md", "docs/plans", True),
        ("tasks/tasks-t.md", "ai-dev-tasks", False),
    ],
)
def test_plans_are_found_at_any_depth(prefix, path, tool, archived):
    place = locate(prefix + path, PathSet())
    assert (place.layout.tool, place.archived) == (tool, archived)
    assert (prefix + path).startswith(place.path)


@pytest.mark.parametrize(
    "path",
    [
        "README.md",
        "mydocs/plan/t/plan.md",
        "docs/plan/t/notes.md",
        "docs/plan/_template/plan.md",
        "docs/plans/README.md",
        "docs/plans/TEMPLATE.md",
        ".specify/templates/tasks-template.md",
        "specs/004-t/plan.md",
        "specs/004-t/checklists/requirements.md",
        ".kiro/settings/templates/specs/tasks.md",
        ".kiro/specs/t/design.md",
        "conductor/tracks.md",
        "conductor/workflow.md",
        "_bmad/bmm/docs/stories/1.1.story.md",
        ".agent/PLANS.md",
        "backlog/drafts/draft-1 - Idea.md",
        "skills/planning/templates/task_plan.md",
        "test/fixtures/openspec/changes/t/tasks.md",
    ],
)
def test_templates_indexes_and_designs_are_not_plans(path):
    assert locate(path, PathSet()) is None


@pytest.mark.parametrize(
    ("path", "branch", "named"),
    [
        ("docs/plan/refunds/plan.md", "claude/Refunds", True),
        ("docs/plan/feature-refunds/plan.md", "feature/refunds", True),
        ("docs/plan/#7-쿠폰/plan.md", "feat/7_쿠폰", True),
        ("specs/004-search/tasks.md", "004-search", True),
        ("docs/plans/2026-01-01-search.md", "search", True),
        ("conductor/tracks/search_20260101/plan.md", "search", True),
        ("backlog/tasks/back-9 - Sort.md", "tasks/back-9-by-date", True),
        ("backlog/tasks/back-9 - Sort.md", "tasks/back-9.1-by-date", False),
        ("docs/plan/refunds/plan.md", "refunds-report", False),
        ("docs/plan/refunds/plan.md", "refunds/report", False),
        ("task_plan.md", "main", False),
    ],
)
def test_a_plan_may_bear_the_name_of_its_branch(path, branch, named):
    assert names_branch(locate(path, PathSet()), branch) == named
