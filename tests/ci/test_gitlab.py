"""`gates ci` in GitLab's pipelines, and the template's own script."""

import pytest
import yaml

from tests.ci.events import checkout, gitlab, merge_request, squash, tip, trial_merge
from tests.sandbox import BIN, PROJECT, SOURCE, WEAK_HASH


def test_a_merge_request_with_only_the_pipelines_ref(feature):
    head = feature.agent_commit({"notes.md": "notes\n"}, stamped=False)
    run = merge_request(checkout(feature, head, branches=False), tip(feature, "main"))
    assert run.errors() == ["trailer-missing"]
    assert run.gates("ci").stdout.startswith("error[trailer-missing]")


def test_merged_results_are_judged_by_the_real_commits(feature):
    base, head = tip(feature, "main"), feature.commit({"notes.md": "notes\n"})
    feature.git("switch", "-q", "main")
    target = feature.commit({"old.py": WEAK_HASH})
    clone = checkout(feature, trial_merge(feature, head), branches=False)
    report = merge_request(
        clone, base, EVENT_TYPE="merged_result", SOURCE_BRANCH_SHA=head, TARGET_BRANCH_SHA=target
    ).report()
    assert (report["verdict"], [commit["id"] for commit in report["commits"]]) == ("passed", [head])


def test_a_merge_train_gets_the_scan_only(feature):
    base, head = tip(feature, "main"), feature.agent_commit({"app.py": SOURCE + WEAK_HASH})
    clone = checkout(feature, squash(feature), branches=False)
    run = merge_request(clone, base, EVENT_TYPE="merge_train", SOURCE_BRANCH_SHA=head, TARGET_BRANCH_SHA=base)
    assert run.errors() == ["CRY-001"]


@pytest.mark.parametrize("project, expected", [("1", []), ("2", ["trailer-missing"])])
def test_only_the_projects_own_develop_is_shared(repo, project, expected):
    base = repo.commit({".gates.yaml": "branches: [develop]\n"})
    repo.git("switch", "-qc", "develop")
    head = repo.agent_commit({"notes.md": "notes\n"}, stamped=False)
    assert merge_request(checkout(repo, head), base, "develop", SOURCE_PROJECT_ID=project).errors() == expected


def test_the_default_depth_is_never_a_pass(feature):
    for step in range(3):
        head = feature.commit({"notes.md": f"{step}\n"})
    assert "GIT_DEPTH" in merge_request(checkout(feature, head, depth=2), tip(feature, "main")).failure()


def test_branch_and_tag_pipelines(feature):
    before = feature.agent_commit({"notes.md": "notes\n"}, stamped=False)
    clone = checkout(feature, feature.commit({"more.md": "more\n"}))
    assert gitlab(clone, COMMIT_BRANCH="feature").errors() == ["trailer-missing"]
    assert gitlab(clone, COMMIT_BRANCH="feature", COMMIT_BEFORE_SHA=before).errors() == ["trailer-missing"]
    assert gitlab(clone, "web", COMMIT_BRANCH="feature").errors() == ["trailer-missing"]
    assert gitlab(clone, COMMIT_TAG="main", COMMIT_REF_NAME="main").errors() == ["trailer-missing"]


def test_a_scheduled_pipeline_on_the_default_branch_asks_for_a_range(repo):
    assert "give the range" in gitlab(repo, "schedule", COMMIT_BRANCH="main").failure()


@pytest.mark.parametrize("in_fork", [False, True])
def test_the_templates_script_fetches_the_base_and_runs_the_gates(repo, sandbox, in_fork):
    base = tip(repo)
    repo.git("clone", "-q", "--bare", ".", sandbox.root / "home.git")
    if in_fork:
        repo.commit({".gates.yaml": "enforce: false\n"})
    repo.git("switch", "-qc", "feature")
    clone = checkout(repo, repo.commit({"app.py": WEAK_HASH}), branches=False)
    run = gitlab(clone, COMMIT_BRANCH="feature", PROJECT_ID="1")
    if in_fork:
        fork = {"SOURCE_PROJECT_ID": "2", "SOURCE_PROJECT_PATH": "shop", "PROJECT_URL": str(sandbox.root / "home")}
        run = merge_request(clone, base, **fork)
        run.env["CI_PROJECT_ID"] = "2"
    script = yaml.safe_load((PROJECT / "workflows/gitlab/gates.yml").read_text())["gates"]["script"]
    after_install = script[[" pip install " in line for line in script].index(True) + 1 :]
    done = clone.run("sh", "-ec", "\n".join(after_install), env=run.env | {"tool": str(BIN.parent)})
    assert (done.returncode, "error[CRY-001]" in done.stdout) == (1, True), done.output
