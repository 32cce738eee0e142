import pytest

from gates import limits
from gates.errors import CannotCheck
from gates.plans.parser import parse_plan


def states(text, *optional_sections):
    """One letter a task: open, done or skipped."""
    return "".join(task.state[0] for task in parse_plan(text, optional_sections).tasks)


def test_a_task_has_its_line_text_state_and_phase():
    plan = parse_plan(
        "# Refunds\n\n## Phase 1: API\n### Routes\n- [x] Add the\n  route\n\n## Checks\n1. [ ] Tests pass\n"
    )
    assert [task[:4] for task in plan.tasks] == [
        (5, "done", "Add the route", "Phase 1: API"),
        (9, "open", "Tests pass", "Checks"),
    ]


@pytest.mark.parametrize(
    ("text", "phases"),
    [
        ("# Title\n- [ ] Stage a release", [None]),
        ("## Work\n### Phase B: Screens\n#### Task 1\n- [ ] a", ["Phase B: Screens"]),
        ("**Phase 1**\n- [x] a\n**Phase 2**\n- [ ] b", ["Phase 1", "Phase 2"]),
        ("- 1단계: 설계\n  - [x] a\n- [ ] b", ["1단계: 설계", None]),
        ("- [ ] 1. Parser\n  - [x] 1.1 a\n  - [ ]* 1.2 b\n- [ ] 2. Guide", ["1. Parser"] * 3 + [None]),
    ],
)
def test_phases(text, phases):
    assert [task.phase for task in parse_plan(text).tasks] == phases


@pytest.mark.parametrize(
    "line",
    [
        "- [ ]",
        "- [\u00a0] no-break space",
        "- [\u3000] ideographic space",
        "- [\t] tab",
        "- [\u200b] zero width",
        "- [&nbsp;] entity",
        "- ［　］ full width",
        "-\u00a0[ ] odd space before",
        "- [_] underscore",
        "- [>] arrow",
        "- [✓] a mark that is not x",
        "- \\[ \\] escaped by a formatter",
        "- **[ ]** bold box",
        "- **[ ] all bold**",
        "- [ ](see notes) glued",
        "- [ ][P] glued tag",
        "- 1.2 [ ] after a number",
        "- T001 [ ] after an id",
        "a. [ ] lettered",
        "### Task 1: [ ] in a heading",
        "• [ ] pasted bullet",
        "[ ] no bullet",
        "> > - [ ] quoted twice",
        "- - [ ] two bullets",
        "-\n  [ ] on the next line",
        "        - [ ] indented as code",
        "<li>[ ] in HTML</li>",
        "<task id='1'>- [ ] in XML</task>",
        '<li><input type="checkbox"> a form</li>',
        "<details><summary>More</summary>\n- [ ] folded\n</details>",
        "| [ ] in a cell | x |",
        "Job | State\n--- | ---\nTag | [ ]",
        "- [ ] **Bold** start",
        "- [ ]**Bold** glued",
        "- [ ] *emphasis* start",
        "<!-- never closed\n- [ ] still here",
        "`<!--`\n- [ ] between two spans\n`-->`",
        "---\n- [ ] between two rules\n---",
    ],
)
def test_open_boxes(line):
    assert states(line) == "o"


@pytest.mark.parametrize(
    "text",
    [
        "- [1] a footnote",
        "- [가] a letter",
        "- [x][docs]",
        "- [ ](https://example.com)",
        "[x]: https://example.com",
        "- `[ ]` is open",
        "Use `a\n[ ] b` for that",
        "Prose with [ ] inside",
        "[] + [1] is a list",
        "<code>- [ ] sample</code>",
        "<!--\n- [ ] a\n\n- [ ] b\n-->",
        "<div>\n<!--\n- [ ] a\n\n- [ ] b\n-->\n</div>",
        "> ```\n> - [ ] quoted sample\n> ```",
        "- Step\n  ```md\n  - [ ] sample\n  ```",
        "````md\n```\n- [ ] sample\n```\n````",
        "```md\n```sh\nmake\n```\n- [ ] sample\n```",
        "<example>\n```\n- [ ] sample\n```\n</example>",
        "~~~\n```\n- [ ] sample\n~~~",
        "<example>\n    ```\n    - [ ] sample\n    ```\n</example>",
        "| `[ ]` | open |",
        "",
    ],
)
def test_not_boxes(text):
    assert states(text) == ""


@pytest.mark.parametrize(
    "text",
    [
        "```\n- [ ] task",
        "```\n- [ ] task\n\n```sh\nmake\n```",
        "```\n- [ ] task\n\n```\nmake\n```",
        "```sql\nselect 1;\n\n- [ ] task\n\n```\nmake\n```",
        "```sql\nselect 1;\n\n- [ ] task\n\n```sh\nmake\n```",
        "````\ncode\n```\n- [ ] task",
        "~~~\ncode\n```\n- [ ] task",
        "- Step\n  ```sh\nmake\n  ```\n- [ ] task\n\n```\nmore\n```",
        "<!--\n```\n-->\n- [ ] task\n<!--\n```\n-->",
        "```\n<!--\n```\n- [ ] task\n```\n-->\n```",
        "```\nstray\n\n<!-- - [ ] gone -->\n- [ ] task",
        "```md\n- [ ] sample\n```\n\n```\n- [ ] task",
        "```\n- [ ] sample\n```\n\n```sql\n- [ ] task",
        "```inline``` code\n- [ ] task\n```more``` code",
    ],
)
def test_a_stray_fence_hides_no_task(text):
    assert states(text) == "o"


@pytest.mark.parametrize(
    "text",
    [
        "[ ] Load test (deferred: no staging yet)",
        "[ ] Load test (Deferred)",
        "[ ] Load test (deferred to v2)",
        "[ ] Load test (deferred, needs a key)",
        "[ ] Load test [SKIPPED]",
        "[ ] Load test — deferred: no staging",
        "[ ] Load test - skipped",
        "[ ] Load test. Deferred until March.",
        "[ ] Load test *(skipped: no staging)*",
        "[ ] Load test\n  (deferred:\n  no staging)",
        "[ ] T004 [P] **DEFERRED**: load test",
        "[ ] ⏭️ Skipped: load test",
        "[ ] (post-merge) Close the ticket",
        "[ ] Migration (N/A: no table changed)",
        "[ ] (Optional) Load test",
        "[ ] Load test (optional)",
        "[ ] 부하 측정 (보류: 환경 없음)",
        "[ ] 负载测试（跳过）",
        "[ ] 1.2 ~~Load test~~",
        "[ ] ~~Load\n  test~~ (no staging)",
        "[ ] <del>Load test</del>",
        "~~[ ] Load test~~",
        "[x] ~~Load test~~",
        "[x] Load test (deferred: no staging)",
    ],
)
def test_skipped(text):
    assert states(f"- {text}") == "s"


@pytest.mark.parametrize(
    "text",
    [
        "Add deferred loading",
        "Deferred loading of images",
        "Load images (deferred loading)",
        "Count rows (skipped, failed, done)",
        "Count rows (skipped/failed)",
        "Count rows (skipped rows too)",
        "Show the status: skipped",
        "Mark rows as skipped",
        "Handle empty rows (skipped) and bad ones",
        "Print `(skipped)` after the name",
        "Skip to the next record",
        "Skip empty rows",
        "Write the post-merge hook",
        "Post-merge hook runs the build",
        "Pass a timeout (optional) to the client",
        "Remove `it.skip()` and test.skip(all)",
        "Read [deferred](deferred.md)",
        "~~Redis~~ Valkey migration",
        "~~Use Redis~~ Use Valkey",
        "~20 sites down to ~5",
        "보류 상태 추가",
    ],
)
def test_ordinary_text_waives_nothing(text):
    assert states(f"- [ ] {text}\n- [x] {text}") == "od"


def test_an_optional_or_post_merge_task_that_is_ticked_is_done():
    assert states("- [x]* a\n- [x] POST-MERGE: b\n- [x] (optional) c\n## Optional\n- [x] d") == "dddd"


def test_a_note_belongs_to_its_own_task_only():
    assert (
        states("- [ ] a (deferred: later)\n  - [ ] b\n- [ ] c\n\n(deferred: a remark)\n- [ ] d\n- (skipped)") == "sooo"
    )


@pytest.mark.parametrize(
    "heading",
    [
        "## Optional",
        "## 5. Optional tasks",
        "## Phase 4: Polish (optional)",
        "## 🎁 Nice to have",
        "## Post-merge",
        "Optional\n--------",
        "**Optional:**",
    ],
)
def test_an_optional_section_ends_at_the_next_one(heading):
    assert states(f"- [ ] a\n\n{heading}\n- [ ] b\n\n## Release\n- [ ] c") == "oso"


@pytest.mark.parametrize(
    "heading", ["## Optional fields", "## Add optional timeouts", "## Deferred loading", "## 선택 UI"]
)
def test_a_heading_that_only_uses_the_word(heading):
    assert states(f"{heading}\n- [ ] a") == "o"


def test_an_optional_section_holds_its_subsections_but_a_title_does_not():
    assert states("## Optional\n### Speed\n- [ ] a") == "s"
    assert states("# Future work\n## Steps\n- [ ] a") == "o"


@pytest.mark.parametrize(
    ("text", "claimed"),
    [
        ("## ✅ Phase 1 완료", True),
        ("## Phase 1 complete", True),
        ("## Phase 1: Import ✅", True),
        ("## Phase 1: Import (DONE)", True),
        ("## [x] Phase 1: Import", True),
        ("## 1단계 완료", True),
        ("## Phase 1\n**Status:** complete", True),
        ("## Phase 1\n\n✅ Phase 1 완료", True),
        ("- [x] **Phase 1: Import**", True),
        ("### ✅ Phase 1 완료 체크리스트", False),
        ("## Phase 1: Complete the importer", False),
        ("## Phase 1 (not complete)", False),
        ("## Phase 1 미완료", False),
        ("## Phase 1\n**Status:** in_progress", False),
        ("- [ ] Phase 1 complete", False),
    ],
)
def test_completion_marks(text, claimed):
    assert bool(parse_plan(text).claims) == claimed


@pytest.mark.parametrize(
    ("line", "phased"),
    [
        ("Delivery: phased", True),
        ("**Delivery:** Phased", True),
        ("- **Delivery**: phased (three changes)", True),
        ("---\ndelivery: phased\n---", True),
        ("<!-- Delivery: phased -->", False),
        ("```\nDelivery: phased\n```", False),
        ("Delivery: not phased", False),
        ("Write `Delivery: phased` to split it", False),
    ],
)
def test_phased_delivery_line(line, phased):
    assert parse_plan(line).phased == phased


@pytest.mark.parametrize(
    "todos",
    [
        "todos:\n- id: a\n  content: One: two\n  status: pending\n- status: 'completed'\n  content: Three",
        "todos:\n  - content: >-\n      One:\n      two\n    dependencies:\n      - b\n"
        "  - content: Three\n    status: done",
        'todos: [{content: "One: two", status: pending}, {content: Three, status: completed}]',
        'todos:\n  - {"content": "One: two"}\n  - {"content": "Three", "status": "completed"}',
    ],
)
def test_cursor_todos(todos):
    plan = parse_plan(f"---\nname: T\n{todos}\nisProject: false\ntags:\n  - x\n---\n# T\n")
    assert [(task.state, task.text) for task in plan.tasks] == [("open", "One: two"), ("done", "Three")]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_line_numbers_survive_hidden_text_and_other_scripts(end):
    lines = ["\ufeff# 계획\x0c\u2028", "```", "- [ ] 예시", "```", "<!-- 가", "나 --> ", "- [ ] 할 일 \udcff"]
    assert [task.line for task in parse_plan(end.join(lines)).tasks] == [7]


@pytest.mark.parametrize("opening", [">", "> ", "- ", "<a>", "1. "])
def test_deep_nesting(opening):
    assert states("---\n\n" + opening * 50_000 + "- [ ] deep") == "o"


def test_a_plan_past_the_limit_is_refused():
    with pytest.raises(CannotCheck, match="larger than 4 MiB"):
        parse_plan("a" * (limits.MAX_PLAN_BYTES + 1))


@pytest.mark.parametrize("arrow", ["->", "→", "=>"])
def test_a_state_after_an_arrow_is_no_note(arrow):
    assert parse_plan(f"- [ ] Handle the transition pending {arrow} cancelled\n").open == 1
