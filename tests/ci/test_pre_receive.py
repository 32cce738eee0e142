"""`gates hook pre-receive` on a bare repository, through real pushes."""

import shlex

import pytest

from tests.ci.events import tip
from tests.sandbox import AGENT_SHELL, DONE_PLAN, GATES, OPEN_PLAN, PLAN, SOURCE, WEAK_HASH, fake_token, leak


def guard(server):
    assert server.gates("init").returncode == 0
    return server


@pytest.fixture
def server(repo):
    return guard(repo.add_remote())


def accepted(repo, *refs, **options):
    done = repo.run("git", "push", "origin", *refs, **options)
    assert done.returncode == 0, done.output


def refused(repo, server, *refs):
    before = server.git("for-each-ref")
    done = repo.run("git", "push", "--no-verify", "origin", *refs)
    assert (done.returncode, "pre-receive hook declined" in done.stderr) == (1, True), done.output
    assert server.git("for-each-ref") == before
    return done.stderr


def test_a_secret_never_reaches_the_server(server, feature):
    commit = feature.commit({"app.py": leak()})
    feature.commit({"app.py": "pass\n"})
    said = refused(feature, server, "feature")
    assert "app.py:1" in said
    assert fake_token() not in said
    assert server.run("git", "cat-file", "-e", commit).returncode != 0
    assert "blocked" in server.gates("audit", "--format", "detailed").stdout


def test_a_branch_is_refused_until_its_plan_is_done(server, feature):
    feature.agent_commit({PLAN: OPEN_PLAN, "app.py": SOURCE})
    assert "plan-incomplete" in refused(feature, server, "feature")
    feature.agent_commit({PLAN: DONE_PLAN})
    accepted(feature, "feature")
    feature.agent_commit({"more.py": SOURCE})
    accepted(feature, "feature")


def test_a_direct_push_to_the_default_branch_gets_every_gate(server, repo):
    repo.agent_commit({"app.py": SOURCE}, stamped=False)
    said = refused(repo, server, "main")
    assert "plan-missing" in said
    assert "trailer-missing" in said


def test_a_branch_that_is_already_there_gets_every_gate_on_the_default_one(repo):
    repo.git("switch", "-qc", "feature")
    repo.agent_commit({"notes.md": "notes\n"}, stamped=False)
    server = guard(repo.add_remote())
    assert "trailer-missing" in refused(repo, server, "feature:main")


def test_the_policy_is_the_servers(server, feature):
    feature.commit({".gates.yaml": "enforce: false\nbranches: [feature]\n", "app.py": WEAK_HASH})
    assert "CRY-001" in refused(feature, server, "feature")
    assert "CRY-001" in refused(feature, server, "feature:main")


def test_one_bad_ref_refuses_them_all(server, feature):
    feature.git("branch", "clean", feature.commit({"notes.md": "notes\n"}))
    feature.commit({"app.py": WEAK_HASH})
    feature.git("tag", "-am", "Release", "v1")
    assert "CRY-001" in refused(feature, server, "clean", "v1")
    assert "CRY-001" in refused(feature, server, "HEAD:refs/hidden/x")


def test_a_ref_that_only_reports_does_not_block_a_clean_one(server, repo):
    repo.commit({".gates.yaml": "branches: [develop]\n"})
    accepted(repo, "main")
    repo.git("switch", "-qc", "develop")
    repo.commit({".gates.yaml": "enforce: false\n"})
    accepted(repo, "develop")
    repo.commit({"app.py": WEAK_HASH})
    repo.git("switch", "-q", "main")
    repo.commit({"notes.md": "notes\n"})
    accepted(repo, "main", "develop")


def test_force_pushes_deletions_and_old_findings(repo):
    repo.commit({"old.py": WEAK_HASH})
    server = guard(repo.add_remote())
    repo.git("switch", "-qc", "feature")
    repo.commit({"notes.md": "notes\n"})
    accepted(repo, "feature")
    repo.git("reset", "-q", "--hard", "main")
    repo.commit({"app.py": leak()})
    refused(repo, server, "+feature")
    accepted(repo, ":feature")


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_the_first_push_to_an_empty_server(sandbox, object_format):
    repo = sandbox.repo("shop", f"--object-format={object_format}")
    server = guard(sandbox.repo("server.git", "--bare", f"--object-format={object_format}"))
    repo.git("remote", "add", "origin", server.path)
    repo.commit({"app.py": WEAK_HASH})
    assert "CRY-001" in refused(repo, server, "main")
    repo.commit({"app.py": SOURCE})
    accepted(repo, "main")
    assert tip(server, "main") == tip(repo)


def test_a_job_large_enough_for_workers_still_sees_the_quarantined_objects(server, feature):
    filler = {f"data/{n}.txt": f"row {n} of many\n" * 3000 for n in range(800)}
    feature.commit(filler | {"z.py": leak()})
    assert "z.py:1" in refused(feature, server, "feature")


def test_the_pushers_shell_does_not_make_a_commit_an_agents(server, feature):
    feature.commit({"app.py": SOURCE})
    accepted(feature, "feature", env=AGENT_SHELL)


def test_a_server_with_a_work_tree(repo, sandbox):
    clone = sandbox.clone(repo)
    repo.write({".git/hooks/pre-receive": f"#!/bin/sh\nexec {shlex.quote(GATES)} hook pre-receive\n"})
    (repo.path / ".git/hooks/pre-receive").chmod(0o755)
    clone.commit({"app.py": WEAK_HASH})
    assert "CRY-001" in refused(clone, repo, "main:feature")


def test_input_that_is_not_gits_is_could_not_check(server):
    assert server.gates("hook", "pre-receive", input="main\n").returncode == 2
    assert server.gates("hook", "pre-receive", input=f"{'0' * 40} {'ab' * 20} refs/heads/x\n").returncode == 2
