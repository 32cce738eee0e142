"""`.pre-commit-config.yaml` as people write it."""

import difflib

import pytest
import yaml
from pre_commit.clientlib import load_config, load_manifest

from gates.errors import CannotCheck
from gates.install.pre_commit_config import HOOK_IDS, Config
from gates.install.scripts import CLIENT_HOOKS
from gates.install.source import Source
from gates.protection import gates_entry
from tests.sandbox import PROJECT

NAME = ".pre-commit-config.yaml"
SOURCE = Source("https://git.example/tools/checks", "1234567")
USUAL = """\
# Our hooks
repos:
  - repo: https://git.example/black  # the formatter
    rev: 24.1.0
    hooks:
      - id: black
        args: [--fast]
"""
LAYOUTS = {
    "usual": USUAL,
    "crlf": USUAL.replace("\n", "\r\n"),
    "mixed line ends": USUAL.replace("\n", "\r\n", 3),
    "bom": "\ufeff" + USUAL,
    "no last newline": USUAL.rstrip(),
    "document marks": f"---\n{USUAL}...\n",
    "wide dashes": "repos:\n-   repo: meta\n    hooks:\n    -   id: identity\n",
    "dash alone": "repos:\n  -\n    repo: meta\n    hooks:\n      -\n        id: identity\n",
    "keys after": f"{USUAL}      # - id: mypy\n\n# For the service\nci:\n  autofix_prs: false\n",
    "block scalar last": f"{USUAL}        exclude: |\n          (?x)^gen/\n          # 생성됨\n\n",
    "anchors": f"{USUAL}        files: &code ^src/\n      - id: black-jupyter\n        files: *code\n",
    "flow hooks": "repos:\n  - repo: meta\n    hooks: [{id: identity}]\n",
    "flow item": "repos:\n  - {repo: meta, hooks: [{id: identity}]}\n",
    "no repos yet": "fail_fast: true\nrepos: []  # none yet\n",
    "flow types": f"default_install_hook_types: [pre-commit, 'post-merge']  # ours\n{USUAL}",
    "flow types over lines": f"default_install_hook_types: [\n  pre-commit,\n  pre-push,\n]\n{USUAL}",
    "empty types": f"default_install_hook_types: []\n{USUAL}",
    "block types": f"default_install_hook_types:\n- pre-commit\n- commit-msg  # ours\n\n{USUAL}",
    "default stages": f"default_stages: [pre-commit]\n{USUAL}",
}


@pytest.mark.parametrize("source", [SOURCE, None], ids=["pinned", "local"])
@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_the_gates_go_in_and_come_out_with_nothing_else_changed(text, source, tmp_path):
    added = Config(NAME, text).with_gates(source, ())
    (tmp_path / NAME).write_bytes(added.text.encode())
    loaded = load_config(str(tmp_path / NAME))
    assert set(CLIENT_HOOKS) <= set(loaded["default_install_hook_types"])
    assert [hook["id"] for hook in loaded["repos"][-1]["hooks"]] == list(dict.fromkeys(HOOK_IDS.values()))
    lost = [line for line in difflib.ndiff(text.splitlines(), added.text.splitlines()) if line.startswith("- ")]
    assert all("[" in line or "pre-push" in line for line in lost)
    assert len(gates_entry(NAME, added.text.encode())[0]) == 3
    assert added.with_gates(source, ()).text == added.text
    assert added.without_gates().text == text


def test_hooks_that_name_no_stage_keep_to_the_stages_they_had():
    added = Config(NAME, USUAL).with_gates(SOURCE, ["pre-commit", "pre-push"])
    assert added.data["default_stages"] == ["pre-commit", "pre-push", "manual"]


def test_a_partial_entry_is_completed_at_its_own_revision():
    text = f"repos:\n  - repo: {SOURCE.url}\n    rev: v1\n    hooks:\n      - id: gates\n"
    [repo] = Config(NAME, text).with_gates(None, ()).data["repos"]
    assert (repo["rev"], len(repo["hooks"])) == ("v1", 3)


@pytest.mark.parametrize("text", ["repos: [\n", "- a list\n", "repos: [{repo: meta, hooks: [{id: identity}]}]\n"])
def test_what_cannot_be_edited_safely_is_refused(text):
    with pytest.raises(CannotCheck, match=NAME):
        Config(NAME, text).with_gates(SOURCE, ())


def test_the_local_hooks_mirror_the_manifest():
    load_manifest(str(PROJECT / ".pre-commit-hooks.yaml"))
    manifest = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    [local] = Config(NAME, "").with_gates(None, ()).data["repos"]
    for published, copy in zip(manifest, local["hooks"], strict=True):
        assert published["entry"].endswith(copy.pop("entry"))
        assert all(published[k] == copy[k] for k in copy if k != "language")
