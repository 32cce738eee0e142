"""`gates init --github` and `--gitlab`."""

import subprocess
import sys
import zipfile

import pytest
import yaml

from gates.protection import gates_entry
from tests.sandbox import PROJECT

COMMIT = "12ab" * 10
SOURCE = f"--source=https://github.com/shop/checks.git@{COMMIT}"
WORKFLOW, PIPELINE = ".github/workflows/gates.yml", ".gitlab-ci.yml"
EVERYTHING = ("--github", "--workflow=sarif", "--workflow=history", "--workflow=reusable", "--gitlab")
TEAMS_PIPELINE = "# Ours\nstages: [build]\nbuild:\n  stage: build\n  script: !reference [.setup, script]"


def init(repo, *options):
    done = repo.gates("init", *options)
    assert done.returncode == 0, done.output
    return done.stdout


def files(repo):
    paths = repo.git("ls-files", "-z", "--others", "--cached").split("\0")[:-1]
    return {path: (repo.path / path).read_bytes() for path in paths}


def test_every_file_names_the_source_and_is_protected_whatever_that_is_called(repo):
    before = files(repo)
    init(repo, *EVERYTHING, SOURCE)
    written = {path: content for path, content in files(repo).items() if path.endswith(".yml")}
    assert len(written) == 5
    for path, content in written.items():
        assert f"shop/checks{'.git' * (path == PIPELINE)}@{COMMIT}" in content.decode()
        assert b"__" not in content
        assert gates_entry(path, content) not in (None, gates_entry(path, content.replace(COMMIT.encode(), b"main")))
    assert "wrote" not in init(repo, *EVERYTHING, SOURCE)
    repo.gates("uninstall")
    assert files(repo) == before


def test_an_agent_cannot_make_the_check_skip(repo):
    init(repo, "--github", SOURCE)
    repo.commit()
    repo.git("switch", "-qc", "feature")
    text = (repo.path / WORKFLOW).read_text()
    repo.agent_commit({WORKFLOW: text.replace("    runs-on:", "    if: false\n    runs-on:")})
    assert "protected-path" in repo.errors("check")


def test_the_required_workflow_cannot_be_skipped_into_passing():
    workflow = yaml.safe_load((PROJECT / "workflows/gates.yml").read_text())
    triggers, [job] = workflow[True], workflow["jobs"].values()
    assert set(triggers) == {"pull_request", "merge_group", "push"}
    assert set(triggers["pull_request"]) == {"types"}
    assert job["permissions"] == {"contents": "read"}
    assert not any({"if", "needs", "continue-on-error"} & set(part) for part in (job, *job["steps"]))


def test_only_the_required_workflow_reports_the_status_that_the_ruleset_requires():
    ruleset = yaml.safe_load((PROJECT / "docs/examples/ruleset.json").read_text())
    [rule] = [rule for rule in ruleset["rules"] if rule["type"] == "required_status_checks"]
    [check] = rule["parameters"]["required_status_checks"]
    jobs = {path.name: yaml.safe_load(path.read_text())["jobs"]["gates"] for path in PROJECT.glob("workflows/*.yml")}
    assert [name for name, job in jobs.items() if job["name"] == check["context"]] == ["gates.yml"]


def test_pushes_to_every_shared_branch_are_checked(repo):
    repo.git("branch", "-m", "trunk")
    repo.commit({".gates.yaml": "branches: [develop, release/, '1.0', 'no']\n"})
    init(repo, "--github", SOURCE)
    triggers = yaml.safe_load((repo.path / WORKFLOW).read_text())[True]
    assert triggers["push"]["branches"] == ["trunk", "develop", "release/**", "1.0", "no"]


def test_a_source_that_github_cannot_use_leaves_the_placeholder_until_one_is_named(repo):
    said = init(repo, "--github", "--workflow=sarif", f"--source=https://code.example/shop/checks@{COMMIT}")
    assert "gates init --github --source" in said
    assert "gates init --workflow sarif --source" in said
    assert "__OWNER__" in (repo.path / WORKFLOW).read_text()
    init(repo, "--github", SOURCE)
    assert f"{WORKFLOW} runs the gates" in repo.gates("doctor").stdout


def test_a_source_on_this_machine_gives_way_to_one_that_runners_can_reach(repo):
    assert "gates init --gitlab --source" in init(repo, "--gitlab", f"--source=file:///srv/checks@{COMMIT}")
    assert "--source" not in init(repo, "--gitlab", SOURCE)
    assert f"'git+https://github.com/shop/checks.git@{COMMIT}'" in (repo.path / PIPELINE).read_text()


def test_a_source_on_the_repositorys_own_server(repo):
    repo.git("remote", "add", "origin", "git@code.example:shop/app.git")
    init(repo, "--github", f"--source=https://code.example/shop/checks@{COMMIT}")
    assert f"uses: shop/checks@{COMMIT}\n" in (repo.path / WORKFLOW).read_text()


def test_another_workflow_of_that_name_and_an_edited_one_are_kept(repo):
    other = "name: Quality gates\non: push\njobs: {gates: {runs-on: x, steps: [{run: make}]}}\n"
    repo.write({WORKFLOW: other})
    assert "no workflow runs the gates" in repo.gates("doctor").stdout
    init(repo, "--github", SOURCE)
    ours = repo.path / ".github/workflows/git-gates.yml"
    edited = ours.read_text().replace("ubuntu-latest", "self-hosted")
    ours.write_text(edited)
    init(repo, "--github", SOURCE)
    repo.gates("uninstall")
    assert ((repo.path / WORKFLOW).read_text(), ours.read_text()) == (other, edited)


def test_a_committed_check_outlives_one_clones_uninstall(repo):
    init(repo, *EVERYTHING, SOURCE)
    repo.commit()
    repo.gates("uninstall")
    assert repo.git("status", "--short") == ""


@pytest.mark.parametrize(
    "original",
    [TEAMS_PIPELINE, TEAMS_PIPELINE + "\n", "\ufeff" + TEAMS_PIPELINE.replace("\n", "\r\n") + "\r\n"],
    ids=["no last newline", "plain", "BOM and CRLF"],
)
def test_the_job_joins_an_existing_pipeline_and_leaves_it_again(repo, original):
    repo.commit({PIPELINE: original})
    init(repo, "--gitlab", SOURCE)
    content = (repo.path / PIPELINE).read_bytes()
    assert content.startswith(original.encode())
    job = yaml.load(content, yaml.BaseLoader)["gates"]
    assert job["stage"] == "build"
    assert "merge_request" not in str(job["rules"])  # or that pipeline would hold this job alone
    repo.gates("uninstall")
    assert (repo.path / PIPELINE).read_bytes() == original.encode()


@pytest.mark.parametrize("original", ["build: [", "{build: {script: make}}\n", "- a\n", "gates: {script: make}\n"])
def test_a_pipeline_that_cannot_take_the_job_is_left_alone(repo, original):
    repo.write({PIPELINE: original})
    done = repo.gates("init", "--gitlab", SOURCE)
    assert (done.returncode, "was left as it is" in done.stderr) == (2, True)
    assert (repo.path / PIPELINE).read_text() == original


def test_the_wheel_writes_the_same_files(repo, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={tmp_path}"]
    subprocess.run(build, cwd=PROJECT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    init(repo, *EVERYTHING, SOURCE)
    from_checkout = files(repo)
    repo.git("clean", "-qfd")
    init_from_wheel = repo.gates("init", *EVERYTHING, SOURCE, env={"PYTHONPATH": str(tmp_path / "site")})
    assert files(repo) == from_checkout, init_from_wheel.output
