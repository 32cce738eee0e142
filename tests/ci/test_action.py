"""The action and the workflows, really run by act: on this machine, with no container and no network."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.ci.events import pull_request
from tests.sandbox import DONE_PLAN, PLAN, PROJECT, SOURCE, WEAK_HASH, leak

US = f"shop/checks@{'12ab' * 10}"
ISOLATED = ("unshare", "-rn")
# Without these, act looks for a Docker socket and a token, and opens servers on the machine's outward address.
OFFLINE = (
    *("-P", "ubuntu-latest=-self-hosted", "--no-cache-server"),
    *("--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1"),
    *("--container-daemon-socket", "-", "--action-offline-mode", "-s", "GITHUB_TOKEN=dummy"),
)


def pinned(name):
    texts = (path.read_text() for path in (PROJECT / "action.yml", *PROJECT.glob("workflows/*.yml")))
    return re.search(rf"uses: ({name})\S*(@\w+)", "".join(texts)).expand(r"\1\2")


def stand_in(folder, script, inputs=(), outputs=()):
    """An action that runs a script in place of a real one, which would need the network."""
    action = {
        "name": folder.name,
        "description": "A stand-in",
        "inputs": {name: {"description": name} for name in inputs},
        "outputs": {name: {"description": name, "value": f"${{{{ steps.run.outputs.{name} }}}}"} for name in outputs},
        "runs": {"using": "composite", "steps": [{"id": "run", "shell": "bash", "run": script}]},
    }
    folder.mkdir(parents=True)
    (folder / "action.yml").write_text(json.dumps(action))


@pytest.fixture(scope="module")
def actions(tmp_path_factory):
    """A folder for each action that the workflows use."""
    if not (all(map(shutil.which, ("act", "jq", "unshare"))) and subprocess.run([*ISOLATED, "true"]).returncode == 0):
        reason = "needs act and jq on PATH, and `unshare -rn` to keep it off the network"
        pytest.fail(reason) if os.environ.get("CI") == "true" else pytest.skip(reason)
    root = tmp_path_factory.mktemp("actions")
    for name in ("gates", "workflows"):
        shutil.copytree(PROJECT / name, root / "us" / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("action.yml", "pyproject.toml", "README.md"):
        shutil.copy(PROJECT / name, root / "us")
    # A Python whose new environments already see the libraries, so that pip has only the gates to install.
    libraries = "".join(f"{folder}\n" for folder in sys.path if folder.endswith("site-packages"))
    python = root / "python"
    python.write_text(
        f'#!/bin/bash\n{shlex.quote(sys.executable)} "$@" || exit\n[[ $3 == venv ]] || exit 0\n'
        f'cd "${{@: -1}}"/lib/*/site-packages && printf %s {shlex.quote(libraries)} >libraries.pth\n'
    )
    python.chmod(0o755)
    found = f'printf "%s\\n" python-path={shlex.quote(str(python))} python-version=3.11 >>"$GITHUB_OUTPUT"'
    stand_in(root / "setup-python", found, ("python-version", "update-environment"), ("python-path", "python-version"))
    stand_in(root / "cache", "echo 'restored ${{ inputs.key }}'", ("path", "key"))
    upload = "echo \"uploaded $(jq -c '[.runs[].results[].ruleId]' '${{ inputs.sarif_file }}')\""
    stand_in(root / "codeql" / "upload-sarif", upload, ("sarif_file", "category"))
    return {
        US: root / "us",
        pinned("actions/setup-python"): root / "setup-python",
        pinned("actions/cache"): root / "cache",
        pinned("github/codeql-action"): root / "codeql",
    }


def act(run, actions, workflow):
    """The job of a pull request's run. act's checkout copies the folder, so the clone is as the test made it."""
    env = {
        "PATH": os.pathsep.join(
            [str(Path(shutil.which("act")).parent), os.path.dirname(shutil.which("git")), os.defpath]
        ),
        "XDG_CACHE_HOME": str(run.clone.sandbox.home / "cache"),
        "ACT_DISABLE_VERSION_CHECK": "1",
        "DOCKER_HOST": f"unix://{run.clone.sandbox.home}/no-such.sock",
        "PIP_NO_INDEX": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one backwards
    }
    local = [word for name, folder in actions.items() for word in ("--local-repository", f"{name}={folder}")]
    event = ("pull_request", "-W", f".github/workflows/{workflow}", "-e", run.env["GITHUB_EVENT_PATH"])
    return run.clone.run(*ISOLATED, "act", *event, *OFFLINE, *local, env=env)


@pytest.fixture
def adopted(repo):
    options = ("--github", "--workflow=sarif", "--workflow=reusable", f"--source=https://github.com/{US}")
    assert repo.gates("init", *options).returncode == 0
    repo.commit({}, "Adopt the gates")
    repo.git("switch", "-qc", "feature")
    return repo


def test_the_required_check_goes_green_from_a_clone_of_one_commit(adopted, actions):
    trap = "raise SystemExit('code of the checkout ran')\n"
    adopted.commit({f"{name}.py": trap for name in ("gates", "yaml", "pip", "venv", "setup")})
    adopted.agent_commit({PLAN: DONE_PLAN, "app.py": SOURCE})
    done = act(pull_request(adopted, depth=1), actions, "gates.yml")
    assert done.returncode == 0, done.output
    assert "passed: no findings in 2 commits (1 by an agent)" in done.output
    assert "verdict=passed" in done.output
    assert "restored" not in done.output


def test_the_required_check_goes_red(adopted, actions):
    adopted.agent_commit({PLAN: DONE_PLAN, "app.py": WEAK_HASH})
    done = act(pull_request(adopted), actions, "gates.yml")
    assert done.returncode == 1, done.output
    for shown in ("::error file=app.py,line=3", "verdict=blocked", "## ❌ Blocked: 2 errors", "Job failed"):
        assert shown in done.output


def test_a_partial_clone_is_filled_in(adopted, actions):
    adopted.git("config", "uploadpack.allowFilter", "true")
    adopted.commit({"app.py": leak()})
    adopted.commit({"app.py": SOURCE})
    run = pull_request(adopted, options=["--filter=blob:none"])
    assert "missing" in run.failure() or "promisor" in run.failure()
    assert "verdict=blocked" in act(run, actions, "gates.yml").output


def test_the_sarif_workflow_uploads_what_is_not_waived(adopted, actions):
    waived = "import hashlib\n\nhashlib.sha1(data)  # gates:allow CRY-001 cache key\n"
    adopted.commit({"app.py": WEAK_HASH, "cache.py": waived})
    done = act(pull_request(adopted), actions, "gates-sarif.yml")
    assert (done.returncode, 'uploaded ["CRY-001"]' in done.output) == (0, True), done.output


def test_a_caller_of_the_reusable_workflow_goes_red(adopted, actions):
    caller = "on: pull_request\njobs: {gates: {uses: ./.github/workflows/gates-reusable.yml}}\n"
    adopted.commit({".github/workflows/caller.yml": caller, "app.py": WEAK_HASH})
    done = act(pull_request(adopted), actions, "caller.yml")
    assert (done.returncode, "verdict=blocked" in done.output) == (1, True), done.output


def test_the_inputs_and_outputs_and_a_second_use_of_one_installation(adopted, actions):
    steps = [
        {"uses": pinned("actions/checkout")},
        {"id": "range", "uses": US, "with": {"range": "HEAD..HEAD", "cache": "always"}},
        {"id": "history", "uses": US, "with": {"history": True}, "continue-on-error": True},
        {"run": "echo 'saw ${{ steps.range.outputs.commits }} and ${{ steps.history.outputs.commits }} commits'"},
    ]
    workflow = {"on": "pull_request", "jobs": {"own": {"runs-on": "ubuntu-latest", "steps": steps}}}
    adopted.commit({".github/workflows/own.yml": json.dumps(workflow)})
    done = act(pull_request(adopted), actions, "own.yml")
    assert "saw 0 and 4 commits" in done.output, done.output
    assert len(re.findall(r"\| restored git-gates-", done.output)) == 1
    assert len(re.findall(r"\| gates \d", done.output)) == 1
