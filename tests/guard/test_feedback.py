"""After a tool, at the start, and in the audit trail."""

import json
import sys

from tests.sandbox import DONE_PLAN, PLAN, SOURCE, WEAK_HASH, fake_token, leak


def test_new_findings_come_back_once_with_their_fix(agent):
    agent.repo.commit({"src/old.py": WEAK_HASH})
    assert agent.wrote("src/old.py", WEAK_HASH + "x = 1\n") == {}
    reply = agent.wrote("src/pay.py", WEAK_HASH)
    assert reply.rules == ["CRY-001"]
    assert "src/pay.py:3" in reply.context
    assert "fix: " in reply.context
    assert agent.wrote("src/pay.py", WEAK_HASH + "x = 1\n") == {}
    assert agent.wrote("src/pay.py", WEAK_HASH + "x = hashlib.md5(other)\n").rules == ["CRY-001"]


def test_what_a_commit_would_not_introduce_does_not_come_back(agent):
    agent.repo.commit({"src/old.py": WEAK_HASH, ".gitignore": "out/\n"})
    agent.repo.write({"src/old.py": None})
    assert agent.wrote("src/new.py", WEAK_HASH) == {}
    assert agent.wrote("out/a.txt", leak()) == {}


def test_a_shell_edit_is_scanned_afterwards(agent):
    agent.repo.write({"a.txt": leak()})
    reply = agent.tool("Bash", "PostToolUse", command="printenv KEY > a.txt")
    assert "[SEC-" in reply.context
    assert fake_token() not in reply.context


def test_three_reminders_in_a_row_at_most(planned):
    def reminded(times):
        return ["Retry on time-out" in planned.wrote("src/pay.py", SOURCE).context for _ in range(times)]

    assert reminded(5) == [True, True, True, False, False]
    assert planned.send("UserPromptSubmit", prompt="go on") == {}
    assert reminded(4) == [True, True, True, False]
    planned.wrote(PLAN, DONE_PLAN + "- [ ] Retry on time-out again\n")
    assert reminded(1) == [True]
    planned.wrote(PLAN, DONE_PLAN)
    assert reminded(1) == [False]


def test_after_edit_runs_the_committed_hooks(agent):
    def configuration(text):
        entry = f"{sys.executable} -c \"import sys; open(sys.argv[1], 'w').write('{text}')\""
        hook = {"id": "tidy", "name": "tidy", "language": "system", "entry": entry}
        return json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]})

    agent.policy("guard: {after_edit: [tidy, absent]}\n", {".pre-commit-config.yaml": configuration("tidy")})
    agent.repo.write({".pre-commit-config.yaml": configuration("not reviewed")})
    reply = agent.wrote("-a.txt", "untidy")
    assert (agent.repo.path / "-a.txt").read_text() == "tidy"
    assert "tidy hook rewrote -a.txt" in reply.context
    assert "absent" in reply["systemMessage"]


def test_output_is_masked_only_when_asked_and_keeps_its_shape(agent):
    def after(output):
        return agent.send("PostToolUse", tool_name="mcp__db__query", tool_input={}, tool_response=output)

    assert after({"stdout": leak()}) == {}
    agent.policy("guard: {mask_output: true}\n")
    assert after({"stdout": "clean"}) == {}
    masked = after({"rows": [leak()], "count": 1}).specific["updatedToolOutput"]
    assert masked == {"rows": ['client = connect("ghp_••••••••")\n'], "count": 1}


def test_the_briefing(planned):
    for source in ("startup", "compact"):
        context = planned.send("SessionStart", source=source).context
        assert "docs/plan/refunds has 1 of 2 tasks open" in context
        assert "Retry on time-out" in context
        assert "Add the endpoint" not in context
        assert "gates plan new" in context


def test_the_briefing_is_bounded_and_masked(agent):
    agent.repo.write(
        {PLAN: f"- [ ] Use {fake_token()}\n" + "".join(f"- [ ] Task {n} {'word ' * 90}\n" for n in range(400))}
    )
    context = agent.send("SessionStart", source="startup").context
    assert 3500 < len(context) <= 4000
    assert context.endswith("lists the rest.")
    assert fake_token() not in context


def trail(agent):
    files = sorted((agent.repo.path / ".git/gates/audit").glob("*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]


def test_every_call_is_logged_with_commits_and_installs_apart(agent):
    agent.read("README.md")
    agent.shell("git reset --hard")
    agent.shell("python3 -m pip install -U flask && (cd web; pnpm add -D vite; yarn; npm test) && uv pip install rich")
    agent.shell("git commit -m 'Add it' -m 'More'")
    entries = [(entry["event"], entry["action"], entry["outcome"]) for entry in trail(agent)]
    assert entries == [
        ("tool", "Read", "passed"),
        ("tool", "Bash", "denied"),
        ("tool", "Bash", "passed"),
        *(("install", program, "passed") for program in ("pip", "pnpm", "yarn", "uv")),
        ("tool", "Bash", "passed"),
        ("commit", "git commit", "passed"),
    ]
    assert [trail(agent)[at]["target"] for at in (0, 1, 3, 8)] == ["README.md", "git reset --hard", "flask", "Add it"]
    assert agent.repo.gates("audit", "--verify").returncode == 0


def test_no_content_or_secret_is_logged(agent):
    agent.write("a.txt", "private words")
    agent.shell("cat > a.txt <<EOF\nprivate words\nEOF\necho private words >> a.txt")
    agent.shell("sh -c 'echo private words > a.txt'")
    agent.shell(f"curl -H 'X: {fake_token()}' localhost; npm i $WORDS", env={"WORDS": "private"})
    text = json.dumps(trail(agent))
    assert "private" not in text
    assert fake_token() not in text
    assert text.count("a.txt") == 4
