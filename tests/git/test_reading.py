"""Whatever the repository's shape or the user's settings, the gates see what is really committed."""

import os

import pytest

from gates.git import history
from tests.sandbox import WEAK_HASH, leak


def found(repo, *arguments, **options):
    return [(finding["path"], finding["commit"]) for finding in repo.report(*arguments, **options)["findings"]]


@pytest.mark.parametrize(
    "name", ["결제.py", 'a b\t"c".py', "new\nline.py", "-rf.py", ":(top)*.py", os.fsdecode(b"\xff.py")]
)
def test_any_file_name(feature, name):
    feature.stage({name: leak()})
    assert found(feature, "scan", "--staged") == found(feature, "scan") == [(name, None)]
    commit = feature.commit()
    assert found(feature, "check") == [(name, commit)]
    assert feature.gates("check").stdout.count("\n") == 6


def test_the_index_is_scanned_and_not_the_disk(repo):
    repo.stage({"a.py": leak()})
    repo.write({"a.py": "clean = 1\n", "b.py": leak(1)})
    repo.git("add", "--intent-to-add", "b.py")
    assert found(repo, "scan", "--staged") == [("a.py", None)]


def test_attributes_and_settings_hide_nothing(feature):
    settings = (
        "diff.noprefix=true diff.renames=copies diff.relative=true color.ui=always core.abbrev=4 diff.external=true"
    )
    settings += " core.bigFileThreshold=1 diff.default.binary=true log.showSignature=true log.showRoot=false"
    settings += " format.pretty=oneline i18n.logOutputEncoding=UTF-16 diff.ignoreSubmodules=all core.quotepath=true"
    feature.stage({".gitattributes": "*.py -diff\n", "a.py": leak(), "sub/keep.md": ""})
    for setting in settings.split():
        feature.git("config", *setting.split("="))
    assert found(feature, "scan", "--staged", cwd="sub") == [("a.py", None)]
    commit = feature.commit()
    assert found(feature, "check", cwd="sub", env={"GIT_DIFF_OPTS": "-u9"}) == [("a.py", commit)]


def test_replace_refs_and_grafts_hide_nothing(feature):
    start = feature.git("rev-parse", "HEAD")
    bad = feature.commit({"a.py": leak()})
    tip = feature.commit({"a.py": None})
    feature.git("config", "core.useReplaceRefs", "true")
    feature.git("replace", "--graft", tip, start)
    feature.write({".git/info/grafts": f"{tip} {start}\n"})
    assert found(feature, "check") == [("a.py", bad)]


def test_a_sha256_repository_from_its_first_commit(sandbox):
    repo = sandbox.repo("shop", "--object-format=sha256")
    repo.stage({"a.py": leak(), "b.py": WEAK_HASH, ".gates.yaml": "scan: {exclude: [b.py]}"})
    assert found(repo, "check", "--staged") == [("a.py", None)]
    root = repo.commit()
    assert found(repo, "scan", "--range", "HEAD") == found(repo, "check") == [("a.py", root)]


def test_a_linked_worktree(repo):
    repo.git("worktree", "add", "-q", "../linked")
    (repo.path.parent / "linked/a.py").write_text(leak())
    repo.git("add", "a.py", cwd="../linked")
    assert found(repo, "check", "--staged", cwd="../linked") == [("a.py", None)]
    assert found(repo, "check", "--staged") == []


def test_a_message_in_another_encoding(feature):
    (feature.path / "message").write_bytes(f"결제 {leak()}".encode("euc-kr"))
    feature.git("-c", "i18n.commitEncoding=EUC-KR", "commit", "--allow-empty", "-qF", "message")
    report = feature.report("check")
    assert report["verdict"] == "blocked"
    assert report["commits"][0]["subject"].startswith("결제")


def test_an_empty_message(feature):
    feature.stage({"a.py": leak()})
    feature.git("commit", "-q", "--allow-empty-message", "-m", "")
    assert feature.report("check")["verdict"] == "blocked"


def test_a_shallow_clone_that_reaches_the_merge_base_is_enough(sandbox, feature):
    for number in range(3):
        feature.commit({"notes.md": str(number)})
    clone = sandbox.clone(feature, "clone", "--depth=2", "--no-single-branch")
    for arguments in (("check", "origin/main..HEAD"), ("scan", "--range", "HEAD")):
        done = clone.gates(*arguments)
        assert done.returncode == 2
        assert "git fetch --unshallow" in done.stderr
    assert clone.errors("check", "HEAD~1..HEAD") == []


@pytest.mark.parametrize("command", [("check",), ("scan", "--range")])
def test_a_missing_base_is_could_not_check(repo, command):
    done = repo.gates(*command, "origin/main..HEAD")
    assert done.returncode == 2
    assert "origin/main" in done.stderr
    assert "git fetch" in done.stderr


@pytest.mark.parametrize("lost", ["HEAD:sub/a.py", "HEAD:sub", "HEAD^{tree}", "HEAD~1", "main:.gates.yaml"])
def test_a_missing_object_is_could_not_check(repo, lost):
    repo.commit({".gates.yaml": "version: 1"})
    repo.git("switch", "-qc", "feature")
    repo.commit({"notes.md": "one"})
    repo.commit({"sub/a.py": "a = 1\n"})
    name = repo.git("rev-parse", lost)
    (repo.path / ".git/objects" / name[:2] / name[2:]).unlink()
    done = repo.gates("check")
    assert done.returncode == 2
    assert "git fetch" in done.stderr


def test_a_partial_clone_is_not_filled_in_over_the_network(sandbox, feature):
    feature.commit({"a.py": "a = 1\n"})
    feature.commit({"a.py": "a = 2\n"})
    feature.git("config", "uploadpack.allowFilter", "true")
    clone = sandbox.clone(feature, "clone", "--filter=blob:none")
    done = clone.gates("check", "origin/main..HEAD")
    assert done.returncode == 2
    clone.git(*done.stderr.split("`")[1].split()[1:])
    assert clone.errors("check", "origin/main..HEAD") == []


def test_an_empty_range_says_that_nothing_was_checked(repo):
    done = repo.gates("check", "HEAD..HEAD")
    assert done.returncode == 0
    assert "0 were checked" in done.stdout


def test_outside_a_repository_or_without_git_is_could_not_check(repo):
    assert "not in a git repository" in repo.gates("check", cwd="../home").stderr
    done = repo.gates("check", env={"PATH": "/nowhere"})
    assert done.returncode == 2
    assert "install git" in done.stderr


def test_a_repository_that_git_refuses_is_not_scanned_as_a_plain_folder(repo):
    assert repo.gates("scan", env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}).returncode == 2


def test_links_submodules_pointers_and_binaries_are_listed_and_are_no_errors(sandbox, feature):
    (sandbox.root / "outside.py").write_text(leak())
    (feature.path / "link.py").symlink_to(sandbox.root / "outside.py")
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'ab' * 32}\nsize 9\n"
    feature.stage({"video.mp4": pointer, "logo.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9})
    (feature.path / "library").mkdir()
    feature.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},library")
    feature.git("commit", "-qm", "Add")
    for command in ("check", "scan"):
        report = feature.report(command)
        assert report["verdict"] == "passed"
        assert {entry["path"] for entry in report["skipped"]} == {"link.py", "video.mp4", "logo.png", "library"}


def test_commits_are_read_alike_however_the_output_is_cut_up():
    output = b"".join(b"id%d\0p q\0007\0A <a>\0C <c>\n\xed\x95\x9c\n\nBody\0\n" % n for n in range(3))
    whole = list(history.parse_commits([output]))
    assert [(commit.id, commit.message) for commit in whole] == [(f"id{n}", "한\n\nBody") for n in range(3)]
    for size in range(1, 50):
        assert list(history.parse_commits(output[at : at + size] for at in range(0, len(output), size))) == whole
