"""`gates stamp` changes messages only, and only of commits that pass."""

import shlex
import shutil
import subprocess

import pytest

from tests.ci.events import tip
from tests.sandbox import CO_AUTHOR, DONE_PLAN, OPEN_PLAN, PLAN, SOURCE, TRAILER, WEAK_HASH, leak

WHO = b"Test Person <person@shop.example> 1700000000 +0545"
SIGNATURE = b"gpgsig -----BEGIN PGP SIGNATURE-----\n \n c2lnbmF0dXJl\n -----END PGP SIGNATURE-----\n"


def unstamped(repo, files=None):
    return repo.agent_commit(files or {f"{tip(repo)[:8]}.md": "notes\n"}, stamped=False)


def stamp(repo, *arguments, status=0, **options):
    before = repo.git("for-each-ref")
    done = repo.gates("stamp", *arguments, **options)
    assert done.returncode == status, done.output
    assert not status or repo.git("for-each-ref") == before
    return done.output


def raw(repo, revision="HEAD"):
    command = ["git", "cat-file", "commit", revision]
    return subprocess.run(command, cwd=repo.path, env=repo.sandbox.env, capture_output=True, check=True).stdout


def handmade(repo, headers=b"", message=b"Notes", parents=("HEAD",)):
    """An agent's commit, written byte by byte."""
    repo.stage({f"{tip(repo)[:8]}.md": "notes\n"})
    lines = [f"tree {repo.git('write-tree')}", *(f"parent {tip(repo, parent)}" for parent in parents), ""]
    content = "\n".join(lines).encode() + b"author %b\ncommitter %b\n%b\n%b\n\n" % (WHO, WHO, headers, message)
    (repo.sandbox.root / "commit").write_bytes(content + CO_AUTHOR.encode() + b"\n")
    repo.git("update-ref", "HEAD", repo.git("hash-object", "-t", "commit", "-w", repo.sandbox.root / "commit"))


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_only_messages_change_and_it_can_be_undone(sandbox, object_format):
    repo = sandbox.repo("shop", f"--object-format={object_format}")
    repo.commit({"README.md": "# Shop\n"})
    repo.git("switch", "-qc", "feature")
    first = repo.commit({PLAN: DONE_PLAN}, "A person's")
    unstamped(repo, {"app.py": SOURCE})
    repo.git("switch", "-qc", "side", first)
    unstamped(repo)
    repo.git("switch", "-q", "feature")
    repo.git("merge", "-q", "--no-edit", "side")
    old_tip = repo.commit({"late.md": "late\n"}, "A person's again")
    repo.stage({"staged.md": "staged\n"})
    repo.write({"late.md": "edited\n", "untracked.md": "new\n"})

    def state():
        log = repo.git("log", "--graph", "--date=raw", "--format=%T %an %ae %ad %cn %ce %cd %s")
        return log, repo.git("status", "--short"), repo.git("diff", "HEAD"), tip(repo, "side")

    before = state()
    output = stamp(repo)
    assert "stamped 2 commits on feature" in output
    assert "side still has the old commits" in output
    assert state() == before
    assert repo.git("log", "--format=%B").count(TRAILER) == 2
    assert first in repo.git("rev-list", "HEAD")
    assert repo.errors("check") == []
    repo.git("fsck", "--strict")
    assert "nothing to stamp" in stamp(repo)
    repo.run(*shlex.split(output.rpartition("undo: ")[2]))
    assert tip(repo) == old_tip


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "Shift_JIS", None])
def test_every_other_byte_is_kept(feature, encoding):
    headers = f"encoding {encoding}\n".encode() if encoding else b""
    message = (
        "返金の表\n\n本文".encode(encoding) if encoding == "Shift_JIS" else b"Caf\xe9\n\n#12 stays\r\n---\nand this"
    )
    handmade(feature, headers + b"change-id abc\nnote two\n lines\n", message)
    before = raw(feature)
    stamp(feature, env={"GIT_COMMITTER_NAME": "Another", "GIT_COMMITTER_DATE": "2020-01-01T00:00:00"})
    assert raw(feature) == before + TRAILER.encode() + b"\n"
    assert feature.git("log", "-1", "--format=%(trailers:key=Compliance-Check)") == TRAILER


@pytest.mark.parametrize(
    "files, rule",
    [
        ({"app.py": WEAK_HASH}, "CRY-001"),
        ({".env": "MODE=test\n"}, "protected-path"),
        ({"app.py": SOURCE}, "plan-missing"),
        ({"app.py": SOURCE, PLAN: OPEN_PLAN}, "plan-incomplete"),
    ],
)
def test_a_blocking_finding_changes_nothing(feature, files, rule):
    unstamped(feature)
    unstamped(feature, files)
    output = stamp(feature, status=1)
    assert rule in output
    assert "trailer-missing" not in output


def test_fixing_forward_clears_a_weak_hash_but_not_a_secret(feature):
    unstamped(feature, {"app.py": WEAK_HASH})
    unstamped(feature, {"app.py": WEAK_HASH.replace("md5", "sha256")})
    assert "stamped 2 commits" in stamp(feature)
    unstamped(feature, {"notes.md": leak()})
    unstamped(feature, {"notes.md": "gone\n"})
    stamp(feature, status=1)


def test_a_roll_out_stamps_only_what_is_true(repo):
    repo.commit({".gates.yaml": "enforce: false\n"})
    repo.git("switch", "-qc", "feature")
    unstamped(repo, {"app.py": WEAK_HASH})
    unstamped(repo)
    stamp(repo)
    assert [TRAILER in repo.message(revision) for revision in ("HEAD^", "HEAD")] == [False, True]


def test_a_branch_that_may_be_pushed_unfinished(repo):
    repo.commit({".gates.yaml": "plan: {wip_branches: [wip/**]}\n"})
    repo.git("switch", "-qc", "wip/refunds")
    unstamped(repo, {"app.py": SOURCE, PLAN: OPEN_PLAN})
    assert "stamped 1 commit" in stamp(repo)


def test_a_wrong_value_is_replaced(feature):
    feature.commit({"notes.md": "notes\n"}, "Notes", CO_AUTHOR, "Compliance-Check: skipped")
    stamp(feature)
    assert feature.message() == f"Notes\n\n{CO_AUTHOR}\n{TRAILER}"


def test_overridden_and_empty_commits_are_left_alone(feature):
    unstamped(feature, {".env": "MODE=test\n"})
    feature.commit({}, "Hotfix", "Gates-Override: incident")
    feature.agent_commit({}, stamped=False)
    assert "nothing to stamp" in stamp(feature)


def test_a_shared_branchs_commits_are_never_rewritten(repo):
    published = unstamped(repo)
    assert "shared branch main" in stamp(repo, status=2)
    repo.add_remote()
    unstamped(repo)
    assert "shared branch origin/main" in stamp(repo, "HEAD~2..HEAD", status=2)
    assert "stamped 1 commit" in stamp(repo)
    assert tip(repo, "HEAD^") == published


def test_what_was_merged_in_from_a_shared_branch_stays(repo):
    repo.commit({".gates.yaml": "branches: [develop]\n"})
    repo.git("switch", "-qc", "develop")
    shared = unstamped(repo)
    repo.git("switch", "-qc", "feature")
    unstamped(repo)
    stamp(repo, "main..HEAD")
    assert tip(repo, "HEAD^") == shared


def test_before_the_first_push(sandbox):
    repo = sandbox.repo()
    repo.add_remote(push=False)
    unstamped(repo, {"README.md": "# Shop\n"})
    assert "stamped 1 commit on main" in stamp(repo)


def test_a_pushed_branch_is_told_how_to_push_again(feature):
    unstamped(feature)
    feature.add_remote()
    assert "--force-with-lease" in stamp(feature)


def test_a_signature_is_dropped_only_when_asked_and_said(feature):
    unstamped(feature)
    handmade(feature, SIGNATURE, b"Signed\n\n" + TRAILER.encode())
    assert "--drop-signatures" in stamp(feature, status=2)
    assert "dropped the signature of 1 commit" in stamp(feature, "--drop-signatures")
    assert b"SIGNATURE" not in raw(feature)


def test_a_merged_tag_is_kept_while_its_commit_is(feature):
    feature.git("switch", "-qc", "side")
    side = feature.commit({"side.md": "side\n"})
    feature.git("switch", "-q", "feature")
    unstamped(feature)
    tag = f"mergetag object {side}\n type commit\n tag v1\n tagger ".encode() + WHO + b"\n \n Release\n"
    handmade(feature, tag, parents=("HEAD", "side"))
    stamp(feature)
    assert tag in raw(feature)


def test_another_branch_and_a_detached_head(feature):
    old = unstamped(feature)
    feature.git("switch", "-q", "main")
    stamp(feature, f"main..{old}", status=2)
    stamp(feature, "main..feature")
    assert TRAILER in feature.message("feature")
    feature.git("switch", "-q", "--detach", old)
    stamp(feature)
    assert tip(feature) == tip(feature, "feature")


def test_not_in_the_middle_of_a_rebase(feature):
    unstamped(feature)
    feature.run("git", "rebase", "--exec", "false", "main")
    assert "rebase is under way" in stamp(feature, status=2)


def spy_on_git(repo, script):
    """An environment whose git runs `script`, then the real one."""
    wrapper = repo.sandbox.root / "spy" / "git"
    wrapper.parent.mkdir(exist_ok=True)
    wrapper.write_text(f'#!/bin/sh\nreal={shlex.quote(shutil.which("git"))}\n{script}\nexec "$real" "$@"\n')
    wrapper.chmod(0o755)
    return {"PATH": f"{wrapper.parent}:{repo.sandbox.env['PATH']}"}


def test_a_commit_made_meanwhile_is_not_lost(feature):
    unstamped(feature)
    racing = spy_on_git(feature, '[ "$1" != update-ref ] || "$real" commit -q --allow-empty -m Meanwhile')
    assert feature.gates("stamp", env=racing).returncode == 2
    assert feature.message() == "Meanwhile"


def test_the_number_of_git_processes_does_not_grow(feature):
    counts = []
    for commits in (2, 12):
        for _ in range(commits):
            unstamped(feature)
        log = feature.sandbox.root / f"calls-{commits}"
        stamp(feature, env=spy_on_git(feature, f"echo >>{shlex.quote(str(log))}"))
        counts.append(len(log.read_text()))
    assert counts[0] == counts[1]


def test_it_is_in_the_audit_trail(feature):
    old = unstamped(feature)
    stamp(feature)
    trail = feature.gates("audit", "--format", "detailed").stdout
    assert old in trail
    assert tip(feature) in trail
