import re

from tests.sandbox import CO_AUTHOR, OPEN_PLAN, PLAN, SOURCE, fake_token, leak


def test_a_blocked_range_reads_like_a_compiler(feature):
    commit = feature.commit({"src/pay.py": SOURCE + leak(), PLAN: OPEN_PLAN}, "Add refunds", CO_AUTHOR)[:7]
    text = re.sub(r"(fix: ).+", r"\1…", feature.gates("check").stdout)
    first, plan, trailer, verdict = text.split("\n\n")
    assert re.fullmatch(
        rf"error\[SEC-\S+\] .+\n  src/pay.py:13:19 in {commit} \(claude\)\n"
        r'  13 \| client = connect\("ghp_•+"\)\n  fix: …',
        first,
    )
    assert plan.startswith("error[plan-incomplete] ")
    assert "[ ] Retry on time-out" in plan
    assert trailer.split("\n")[1] == f"  in {commit} (claude) Add refunds"
    assert verdict == "blocked: 3 errors in 1 commit (1 by an agent)\n"


def test_a_clean_range_is_one_line(feature):
    feature.commit({"notes.md": "one"})
    assert feature.gates("check").output == "passed: no findings in 1 commit\n"


def test_users_text_cannot_drive_the_terminal(feature):
    escape = "\x1b[2J\x9b\u202e\r"
    feature.commit({f"a{escape}.py": f"{leak().rstrip()}  # {escape}\n"}, f"Add {escape} it", CO_AUTHOR)
    output = feature.gates("check").output
    assert "\\x1b[2J" in output
    assert all(line.isprintable() for line in output.split("\n"))


def test_a_secret_in_a_plan_or_an_override_is_masked_too(feature):
    feature.agent_commit({"pay.py": SOURCE, PLAN: f"## {fake_token()}\n- [ ] Rotate {fake_token()}\n"})
    feature.commit({}, "Ship", f"Gates-Override: using {fake_token()}")
    for format_name in ("text", "json"):
        assert fake_token()[8:] not in feature.gates("check", "--format", format_name).output
