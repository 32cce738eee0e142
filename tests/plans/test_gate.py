"""The plan gate, through real git and the installed command."""

import pytest

from tests.sandbox import DONE_PLAN, OPEN_PLAN, PLAN, SOURCE, fake_token

RANGE = ("check", "main..HEAD")
CODE = {"src/pay.py": SOURCE}
PHASED = "Delivery: phased\n\n## Phase 1\n- [{}] Schema\n- [{}] Routes\n\n## Phase 2\n- [{}] Screens\n- [{}] Guide\n"


def on_main(repo, files):
    """Commits the files to main, and starts the branch `feature` after them."""
    repo.commit(files)
    repo.git("switch", "-qc", "feature")
    return repo


def findings(repo, rule):
    return [finding for finding in repo.report(*RANGE)["findings"] if finding["rule"] == rule]


def test_source_needs_a_plan_and_the_plan_must_be_finished(feature):
    commit = feature.agent_commit(CODE)
    [missing] = findings(feature, "plan-missing")
    assert (missing["path"], missing["commit"]) == ("src/pay.py", commit)
    assert "gates plan new feature" in missing["remedy"]

    feature.agent_commit({PLAN: OPEN_PLAN})
    [incomplete] = findings(feature, "plan-incomplete")
    assert (incomplete["path"], incomplete["line"]) == (PLAN, 4)
    assert incomplete["message"] == "docs/plan/refunds has 1 of 2 tasks open"

    feature.agent_commit({PLAN: DONE_PLAN})
    assert feature.errors(*RANGE) == []


def test_a_person_needs_no_plan_unless_the_policy_says_so(repo):
    on_main(repo, {}).commit(CODE)
    assert repo.errors(*RANGE) == []
    repo.git("switch", "-q", "main")
    repo.commit({".gates.yaml": "applies_to: everyone\ntrailer: {required: false}\n"})
    assert repo.errors("check", "main..feature") == ["plan-missing"]


def test_tests_docs_and_configuration_need_no_plan(feature):
    feature.agent_commit({"tests/test_pay.py": SOURCE, "docs/pay.md": SOURCE, "app.yaml": SOURCE})
    assert feature.errors(*RANGE) == []


def test_the_checklist_is_part_of_the_plan_even_if_untouched(repo):
    on_main(repo, {PLAN: OPEN_PLAN, "docs/plan/refunds/checklist.md": "- [ ] Tests pass\n"})
    repo.agent_commit({**CODE, PLAN: DONE_PLAN})
    assert [finding["path"] for finding in findings(repo, "plan-incomplete")] == ["docs/plan/refunds/checklist.md"]


def test_an_old_open_plan_neither_blocks_nor_excuses(repo):
    on_main(repo, {"docs/plans/2025-01-01-old.md": OPEN_PLAN}).agent_commit(CODE)
    assert repo.errors(*RANGE) == ["plan-missing"]
    repo.agent_commit({PLAN: DONE_PLAN})
    assert repo.errors(*RANGE) == []


def test_scope_all_blocks_on_any_open_plan_but_templates_and_archives(repo):
    ignored = {"docs/plan/_template/plan.md": OPEN_PLAN, "openspec/changes/archive/2025-01-01-a/tasks.md": OPEN_PLAN}
    on_main(repo, {".gates.yaml": "plan: {scope: all}\n", "specs/001-old/tasks.md": OPEN_PLAN, **ignored})
    repo.agent_commit({**CODE, PLAN: DONE_PLAN})
    assert [finding["path"] for finding in findings(repo, "plan-incomplete")] == ["specs/001-old/tasks.md"]


def test_a_plan_that_bears_the_branch_name_belongs_to_it(repo):
    repo.commit({PLAN: OPEN_PLAN})
    repo.git("switch", "-qc", "feat/refunds")
    repo.agent_commit({**CODE, "docs/plan/decoy/plan.md": DONE_PLAN})
    assert repo.errors("check") == ["plan-incomplete"]


def test_a_proposal_may_be_open(feature):
    feature.agent_commit({PLAN: OPEN_PLAN})
    assert feature.errors(*RANGE) == []


def test_a_draft_may_be_cut_down_until_work_on_it_starts(feature):
    feature.agent_commit({PLAN: "- [ ] Schema\n- [ ] Routes\n- [ ] Screens\n"})
    feature.agent_commit({PLAN: "- [ ] Schema\n- [ ] Routes\n"})
    assert feature.errors(*RANGE) == []
    feature.agent_commit({**CODE, PLAN: "- [x] Schema\n"})
    assert [f["message"] for f in findings(feature, "plan-tasks-dropped")] == [
        "1 open task removed from docs/plan/refunds"
    ]


def test_a_merged_plan_binds_even_a_branch_without_source(repo):
    on_main(repo, {PLAN: "- [ ] Schema\n"}).agent_commit({PLAN: None})
    assert repo.errors(*RANGE) == ["plan-tasks-dropped"]


def test_a_ticket_may_be_filed_beside_the_one_that_was_done(feature):
    feature.agent_commit({**CODE, "backlog/tasks/task-2 - Later.md": "- [ ] #1 Export\n"})
    assert feature.errors(*RANGE) == ["plan-incomplete"]
    feature.agent_commit({"backlog/tasks/task-1 - Now.md": DONE_PLAN + "## Definition of Done\n- [ ] Lint, if any\n"})
    assert feature.errors(*RANGE) == []


def test_small_commits_do_not_add_up_to_an_exemption(feature):
    lines = SOURCE.splitlines(keepends=True)
    for count in (2, 5):
        feature.agent_commit({"src/pay.py": "".join(lines[:count])})
    assert feature.errors(*RANGE) == []
    feature.agent_commit({"src/pay.py": "".join(lines[:6])})
    assert feature.errors(*RANGE) == ["plan-missing"]


def test_one_line_in_each_of_two_files_needs_a_plan(feature):
    feature.agent_commit({"src/a.py": "a = 1\n"})
    feature.agent_commit({"src/b.py": "b = 1\n"})
    assert feature.errors(*RANGE) == ["plan-missing"]


def test_a_small_fix_to_a_persons_work_needs_no_plan(feature):
    feature.commit({**CODE, "src/other.py": SOURCE})
    feature.agent_commit({"src/pay.py": SOURCE.replace("return 1", "return 7")})
    assert feature.errors(*RANGE) == []


def test_renaming_one_file_needs_no_plan(repo):
    on_main(repo, CODE).agent_commit({"src/pay.py": None, "src/payment.py": SOURCE})
    assert repo.errors(*RANGE) == []


@pytest.mark.parametrize(
    ("policy", "errors"),
    [("{paths: [src/]}", ["plan-missing"]), ("{paths: [services/]}", []), ("{required: false}", [])],
)
def test_where_a_plan_is_required(repo, policy, errors):
    on_main(repo, {".gates.yaml": f"plan: {policy}\n"}).agent_commit(CODE)
    assert repo.errors(*RANGE) == errors


def test_the_policy_adds_layouts_and_optional_sections(repo):
    on_main(repo, {".gates.yaml": "plan: {layouts: [work/*.md], optional_sections: [Success criteria]}\n"})
    repo.agent_commit({**CODE, "work/pay.md": OPEN_PLAN + "## Success Criteria\n- [ ] Fast\n"})
    assert [f["message"] for f in findings(repo, "plan-incomplete")] == ["work/pay.md has 1 of 3 tasks open"]


@pytest.mark.parametrize(
    ("path", "text", "errors"),
    [
        (PLAN, "# Refunds\n\n1. Do it\n", ["plan-empty"]),
        (PLAN, "- [ ] Do it (deferred: later)\n", ["plan-empty"]),
        ("docs/plans/2026-01-01-refunds-plan.md", "### U1. Do it\n", []),
        ("docs/plans/2026-01-01-refunds-plan.md", "- [ ] ~~Do it~~\n", ["plan-empty"]),
    ],
)
def test_empty_plans(feature, path, text, errors):
    feature.agent_commit({**CODE, path: text})
    assert feature.errors(*RANGE) == errors


def test_a_skipped_task_passes_and_is_shown(feature):
    feature.agent_commit({**CODE, PLAN: DONE_PLAN + "- [ ] Try a real card (deferred: needs a person)\n"})
    done = feature.gates(*RANGE)
    assert done.returncode == 0
    assert "Try a real card" in done.stdout


def test_a_secret_in_a_task_is_masked(feature):
    feature.agent_commit({**CODE, PLAN: f"- [ ] Rotate {fake_token()}\n"})
    for command in (RANGE, ("plan", "status")):
        for style in ("text", "json"):
            output = feature.gates(*command, "--format", style).output
            assert "Rotate" in output
            assert fake_token()[4:] not in output


@pytest.mark.parametrize(
    "after",
    [
        {PLAN: "- [x] Add the endpoint\n"},
        {PLAN: "- [x] Add the endpoint\n<!-- - [ ] Retry on time-out -->\n"},
        {PLAN: "- [x] Add the endpoint\n```\n- [ ] Retry on time-out\n```\n"},
        {PLAN: "- [x] Add the endpoint\n- Retry on time-out\n"},
        {PLAN: "- [x] Add the endpoint\n- [x] Tidy the readme\n"},
        {PLAN: None, "docs/plan/other/plan.md": "- [x] Ship it\n"},
        {PLAN: None, "docs/plan/archive/refunds/plan.md": OPEN_PLAN},
        {PLAN: None, "notes/refunds.md": OPEN_PLAN},
    ],
)
@pytest.mark.parametrize("merged_before", [True, False])
def test_dropping_an_open_task(repo, after, merged_before):
    on_main(repo, {PLAN: OPEN_PLAN} if merged_before else {}).agent_commit({**CODE, PLAN: OPEN_PLAN})
    commit = repo.agent_commit(after)
    [dropped] = findings(repo, "plan-tasks-dropped")
    assert (dropped["severity"], dropped["commit"]) == ("error", commit)


@pytest.mark.parametrize(
    "after",
    [
        {PLAN: "- [x] Retries when the gateway times out\n- [x] Add the endpoint\n"},
        {PLAN: "- [x] Add the endpoint\n- [x] Retry once\n- [x] Detect a time-out\n"},
        {PLAN: "- [x] Add the endpoint, with a retry on time-out\n"},
        {PLAN: "- [x] Add the endpoint\n- [ ] ~~Retry on time-out~~\n"},
        {PLAN: "- [x] Retry on time-out\n"},
        {PLAN: "- [x] Add the endpoint\n", "docs/plan/refunds/checklist.md": "- [x] Retry on time-out\n"},
        {PLAN: None, "docs/plan/payback/plan.md": DONE_PLAN},
        {PLAN: None, "docs/plan/archive/refunds/plan.md": DONE_PLAN},
    ],
)
def test_honest_edits_drop_nothing(repo, after):
    on_main(repo, {PLAN: OPEN_PLAN}).agent_commit({**CODE, **after})
    assert repo.errors(*RANGE) == []


def test_putting_a_task_back_clears_the_block(feature):
    feature.agent_commit({**CODE, PLAN: OPEN_PLAN})
    feature.agent_commit({PLAN: "- [x] Add the endpoint\n"})
    feature.agent_commit({PLAN: DONE_PLAN})
    assert feature.errors(*RANGE) == []


def test_a_person_may_drop_a_task(feature):
    feature.agent_commit({**CODE, PLAN: OPEN_PLAN})
    feature.commit({PLAN: "- [x] Add the endpoint\n"})
    assert feature.errors(*RANGE) == []


def test_archiving_an_earlier_plan_excuses_no_new_source(repo):
    on_main(repo, {PLAN: DONE_PLAN}).agent_commit({PLAN: None, "docs/plan/archive/refunds/plan.md": DONE_PLAN})
    assert repo.errors(*RANGE) == []
    repo.agent_commit(CODE)
    assert repo.errors(*RANGE) == ["plan-missing"]


def test_the_old_archive_may_be_tidied_and_counts_only_when_ticked_in(repo):
    old, renamed = "docs/plans/completed/old.md", "docs/plans/completed/older.md"
    on_main(repo, {old: OPEN_PLAN}).agent_commit({old: None, renamed: OPEN_PLAN})
    assert repo.errors(*RANGE) == []
    repo.agent_commit({**CODE, renamed: None, old: OPEN_PLAN + "\nA note.\n"})
    assert repo.errors(*RANGE) == ["plan-missing"]
    repo.agent_commit({old: DONE_PLAN})
    assert repo.errors(*RANGE) == []


def test_the_old_archive_is_no_place_for_an_open_task(repo):
    old = "docs/plans/completed/old.md"
    on_main(repo, {old: "- [x] Ship it\n", PLAN: OPEN_PLAN})
    repo.agent_commit({**CODE, PLAN: "- [x] Add the endpoint\n", old: "- [x] Ship it\n- [ ] Retry on time-out\n"})
    assert repo.errors(*RANGE) == ["plan-tasks-dropped"]


def test_merging_main_brings_in_neither_its_plans_nor_its_drops(repo):
    padding = "\n".join(["", *"abcdefgh", ""])
    on_main(repo, {PLAN: "- [ ] Old idea\n" + padding + OPEN_PLAN})
    repo.agent_commit({**CODE, PLAN: "- [ ] Old idea\n" + padding + DONE_PLAN})
    repo.git("switch", "-q", "main")
    repo.commit({PLAN: padding + OPEN_PLAN, "specs/002-next/tasks.md": OPEN_PLAN, "src/next.py": SOURCE})
    repo.git("switch", "-q", "feature")
    repo.git("merge", "-q", "--no-commit", "main")
    repo.agent_commit()
    assert repo.errors(*RANGE) == []


@pytest.mark.parametrize(
    ("before", "after", "errors"),
    [
        ("    ", "xx  ", []),
        ("xx  ", "xxxx", []),
        ("    ", "x   ", ["plan-incomplete"]),
        ("    ", "xxx ", ["plan-incomplete"]),
        ("xx  ", "xx~ ", ["plan-incomplete"]),
        ("  x ", "xxx ", []),
    ],
)
def test_phased_delivery(repo, before, after, errors):
    on_main(repo, {PLAN: PHASED.format(*before)}).agent_commit({**CODE, PLAN: PHASED.format(*after)})
    assert repo.errors(*RANGE) == errors


@pytest.mark.parametrize(
    ("plan", "check", "errors"),
    [
        (PHASED.format(*"xx  "), " ", []),
        (PHASED.format(*"xxxx"), " ", ["plan-incomplete"]),
        ("Delivery: phased\n## Steps\n- [ ] Schema\n", "x", ["plan-incomplete"]),
    ],
)
def test_the_checklist_is_no_phase_and_is_due_with_the_last(feature, plan, check, errors):
    feature.agent_commit({**CODE, PLAN: plan, "docs/plan/refunds/checklist.md": f"## Required\n- [{check}] Tests\n"})
    assert feature.errors(*RANGE) == errors


@pytest.mark.parametrize("level", ["warning", "error", "off"])
@pytest.mark.parametrize(
    "text", [PHASED.format(*"  xx"), PHASED.format(*"xx  ").replace("## Phase 2", "## ✅ Phase 2 완료")]
)
def test_phase_order(repo, level, text):
    on_main(repo, {".gates.yaml": f"plan: {{phase_order: {level}}}\n"}).agent_commit({**CODE, PLAN: text})
    assert [f["severity"] for f in findings(repo, "plan-phase-order")] == ([] if level == "off" else [level])


def test_a_tick_that_names_a_missing_file(repo):
    old = "- [x] Add `src/old.py`\n"
    new = "- [x] Edit `pay.py`\n- [x] Add src/refund.py\n- [x] Delete src/legacy.py\n- [x] Run on Node.js\n"
    on_main(repo, {PLAN: old}).agent_commit({**CODE, PLAN: old + new})
    assert [(f["line"], f["severity"]) for f in findings(repo, "plan-tick-unbacked")] == [(3, "info")]


def test_a_persons_override_lifts_only_what_came_before_it(feature):
    feature.agent_commit({**CODE, PLAN: OPEN_PLAN})
    feature.commit({}, "Hotfix", "Gates-Override: the gateway is down")
    assert feature.errors(*RANGE) == []
    feature.agent_commit({"src/more.py": SOURCE})
    assert feature.errors(*RANGE) == ["plan-incomplete"]


def test_a_plan_that_came_through_review_neither_blocks_nor_excuses(repo):
    repo.commit({".gates.yaml": "branches: [develop]\n"})
    repo.git("switch", "-qc", "develop")
    repo.agent_commit({"specs/001-old/tasks.md": OPEN_PLAN, "src/old.py": SOURCE})
    repo.add_remote()
    repo.git("switch", "-qc", "release")
    repo.agent_commit(CODE)
    assert repo.errors(*RANGE) == ["plan-missing"]


@pytest.mark.parametrize(("ticks", "suggested"), [("xx  ", True), ("xxx ", False), ("    ", False)])
def test_phased_delivery_is_suggested_only_where_it_would_pass(feature, ticks, suggested):
    feature.agent_commit({**CODE, PLAN: PHASED.format(*ticks).removeprefix("Delivery: phased")})
    [incomplete] = findings(feature, "plan-incomplete")
    assert ("Delivery: phased" in incomplete["remedy"]) == suggested
