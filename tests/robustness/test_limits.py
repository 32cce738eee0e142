"""Large input, under a cap on memory and on processor time. The caps catch blow-ups; they are no benchmark."""

import json
import resource
import subprocess

import pytest

from gates import limits
from tests.sandbox import GATES, PLAN, SOURCE, WEAK_HASH, leak

ROW = "INSERT INTO orders VALUES (1042, 'left-handed scissors', 12.50, '2026-03-01 10:15:00');\n"


def capped(repo, *arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (300 * limits.MEBIBYTE,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    return subprocess.run(
        [GATES, *arguments], cwd=repo.path, env=repo.sandbox.env, preexec_fn=cap, capture_output=True, text=True
    )


def located(done):
    assert done.returncode == 1, done.stderr
    return [(finding["path"], finding["line"]) for finding in json.loads(done.stdout)["findings"]]


def test_a_70_mb_sql_dump_is_scanned_to_its_end(repo):
    rows = 70_000_000 // len(ROW)
    repo.stage({"dump.sql": ROW * rows + leak()})
    for how in ("--staged", "."):
        assert located(capped(repo, "scan", how, "--format", "json")) == [("dump.sql", rows + 1)]


def test_a_5_mb_line_is_scanned_and_quoted_briefly(repo):
    repo.write({"bundle.js": "var password=f(a,b);" * 250_000 + leak()})
    done = capped(repo, "scan")
    assert done.returncode == 1
    assert "bundle.js:1:5000019" in done.stdout
    assert len(done.stdout) < 1000


def test_20000_findings_are_all_counted_and_text_shows_the_first(feature):
    feature.commit({"a.py": WEAK_HASH * 10_000})
    feature.commit({"a.py": WEAK_HASH * 20_000})
    assert len(set(located(capped(feature, "check", "--format", "json")))) == 20_000
    text = capped(feature, "check").stdout
    assert text.count("error[") == limits.MAX_FINDINGS_SHOWN
    assert "blocked: 20,000 errors" in text


def test_50000_nested_quotes_hide_no_task(feature):
    feature.agent_commit({"pay.py": SOURCE, PLAN: "- [x] Start\n\n" + ">" * 50_000 + " - [ ] Finish\n"})
    done = capped(feature, "check")
    assert done.returncode == 1
    assert "plan-incomplete" in done.stdout


@pytest.mark.parametrize("how", ["--staged", "."])
def test_text_past_the_limit_is_could_not_check_unless_it_is_excluded(repo, how):
    repo.stage({"dump.sql": ROW * (limits.MAX_FILE_BYTES // len(ROW) + 1)})
    done = capped(repo, "scan", how)
    assert done.returncode == 2
    assert "dump.sql was not scanned: text larger than the limit of 100 MiB" in done.stdout + done.stderr
    repo.write({".gates.yaml": "scan: {exclude: [dump.sql]}"})
    repo.git("add", ".gates.yaml")
    repo.git("commit", "-qm", "Exclude the dump", ".gates.yaml")
    assert capped(repo, "scan", how).returncode == 0


def test_a_binary_past_the_limit_is_only_listed(repo):
    repo.write({"film.bin": bytes(range(256)) * (limits.MAX_FILE_BYTES // 256 + 1)})
    done = capped(repo, "scan")
    assert done.returncode == 0
    assert "film.bin" in done.stdout
