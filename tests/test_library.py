import os
import subprocess
import sys

import git
import pytest

import gates
from tests.sandbox import WEAK_HASH, leak

pytestmark = pytest.mark.usefixtures("in_process")


def test_check_takes_a_path_or_a_gitpython_repo(feature):
    commit = feature.commit({"a.py": WEAK_HASH})
    with git.Repo(feature.path) as opened:
        for repo in (feature.path, str(feature.path), opened):
            report = gates.check(repo, "main..HEAD")
            assert (report.verdict, report.exit_status) == ("blocked", 1)
            assert [(finding.rule, finding.commit) for finding in report.findings] == [("CRY-001", commit)]


def test_scan_takes_paths_what_is_staged_or_revisions(feature):
    feature.commit({"a.py": WEAK_HASH})
    feature.stage({"b.py": leak()})
    assert [finding.path for finding in gates.scan(feature.path).findings] == ["a.py", "b.py"]
    assert [finding.path for finding in gates.scan(feature.path, "b.py").findings] == ["b.py"]
    assert [finding.path for finding in gates.scan(feature.path, staged=True).findings] == ["b.py"]
    assert [finding.path for finding in gates.scan(feature.path, revisions="HEAD").findings] == ["a.py"]
    assert gates.scan(feature.path, rules="logging").verdict == "passed"


def test_could_not_check_is_raised(repo):
    with pytest.raises(gates.CannotCheck, match="nowhere"):
        gates.check(repo.path, "nowhere..HEAD")


def test_a_named_repository_wins_over_a_hooks_environment(sandbox, feature, monkeypatch):
    feature.commit({"a.py": WEAK_HASH})
    monkeypatch.setenv("GIT_DIR", str(sandbox.repo("other").path / ".git"))
    assert gates.check(feature.path).verdict == "blocked"


def test_parse_plan():
    assert [task.state for task in gates.parse_plan("- [x] one\n- [ ] two\n").tasks] == ["done", "open"]


def test_scan_takes_files_without_a_repository(repo, monkeypatch):
    repo.write({"a.py": WEAK_HASH, "b.py": WEAK_HASH})
    monkeypatch.chdir(repo.path)
    for files in ("a.py", ["a.py"], repo.path / "a.py"):
        assert [finding.path for finding in gates.scan(files).findings] == ["a.py"]


@pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="one core runs no workers")
def test_a_large_scan_forks_only_where_no_other_thread_could_hold_a_lock(repo):
    repo.write({f"m{number}.py": leak(number) for number in range(400)})
    program = """
import gates, os
from concurrent.futures import ThreadPoolExecutor
forks = []
os.register_at_fork(before=lambda: forks.append(1))
with ThreadPoolExecutor(4) as pool:
    print({len(report.findings) for report in pool.map(gates.scan, ["."] * 8)}, bool(forks))
print(len(gates.scan(".").findings), bool(forks))
"""
    options = {"cwd": repo.path, "env": repo.sandbox.env, "capture_output": True, "timeout": 120}
    assert subprocess.run([sys.executable, "-c", program], **options).stdout == b"{400} False\n400 True\n"
