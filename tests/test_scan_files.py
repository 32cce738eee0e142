import pytest

from tests.sandbox import WEAK_HASH, Repo, leak


def paths(repo, *arguments, **options):
    return [finding["path"] for finding in repo.report("scan", *arguments, **options)["findings"]]


@pytest.fixture
def project(repo):
    repo.commit({"src/a.py": leak(), "src/deep/b.py": WEAK_HASH, "gone.py": "", ".gitignore": "build/\n"})
    repo.write({"new.py": leak(1), "build/c.py": leak(2), "gone.py": None})
    return repo


def test_the_default_is_all_that_git_does_not_ignore(project):
    assert paths(project) == ["new.py", "src/a.py", "src/deep/b.py"]
    assert project.report("scan")["skipped"] == [{"path": "build/", "reason": "ignored by git"}]


def test_files_folders_and_globs_are_reported_from_the_root(project):
    assert paths(project, cwd="src") == paths(project, "src/**/*.py") == ["src/a.py", "src/deep/b.py"]
    assert paths(project, "../new.py", "deep/", "deep/b.py", cwd="src") == ["new.py", "src/deep/b.py"]
    assert paths(project, project.path / "new.py") == ["new.py"]


def test_what_is_named_is_scanned_even_if_it_is_ignored(project):
    assert paths(project, "build") == paths(project, "build/c.py") == ["build/c.py"]


def test_outside_a_repository(sandbox):
    folder = Repo(sandbox.root / "plain", sandbox)
    folder.write({"a/b.py": leak(), "c.py": WEAK_HASH, ".gates.yaml": "scan: {exclude: [c.py]}"})
    assert paths(folder) == paths(folder, "a") == ["a/b.py"]
    assert folder.gates("scan", "--staged").returncode == 2


@pytest.mark.parametrize("target", ["missing.py", "*.nothing", "empty"])
def test_nothing_to_scan_is_not_a_pass(repo, target):
    (repo.path / "empty").mkdir()
    done = repo.gates("scan", target)
    assert done.returncode == 2
    assert target in done.stderr


def test_rules_and_severity_narrow_the_report(repo):
    repo.write({"a.py": WEAK_HASH + 'password = "' + "q7Lm" + '2xVb9!kd"\n' + leak(), "a.js": "console.log(total);\n"})
    assert repo.errors("scan", "--rules", "crypto") == ["CRY-001", "CRY-002"]
    assert paths(repo, "--rules", "logging") == ["a.js"]
    assert paths(repo, "a.js", "--severity", "error") == []
    assert "choose from" in repo.gates("scan", "--rules", "cryto").stderr


def test_a_folder_that_a_link_has_replaced_is_not_followed(sandbox, repo):
    repo.commit({"src/a.py": "a = 1\n"})
    (repo.path / "src").rename(sandbox.root / "outside")
    (sandbox.root / "outside/a.py").write_text(leak())
    (repo.path / "src").symlink_to(sandbox.root / "outside")
    assert paths(repo) == []


def test_a_teams_rule_does_not_find_its_own_definition(repo):
    repo.write({".gates.yaml": "scan: {rules: [{id: TEAM-1, pattern: legacy_client}]}", "a.py": "legacy_client()"})
    assert paths(repo) == ["a.py"]
