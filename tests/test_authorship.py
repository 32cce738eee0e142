import json

import pytest

from gates.authorship import Authorship, assisted_by, marks, shell_mark
from tests.sandbox import CO_AUTHOR, PROJECT

PERSON = "Test Person <person@shop.example>"
CASES = [json.loads(line) for line in (PROJECT / "tests/cases/commits.jsonl").read_text().splitlines()]


def agent_of(body, author=PERSON, authorship=None):
    mark = (authorship or Authorship()).mark(author, PERSON, f"Fix totals\n\n{body}\n")
    return mark and mark[0]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_model_labelled_commits(case):
    author, committer = (f"{case[f'{role}_name']} <{case[f'{role}_email']}>" for role in ("author", "committer"))
    mark = Authorship().mark(author, committer, case["message"])
    assert (mark and mark[0]) == case.get("which")


@pytest.mark.parametrize(
    ("body", "agent"),
    [
        ("https://claude.ai/code/session_01abc", "claude"),
        ("[Codex Task](https://chatgpt.com/codex/tasks/task_e_68ab)", "codex"),
        ("Link to Devin run: https://app.devin.ai/sessions/0a1b", "devin"),
        ("Agent-Logs-Url: https://github.com/shop/shop/sessions/1", "copilot"),
        ("Co-authored-by: Copilot <copilot@github.com>", "copilot"),
        ("    Co-authored-by: Claude <noreply@anthropic.com>", "claude"),  # as `merge --squash` indents it
        ("* Co-authored-by: Amp <amp@ampcode.com>", "amp"),
        ("Generated with Claude Code", "claude"),
        (f"Lines that end in CR alone.\r\r{CO_AUTHOR}\r", "claude"),
        ("Made with [Cursor](https://cursor.com)", "cursor"),
        ("Assisted-by: Claude:claude-opus-4 coccinelle sparse", "claude"),
        ("Assisted-by: LLM coccinelle", "generic"),
        ("Assisted-by: Google Gemini 2.5 Pro", "gemini"),
        ("Assisted-by: gpt-5.1", "generic"),
        ("Generated-by: GitHub Copilot", "copilot"),
        ("Committed-By-Agent: cursor", "cursor"),
        ("X-Lovable-Edit-ID: edt-1", "lovable"),
        ("Replit-Commit-Author: Assistant", "replit"),
        ("Replit-Commit-Author: Deployment\nReplit-Commit-Session-Id: 1", None),
        ("Co-authored-by: Copilot <175728472+Copilot@users.noreply.github.com>", None),
        ("Co-authored-by: gemini-code-assist[bot] <176961590+gemini-code-assist[bot]@users.noreply.github.com>", None),
        ("Assisted-by: Claude Surname", None),
        ("Assisted-by: Devin <devin@shop.example>", None),
        ("Generated-by: protoc 3.21", None),
        ("Reported-by: Claude <noreply@anthropic.com>", None),
        ("The samples that were\ngenerated with Claude Code last year are now out of date.", None),
        (f"The footer looks like this:\n```\n{CO_AUTHOR}\n```", None),
        ("Links such as https://claude.ai/code/session_01 are now removed.", None),
    ],
)
def test_marks_in_a_message(body, agent):
    assert agent_of(body) == agent


def test_every_address_marks_an_author_and_a_co_author():
    for agent, addresses in marks.ADDRESSES.items():
        for address in addresses.replace("@gh", "@users.noreply.github.com").split():
            assert agent_of("", f"Name <{address}>") == agent_of(f"Co-Authored-By: Name <{address.upper()}>") == agent


def test_a_policy_adds_marks():
    own = Authorship(["Robot@shop.example"], ["Robot-Run", "Tool: helper"])
    assert agent_of("", "Robot <robot@shop.example>", own) == "custom"
    assert agent_of("robot-run: 12", authorship=own) == agent_of("Tool: Helper 2", authorship=own) == "custom"
    assert agent_of("Tool: hammer", authorship=own) is None


@pytest.mark.parametrize(
    "environment",
    [{variable: needed or "1"} for variable, needed, _ in marks.VARIABLES]
    + [{"AI_AGENT": "github_copilot_vscode_agent"}, {"AI_AGENT": "some\nnew tool"}, {"AGENT": "amp"}],
    ids=str,
)
def test_what_a_shell_shows_is_recorded_so_that_ci_reads_the_same_agent(environment):
    agent, evidence = shell_mark(environment)
    assert next(iter(environment)) in evidence
    assert agent_of(assisted_by(agent)) == agent


@pytest.mark.parametrize(
    "environment",
    [{"CLAUDECODE": "1"}, {"CURSOR_TRACE_ID": "1"}, {"AGENT": "1"}, {"AI_AGENT": ""}, {"AWS_EXECUTION_ENV": "Lambda"}],
    ids=str,
)
def test_variables_that_a_person_has_too_are_no_mark(environment):
    assert shell_mark(environment) is None


def test_who_lists_newest_first_under_the_policys_marks(repo):
    start = repo.commit({".gates.yaml": "agents: {trailers: [Robot-Run]}"})
    ids = [repo.agent_commit(), repo.commit(), repo.commit({}, "Run", "Robot-Run: 1")]
    listed = json.loads(repo.gates("who", f"{start}..HEAD", "--format", "json").stdout)
    assert [(commit["id"], commit["agent"]) for commit in listed["commits"]] == list(
        zip(ids[::-1], ["custom", None, "claude"], strict=True)
    )
    assert "2 of 3 commits by agents" in repo.gates("who", f"{start}..HEAD").stdout
    assert repo.gates("who", "nowhere").returncode == 2
