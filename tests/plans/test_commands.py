import json
import os
import pty
import subprocess

import pytest

from tests.sandbox import DONE_PLAN, GATES, OPEN_PLAN, PLAN, SOURCE, Repo

PHASES = "## Phase 1\n- [x] Schema\n\n## Phase 2\n- [ ] Screens\n- [ ] ~~Guide~~\n"


def status(repo, *files, **options):
    done = repo.gates("plan", "status", *files, "--format", "json", **options)
    assert done.returncode == 0, done.output
    return json.loads(done.stdout)["plans"]


def test_a_new_plan_is_open_until_it_is_filled_in_and_ticked(feature):
    feature.write({"src/pay.py": SOURCE})
    assert feature.gates("plan", "new", "refunds", cwd="src").returncode == 0
    feature.agent_commit()
    assert feature.errors("check") == ["plan-incomplete"]
    checklist = feature.path / "docs/plan/refunds/checklist.md"
    checklist.write_text(checklist.read_text().replace("[ ]", "[x]"))
    feature.agent_commit({PLAN: DONE_PLAN})
    assert feature.errors("check") == []


def test_new_never_overwrites(repo):
    repo.write({"docs/plan/refunds/checklist.md": "mine"})
    done = repo.gates("plan", "new", "refunds")
    assert (done.returncode, "already exists" in done.stderr) == (2, True)
    assert [(p.name, p.read_text()) for p in (repo.path / "docs/plan/refunds").iterdir()] == [("checklist.md", "mine")]


@pytest.mark.parametrize("name", ["", "../../../out", "/tmp/out", "a\nb", "template", "archive/old"])
def test_new_refuses_a_name_that_would_be_no_plan(repo, name):
    assert repo.gates("plan", "new", name).returncode == 2
    assert not (repo.path / "docs").exists()


@pytest.mark.parametrize("name", ["#7-쿠폰", "feature/refunds", "two {words}"])
def test_new_takes_names_as_branches_have_them(repo, name):
    assert repo.gates("plan", "new", name).returncode == 0
    assert [plan["path"] for plan in status(repo)] == [f"docs/plan/{name}"]


def test_status_finds_every_plan_that_is_not_archived(repo):
    repo.commit({PLAN: OPEN_PLAN, "docs/plans/completed/old.md": OPEN_PLAN})
    repo.write({"docs/plan/refunds/checklist.md": "- [ ] Tests\n", "app/specs/001-a/tasks.md": PHASES})
    plans = status(repo, cwd="docs")
    assert [(p["path"], p["open"], p["done"], p["skipped"]) for p in plans] == [
        ("app/specs/001-a", 1, 1, 1),
        ("docs/plan/refunds", 2, 1, 0),
    ]
    assert plans[0]["phases"][1] == {"title": "Phase 2", "open": 1, "done": 0, "skipped": 1}
    assert plans[1]["tasks"][1].items() >= {"line": 4, "state": "open", "text": "Retry on time-out"}.items()


def test_each_file_given_is_one_entry_even_outside_a_repository(sandbox):
    folder = Repo(sandbox.home, sandbox)
    folder.write({"b.txt": OPEN_PLAN.encode("utf-16"), PLAN: DONE_PLAN, "empty.md": ""})
    plans = status(folder, "b.txt", PLAN, "empty.md")
    assert [(plan["path"], plan["open"], plan["done"]) for plan in plans] == [
        ("b.txt", 1, 1),
        (PLAN, 0, 2),
        ("empty.md", 0, 0),
    ]


def test_a_missing_file_is_an_error_and_no_plans_is_not(sandbox):
    repo = sandbox.repo()
    assert repo.gates("plan", "status", "nope.md").returncode == 2
    assert status(repo) == []


def test_text_shows_phases_and_obeys_no_escape_code(repo):
    repo.write({PLAN: PHASES.replace("Screens", "Screens\x1b[2J")})
    assert repo.gates("plan", "status").stdout.splitlines() == [
        "docs/plan/refunds: 1 of 3 done, 1 open, 1 skipped",
        "  Phase 1: 1 of 1 done",
        "  Phase 2: 0 of 2 done, 1 open, 1 skipped",
        "    open    plan.md:5  Screens\\x1b[2J",
        "    skipped plan.md:6  ~~Guide~~",
    ]


def test_a_terminal_gets_bars(repo):
    repo.write({PLAN: OPEN_PLAN})
    reader, terminal = pty.openpty()
    subprocess.run([GATES, "plan", "status"], cwd=repo.path, env=repo.sandbox.env, stdout=terminal, check=True)
    output = os.read(reader, 4096).decode()
    os.close(terminal)
    os.close(reader)
    assert output.startswith("█" * 10 + "░" * 10 + " docs/plan/refunds")
