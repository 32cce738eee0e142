"""pre-commit, pre-merge-commit and commit-msg, run by git itself."""

import pytest

from tests.sandbox import AGENT_SHELL, CO_AUTHOR, OPEN_PLAN, PLAN, SOURCE, TRAILER, WEAK_HASH, fake_token, leak

NOTES = {"notes.md": "one\n"}
STAMP = f"Assisted-by: claude\n{TRAILER}"


def editor(repo, text):
    """The environment of an editor that types `text` at the top of the draft."""
    script = repo.sandbox.root / "editor"
    (repo.sandbox.root / "typed").write_text(text)
    script.write_text(f'#!/bin/sh\ncat "{repo.sandbox.root}/typed" "$1" > "$1.new" && mv "$1.new" "$1"\n')
    script.chmod(0o755)
    return AGENT_SHELL | {"GIT_EDITOR": str(script)}


def parsed_trailers(repo):
    return repo.git("-c", "core.commentChar=#", "log", "-1", "--format=%(trailers:key=Compliance-Check)").split("\n")


def test_a_persons_commit_is_left_untouched_and_in_silence(hooked):
    done = hooked.try_commit({"pay.py": SOURCE}, "Add payments", "-q", env={"CLAUDECODE": "1"})
    assert (done.returncode, done.output, hooked.message()) == (0, "", "Add payments")


def test_an_agents_shell_is_recorded_once(hooked):
    assert hooked.try_commit(NOTES, "Note", env=AGENT_SHELL).returncode == 0
    assert hooked.try_commit({"notes.md": "two"}, hooked.message(), "--amend", env=AGENT_SHELL).returncode == 0
    assert hooked.message() == f"Note\n\n{STAMP}"


def test_a_block_names_the_variable_that_fired(hooked):
    assert "CLAUDE_CODE_CHILD_SESSION" in hooked.try_commit({".env": "A=1"}, env=AGENT_SHELL).output


@pytest.mark.parametrize("mark", [("-m", CO_AUTHOR), ("--author", "Claude <noreply@anthropic.com>")])
def test_a_mark_in_the_message_or_the_author_is_enough(hooked, mark):
    assert "plan-missing" in hooked.try_commit({"pay.py": SOURCE}, "Add", *mark).output
    assert hooked.try_commit({PLAN: OPEN_PLAN}, "Add", *mark).returncode == 0
    assert parsed_trailers(hooked) == [TRAILER]
    assert "Assisted-by" not in hooked.message()


def test_the_previous_commits_author_does_not_matter(hooked):
    hooked.try_commit(NOTES, "Bot", "--author", "Claude <noreply@anthropic.com>")
    assert hooked.try_commit({"pay.py": SOURCE}, "Mine").returncode == 0
    assert hooked.message() == "Mine"


@pytest.mark.parametrize(
    "message",
    [
        f"Note\n\n{TRAILER}\ncompliance-check: failed\n{TRAILER}",
        f"Note\n\n{TRAILER}\n\nA squash buried it.",
        "Note\n\nAbove\n---\nbelow",
        "#12 note",
        "Note\n\n#12 is related",
        "Note\n\nhttps://shop.example/12",
    ],
)
def test_exactly_one_trailer_where_git_parses_it(hooked, message):
    hooked.git("config", "trailer.separators", "=")
    assert hooked.try_commit(NOTES, message, env=AGENT_SHELL).returncode == 0
    hooked.git("config", "--unset", "trailer.separators")
    assert hooked.message().lower().count("compliance-check") == 1
    assert hooked.message().startswith(message.split("\n")[0])
    assert parsed_trailers(hooked) == [TRAILER]


@pytest.mark.parametrize("comment", ["#", ";", "auto"])
@pytest.mark.parametrize("options", [(), ("-v",), ("--cleanup=scissors",)])
def test_in_an_editor_the_comments_and_the_diff_are_not_the_message(hooked, comment, options):
    hooked.commit({"a.md": f"{leak()}{CO_AUTHOR}\n"})
    hooked.git("config", "core.commentChar", comment)
    hooked.stage({"a.md": "removed\n"})
    hooked.git("commit", *options, env=editor(hooked, "Remove the token\n"))
    assert hooked.message() == f"Remove the token\n\n{STAMP}"


@pytest.mark.parametrize("options", [(), ("-v",), ("-s",), ("-m", "")])
@pytest.mark.parametrize("program", ["true", ":"])
def test_an_empty_message_is_never_rescued(hooked, options, program):
    hooked.stage(NOTES)
    done = hooked.run("git", "commit", *options, env=AGENT_SHELL | {"GIT_EDITOR": program})
    assert (done.returncode, hooked.message()) == (1, "Adopt the gates")


def test_nor_is_an_unedited_template(hooked):
    (hooked.sandbox.home / "template").write_text("Summary here\n\n# and why\n")
    hooked.git("config", "commit.template", "~/template")
    hooked.stage(NOTES)
    assert hooked.run("git", "commit", env=editor(hooked, "")).returncode == 1
    assert hooked.run("git", "commit", env=editor(hooked, "Note: ")).returncode == 0
    assert parsed_trailers(hooked) == [TRAILER]


@pytest.mark.parametrize("template", ["Use {}", "Note\n\n# {}", "Note\n\n# {cut} >8 {cut}\n{}"])
def test_a_secret_anywhere_in_the_message_blocks(hooked, template):
    done = hooked.try_commit(NOTES, template.format(fake_token(), cut="-" * 24))
    assert done.returncode == 1
    assert "in the commit message" in done.output


def test_commit_a_and_commit_path_are_judged_by_what_they_commit(hooked):
    hooked.commit({"a.py": "a = 1\n", "b.py": "b = 1\n"})
    hooked.write({"a.py": leak()})
    assert hooked.run("git", "commit", "-am", "All").returncode == 1
    assert hooked.run("git", "commit", "-m", "One", "a.py").returncode == 1
    hooked.git("add", "a.py")
    hooked.write({"b.py": "b = 2\n"})
    assert hooked.run("git", "commit", "-m", "The other", "b.py").returncode == 0


def test_commit_msg_checks_for_itself(hooked):
    (hooked.path / ".git/hooks/pre-commit").unlink()
    assert hooked.try_commit({"a.py": WEAK_HASH}, "Add", "-m", TRAILER, env=AGENT_SHELL).returncode == 1


def test_a_roll_out_lets_errors_through_without_the_trailer(hooked):
    hooked.commit({".gates.yaml": "enforce: false"})
    done = hooked.try_commit({"a.py": WEAK_HASH}, "Add", "-m", TRAILER, env=AGENT_SHELL)
    assert (done.returncode, hooked.message()) == (0, "Add\n\nAssisted-by: claude")
    assert "CRY-001" in done.output


def test_the_first_commit(sandbox):
    repo = sandbox.repo()
    repo.gates("init")
    assert repo.try_commit({"a.py": leak()}, env=AGENT_SHELL).returncode == 1
    assert repo.try_commit({"a.py": None}, env=AGENT_SHELL).returncode == 0
    assert parsed_trailers(repo) == [TRAILER]


def test_a_commit_in_a_linked_worktree(hooked):
    hooked.git("worktree", "add", "-q", "../linked")
    linked = type(hooked)(hooked.path.parent / "linked", hooked.sandbox)
    assert linked.try_commit({"a.py": leak()}).returncode == 1
    assert linked.try_commit({"a.py": "a = 1\n"}, env=AGENT_SHELL).returncode == 0
    assert parsed_trailers(linked) == [TRAILER]


def test_an_octopus_merge_is_not_blamed_for_what_its_parents_bring(hooked):
    for number in (1, 2):
        hooked.git("switch", "-qc", f"side-{number}", "main")
        hooked.commit({f"a{number}.py": leak(number) + SOURCE, f"k{number}.pem": "x"})
    hooked.git("switch", "-qc", "feature", "main")
    hooked.commit(NOTES)
    hooked.git("merge", "--no-edit", "side-1", "side-2", env=AGENT_SHELL)
    assert parsed_trailers(hooked) == [TRAILER]


def test_with_applies_to_everyone_a_person_needs_a_plan_or_an_override(hooked):
    hooked.commit({".gates.yaml": "applies_to: everyone"})
    assert "plan-missing" in hooked.try_commit({"pay.py": SOURCE}).output
    assert hooked.try_commit({}, "Fix", "--trailer", "Gates-Override: outage").returncode == 0
    assert parsed_trailers(hooked) == [TRAILER]
