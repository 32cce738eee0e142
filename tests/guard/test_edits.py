"""Before a file tool, a patch or a shell command writes."""

import pytest

from tests.guard.agent import Agent
from tests.sandbox import OPEN_PLAN, PLAN, SOURCE, fake_token, leak


def patch(agent, body):
    return agent.tool("apply_patch", command=f"*** Begin Patch\n{body}*** End Patch")


def added(text):
    return "".join(f"+{line}\n" for line in text.splitlines())


def test_source_needs_a_plan_and_an_uncommitted_one_counts(agent):
    denied = agent.write("src/pay.py", SOURCE)
    assert denied.rules == ["plan-missing"]
    assert "gates plan new feature" in denied.denial
    assert agent.write(PLAN, OPEN_PLAN) == {}
    agent.repo.write({PLAN: OPEN_PLAN})
    assert agent.write("src/pay.py", SOURCE) == {}
    agent.repo.write({PLAN: None})
    assert agent.write("src/pay.py", SOURCE).rules == ["plan-missing"]


def test_a_plan_with_no_tasks_is_none(agent):
    agent.repo.write({PLAN: "# Refunds\n"})
    assert agent.write("src/pay.py", SOURCE).rules == ["plan-empty"]


def test_a_plan_does_not_follow_to_another_branch(planned):
    planned.repo.commit()
    assert planned.write("src/pay.py", SOURCE) == {}
    planned.repo.git("switch", "-qc", "other", "main")
    assert planned.write("src/pay.py", SOURCE).rules == ["plan-missing"]


def test_a_plan_stops_serving_once_the_base_branch_has_it(planned):
    planned.repo.add_remote()
    planned.repo.commit()
    assert planned.write("src/pay.py", SOURCE) == {}
    planned.repo.git("push", "-q", "origin", "HEAD:main")
    assert planned.write("src/pay.py", SOURCE).rules == ["plan-missing"]


def test_small_changes_add_up(agent):
    agent.policy("version: 1\n", {"src/pay.py": SOURCE, "src/cart.py": SOURCE})
    assert agent.edit("src/pay.py", "return 1", "return 11") == {}
    agent.repo.write({"src/pay.py": SOURCE.replace("return 1", "return 11")})
    assert agent.edit("src/pay.py", "return 2", "return 22") == {}
    assert agent.edit("src/pay.py", "return 2", "return 2" + "\n    pass" * 5).rules == ["plan-missing"]
    assert agent.edit("src/cart.py", "return 2", "return 22").rules == ["plan-missing"]


@pytest.mark.parametrize("path", ["tests/test_pay.py", "docs/guide.md", "config.yaml", "build/out.py"])
def test_what_needs_no_plan(agent, path):
    agent.policy("version: 1\n", {".gitignore": "build/\n"})
    assert agent.write(path, SOURCE) == {}


def test_a_nested_repository_needs_no_plan_here(agent, sandbox):
    sandbox.repo("shop/lib")
    assert agent.write("lib/pay.py", SOURCE) == {}


def test_every_way_of_writing_needs_the_plan(agent):
    assert agent.shell(f"cat > src/pay.py <<'EOF'\n{SOURCE}EOF").rules == ["plan-missing"]
    assert patch(agent, f"*** Add File: src/pay.py\n{added(SOURCE)}").rules == ["plan-missing"]
    assert patch(agent, f"*** Add File: {PLAN}\n{added(OPEN_PLAN)}*** Add File: src/pay.py\n{added(SOURCE)}") == {}
    agent.repo.write({"src/pay.py": SOURCE})
    assert agent.shell("sed -i s/1/2/ src/pay.py").rules == ["plan-missing"]


def test_a_secret_is_denied_however_it_is_written_and_never_shown(planned):
    planned.repo.write({"notes.txt": "one\ntwo\n"})
    diff = f"--- a/notes.txt\n+++ b/notes.txt\n@@ -1 +1,2 @@\n one\n+{leak()}"
    for reply in (
        planned.write("src/pay.py", leak()),
        planned.edit("notes.txt", "two", leak()),
        planned.edit("notes.txt", "not quite there", leak()),
        planned.tool("MultiEdit", file_path="notes.txt", edits=[{"old_string": "one", "new_string": leak()}]),
        planned.tool("NotebookEdit", notebook_path="notes.txt", new_source=leak()),
        patch(planned, f"*** Update File: notes.txt\n@@\n one\n+{leak()}"),
        planned.shell(f"echo '{leak()}' | tee -a notes.txt"),
        planned.shell(f"git apply <<'EOF'\n{diff}EOF"),
        planned.shell(f"apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: a.txt\n+{leak()}*** End Patch\nEOF"),
    ):
        assert "[SEC-" in reply.denial
        assert fake_token() not in str(reply)


def test_a_secret_put_together_by_an_edit(planned):
    planned.repo.write({"notes.txt": f'connect("{fake_token()[:20]}REST")\n'})
    assert planned.edit("notes.txt", "REST", fake_token()[20:]).denial


def test_only_what_the_write_introduces(planned):
    planned.repo.write({"src/old.py": leak() + "x = 1\r\ny = 2\r\n"})
    assert planned.edit("src/old.py", "x = 1\ny = 2", "x = 3\ny = 4") == {}
    assert planned.write("src/old.py", "import os\n" + leak()) == {}
    assert patch(planned, "*** Update File: src/old.py\n*** Move to: src/new.py\n@@\n-x = 1\n+x = 2\n") == {}
    assert planned.shell("mv src/old.py src/new.py") == {}
    assert planned.write("src/old.py", leak(1)).denial


def test_an_agent_cannot_waive_but_the_policy_can(planned):
    reply = planned.write("a.py", leak())
    [rule] = reply.rules
    assert planned.write("a.py", f"# gates:allow {rule} fine\n{leak()}").rules == [rule]
    planned.policy(f"scan:\n  allow: [{{rule: {rule}, paths: [a.py], reason: revoked}}]\n")
    assert planned.write("a.py", leak()) == {}


def test_masking_changes_only_the_new_value(planned):
    planned.policy("guard: {sensitive_writes: mask}\n")
    planned.repo.write({"a.py": leak(1)})
    reply = planned.edit("a.py", leak(1), leak(1) + leak(2))
    assert "permissionDecision" not in reply.specific
    assert "masked" in reply.context
    updated = reply.specific["updatedInput"]
    assert updated["old_string"] == leak(1)
    assert updated["new_string"] == leak(1) + 'client = connect("ghp_••••••••")\n'
    renamed = leak(1).replace("client", "other")
    assert planned.write("a.py", renamed + leak(2)).specific["updatedInput"]["content"].startswith(renamed)
    assert planned.shell(f"echo '{leak(3)}' > b.txt").denial


def test_masking_does_not_excuse_a_missing_plan(agent):
    agent.policy("guard: {sensitive_writes: mask}\n")
    reply = agent.write("src/pay.py", SOURCE + leak())
    assert reply.rules == ["plan-missing"]
    assert "updatedInput" not in reply.specific


def test_read_first_once_in_a_conversation(planned):
    planned.policy("guard:\n  read_first: [{paths: [src/domain/], doc: docs/domain.md}]\n")
    assert planned.write("src/web/a.py", "a = 1\n") == {}
    assert "docs/domain.md" in planned.write("src/domain/a.py", "a = 1\n").denial
    assert planned.write("src/domain/a.py", "a = 1\n") == {}
    assert planned.write("src/domain/b.py", "a = 1\n") == {}
    assert Agent(planned.repo, "s2").shell("sed -i s/a/b/ src/domain/a.py").rules == ["read-first"]


def test_read_first_does_not_lock_out_where_nothing_can_be_remembered(planned):
    planned.policy("guard:\n  read_first: [{paths: [src/], doc: docs/domain.md}]\n")
    planned.repo.write({".git/gates/guard": "a file in the folder's place"})
    assert not planned.write("src/a.py", "a = 1\n").denial


def test_a_roll_out_reports_the_gates_and_keeps_the_rest(agent):
    agent.policy("enforce: false\n")
    for path, rule in (("src/pay.py", "plan-missing"), (".env", "protected-path")):
        reply = agent.write(path, SOURCE)
        assert not reply.denial
        assert reply.rules == [rule]
    assert agent.shell("git reset --hard").denial


@pytest.mark.parametrize(
    "edit", ["sed -i 's/Notes/{}/'", "sed -i -e 's/a/b/; 2s|c|{}|g'", "sed -i '$a {}'", "perl -pi -e 's/Notes/{}/'"]
)
def test_an_in_place_edit_may_take_a_secret_out_but_not_put_one_in(agent, edit):
    agent.repo.commit({"notes.md": "Notes\n" + leak(1)})
    assert "notes.md" in agent.shell(edit.format(fake_token()) + " notes.md").denial
    assert agent.shell(f"sed -i 's/{fake_token(1)}/TOKEN/' notes.md") == {}


def test_source_copied_in_from_outside_needs_a_plan(agent):
    (agent.repo.sandbox.home / "draft.py").write_text(SOURCE)
    assert agent.shell("cp ~/draft.py refunds.py").rules == ["plan-missing"]
