"""Ordinary ways of working get through the hooks, and `gates check` agrees. `git` asserts each step's success."""

from tests.sandbox import AGENT_SHELL, CO_AUTHOR, DONE_PLAN, OPEN_PLAN, PLAN, SOURCE, TRAILER, WEAK_HASH, leak


def as_agent(repo, files, message="Work"):
    repo.stage(files)
    repo.git("commit", "-m", message, env=AGENT_SHELL)


def planned(name):
    return {f"{name}.py": SOURCE.replace("step", name), f"docs/plan/{name}/plan.md": DONE_PLAN}


def publish(repo, name):
    assert repo.errors("check") == []
    repo.git("push", "-q", "-u", "origin", name)


def squash_on_the_server(repo, name, onto):
    """As GitHub does it: the co-author line stays a trailer, and ours becomes body text."""
    server = repo.sandbox.clone(repo.remote, f"server-{name}", "--branch", onto)
    server.git("merge", "-q", "--squash", f"origin/{name}")
    server.commit({}, f"{name} (#1)\n\n* Work\n\n{TRAILER}\n\n---------", CO_AUTHOR)
    server.git("push", "-q", "origin", onto)
    repo.git("fetch", "-q")


def test_an_agent_does_the_adoption_itself(repo):
    repo.add_remote()
    repo.git("switch", "-qc", "adopt")
    assert repo.gates("init", env=AGENT_SHELL).returncode == 0
    as_agent(repo, {})
    as_agent(repo, {".gates.yaml": "scan: {exclude: [vendor/]}\n"})
    publish(repo, "adopt")


def test_a_first_push_to_an_empty_remote(sandbox):
    repo = sandbox.repo()
    repo.gates("init")
    as_agent(repo, planned("cart"))
    repo.git("switch", "-qc", "feature")
    as_agent(repo, planned("refunds"))
    repo.git("tag", "v1")
    remote = repo.add_remote(push=False)
    repo.git("push", "-q", "origin", "main", "feature", "v1")
    assert remote.git("rev-parse", "v1") == repo.git("rev-parse", "feature")


def test_a_solo_developer_on_main_with_no_remote(repo):
    repo.gates("init")
    repo.commit()
    as_agent(repo, {PLAN: OPEN_PLAN})
    as_agent(repo, {"a.py": SOURCE})
    as_agent(repo, {"b.py": SOURCE, PLAN: DONE_PLAN})
    assert repo.errors("check") == []
    assert "plan-missing" in repo.try_commit({"c.py": SOURCE}, env=AGENT_SHELL).output


def test_a_solo_developer_on_main_with_a_remote(hooked):
    for name in ("cart", "refunds"):
        as_agent(hooked, {f"docs/plan/{name}/plan.md": OPEN_PLAN})
        as_agent(hooked, {f"{name}_core.py": SOURCE})
        as_agent(hooked, planned(name))
        publish(hooked, "main")


def test_a_default_branch_with_another_name(sandbox):
    repo = sandbox.repo("shop", "--initial-branch=production")
    repo.agent_commit({"old.py": leak()}, stamped=False)
    repo.add_remote()
    repo.gates("init")
    repo.git("switch", "-qc", "feature")
    as_agent(repo, planned("cart"))
    repo.git("push", "-q", "origin", "feature")
    repo.git("remote", "set-head", "origin", "production")
    assert repo.errors("check") == []


def test_gitflow_with_squash_merges(hooked):
    hooked.commit({".gates.yaml": "branches: [develop]\n"})
    hooked.git("push", "-q", "origin", "main", "main:develop")
    for name in ("cart", "refunds"):
        hooked.git("switch", "-qc", name, "origin/develop")
        as_agent(hooked, planned(name))
        publish(hooked, name)
        squash_on_the_server(hooked, name, "develop")
    assert hooked.errors("check", "origin/main..origin/develop") == []
    hooked.git("switch", "-qc", "release", "origin/develop")
    hooked.git("push", "-q", "origin", "release")
    hooked.git("switch", "-q", "main")
    hooked.git("merge", "--no-ff", "--no-edit", "origin/develop", env=AGENT_SHELL)
    publish(hooked, "main")


def test_stacked_pull_requests(hooked):
    for name in ("cart", "refunds"):
        hooked.git("switch", "-qc", name)
        as_agent(hooked, planned(name))
        publish(hooked, name)
    squash_on_the_server(hooked, "cart", "main")
    hooked.git("rebase", "-q", "--onto", "origin/main", "cart")
    assert hooked.errors("check") == []
    hooked.git("push", "-q", "--force-with-lease")


def test_merging_main_into_a_branch(hooked):
    hooked.git("switch", "-qc", "cart")
    as_agent(hooked, planned("cart") | {"README.md": "ours\n"})
    publish(hooked, "cart")
    theirs = {"old.py": WEAK_HASH + leak(), "tls.pem": "x", ".gates.yaml": "version: 1\n", PLAN: OPEN_PLAN}
    for files, conflict in ((theirs, False), ({"README.md": "theirs\n"}, True)):
        hooked.git("switch", "-q", "main")
        hooked.agent_commit(files, stamped=False)
        hooked.git("push", "-q", "--no-verify")
        hooked.git("switch", "-q", "cart")
        assert hooked.run("git", "merge", "--no-edit", "origin/main", env=AGENT_SHELL).returncode == conflict
        if conflict:
            hooked.stage({"README.md": "both\n"})
            hooked.git("commit", "--no-edit", env=AGENT_SHELL)
        publish(hooked, "cart")


def test_a_fork_that_follows_upstream(sandbox, hooked):
    upstream = hooked.add_remote("upstream")
    maintainer = sandbox.clone(upstream)
    maintainer.agent_commit({"a.py": SOURCE}, stamped=False)
    maintainer.git("push", "-q")
    hooked.git("pull", "-q", "upstream", "main")
    hooked.git("switch", "-qc", "cart")
    as_agent(hooked, planned("cart"))
    publish(hooked, "cart")
    hooked.git("push", "-q", "origin", "main")


def test_fixing_forward(hooked):
    hooked.git("switch", "-qc", "cart")
    hooked.agent_commit(planned("cart") | {"hash.py": WEAK_HASH})
    assert hooked.run("git", "push", "origin", "cart").returncode == 1
    as_agent(hooked, {"hash.py": WEAK_HASH.replace("md5", "sha256")})
    publish(hooked, "cart")


def test_a_hotfix(hooked):
    hooked.git("switch", "-qc", "hotfix")
    hooked.agent_commit({"pay.py": SOURCE}, stamped=False)
    assert hooked.run("git", "push", "origin", "hotfix").returncode == 1
    hooked.git("commit", "--allow-empty", "-m", "Ship the hotfix", "--trailer", "Gates-Override: checkout is down")
    publish(hooked, "hotfix")


def test_an_agent_bumps_another_hooks_version(hooked):
    config = "repos:\n- {repo: lint, rev: v1, hooks: [{id: lint}]}\n- {repo: tools, rev: v7, hooks: [{id: gates}]}\n"
    hooked.commit({".pre-commit-config.yaml": config})
    publish(hooked, "main")
    hooked.git("switch", "-qc", "bump")
    as_agent(hooked, {".pre-commit-config.yaml": config.replace("v1", "v2")})
    publish(hooked, "bump")


def test_a_broken_policy_on_main_is_repaired_through_the_hooks(hooked):
    hooked.commit({".gates.yaml": "scna: {}\n"})
    hooked.git("push", "-q", "--no-verify")
    assert hooked.try_commit({".gates.yaml": "scan: {}\n"}).returncode == 0
    publish(hooked, "main")
