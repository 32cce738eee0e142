"""The installed `gates mcp`, driven over stdio by the SDK's own client."""

import csv
import json
import os
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from gates.limits import MAX_ANSWER_CHARACTERS
from tests.audit.trail import entries
from tests.sandbox import GATES, OPEN_PLAN, PLAN, WEAK_HASH, fake_token, leak


def session(repo, talk, cwd=".", arguments=(), **options):
    async def run():
        server = StdioServerParameters(
            command=GATES, args=["mcp", *arguments], env=repo.sandbox.env, cwd=repo.path / cwd
        )
        with anyio.fail_after(120):
            async with Client(server, client_info=Implementation(name="claude-code", version="1"), **options) as client:
                return await talk(client)

    return anyio.run(run)


def call(repo, *calls, **options):
    async def talk(client):
        return [await client.call_tool(name, arguments) for name, arguments in calls]

    return session(repo, talk, **options)


def text(result):
    [content] = result.content
    return content.text


def data(result):
    assert not result.is_error, text(result)
    assert json.loads(text(result)) == result.structured_content
    return result.structured_content


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_sdk_client_lists_and_calls_all_three_tools(repo, mode):
    repo.write({"src/pay.py": leak(), PLAN: OPEN_PLAN})

    async def talk(client):
        return (
            (await client.list_tools()).tools,
            await client.call_tool("compliance_check", {"target": "src"}),
            await client.call_tool("plan_status", {}),
            await client.call_tool("audit_report", {"format": "detailed", "since": "1h"}),
            await client.call_tool("audit_report", {}),
        )

    tools, check, plans, detailed, summary = session(repo, talk, cwd="docs", mode=mode)
    assert {tool.name: list(tool.input_schema["properties"]) for tool in tools} == {
        "compliance_check": ["target", "ruleSet", "severity"],
        "audit_report": ["format", "since"],
        "plan_status": ["target"],
    }
    assert all("Call it" in tool.description and "Returns" in tool.description for tool in tools)
    [finding] = data(check)["findings"]
    assert (data(check)["verdict"], finding["path"], finding["line"]) == ("blocked", "src/pay.py", 1)
    assert finding["remedy"]
    assert fake_token()[4:] not in check.model_dump_json() + detailed.model_dump_json()
    [plan] = data(plans)["plans"]
    assert (plan["open"], plan["done"], [task["text"] for task in plan["tasks"]]) == (1, 1, ["Retry on time-out"])
    assert text(detailed).split()[2:7] == ["claude", "verdict", "blocked", "compliance_check", "src"]
    assert text(summary).startswith("1 entry")


def test_targets_rule_sets_and_severities(repo):
    policy = "scan:\n  rules:\n    - {id: TEAM-1, category: style, severity: warning, pattern: 'goto [a-z]'}\n"
    files = {"src/a.py": WEAK_HASH, "src/[id]/b.js": leak(), "lib/c.py": leak(1), "lib/d.c": "goto end;\n"}
    repo.write({**files, ".gates.yaml": policy, "clean.py": "x = 1\n"})
    (repo.path / "alias.py").symlink_to("lib/c.py")
    expected = [
        ({"target": "src/a.py"}, ["src/a.py"]),
        ({"target": "src/[id]"}, ["src/[id]/b.js"]),
        ({"target": str(repo.path / "lib/c.py")}, ["lib/c.py"]),
        ({"target": "src/../lib/c.py"}, ["lib/c.py"]),
        ({"target": "alias.py"}, ["lib/c.py"]),
        ({"target": "**/*.py"}, ["lib/c.py", "src/a.py"]),
        ({"target": "*.{js,c}"}, ["lib/d.c", "src/[id]/b.js"]),
        ({"target": f"{repo.path}/src/*.py"}, ["src/a.py"]),
        ({"ruleSet": "crypto, style"}, ["lib/d.c", "src/a.py"]),
        ({"target": "lib", "severity": "error"}, ["lib/c.py"]),
        ({"target": "clean.py"}, []),
    ]
    results = call(repo, *(("compliance_check", arguments) for arguments, _ in expected))
    assert [sorted(f["path"] for f in data(result)["findings"]) for result in results] == [p for _, p in expected]
    assert data(results[-1])["verdict"] == "passed"


def test_nothing_outside_the_repository_is_read(repo):
    outside = repo.path.parent / "outside"
    outside.mkdir()
    (outside / "private.py").write_text(leak())
    (outside / "plan.md").write_text("- [ ] Private task\n")
    repo.commit({"moved/private.py": "x = 1\n", "src/ok.py": "x = 1\n", "docs/plan/a/plan.md": "- [ ] Ours\n"})
    for folder in ("moved", "docs/plan/a"):  # tracked folders that become links
        (repo.path / folder).rename(repo.path.parent / os.path.basename(folder))
        (repo.path / folder).symlink_to(outside)
    (repo.path / "src/door").symlink_to(outside)
    (repo.path / "src/loop").symlink_to(repo.path)
    (repo.path / "src/file.py").symlink_to(outside / "private.py")
    refused = [
        *("..", "../outside", "../outside/private.py", "../outside/absent.py", "src/../../outside", "../*/*.py"),
        *(str(outside), f"{outside}/*.py", "*/../../outside/*.py", "src/door", "src/door/*.py", "src/door/.."),
        *("src/file.py", "moved", "moved/private.py", "**/private.py", ".git", ".git/config"),
    ]
    allowed = [".", "src", "src/*", "src/**/*.py"]
    plans = ["../outside/plan.md", str(outside / "plan.md"), "src/door/plan.md", "docs/plan/a", "docs", ""]
    results = call(
        repo,
        *(("compliance_check", {"target": target}) for target in refused + allowed),
        *(("plan_status", {"target": target}) for target in plans),
    )
    for target, result in zip(refused + allowed + plans, results, strict=True):
        if target in allowed:
            assert data(result)["findings"] == [], target
        elif target in ("docs", ""):
            assert data(result)["plans"] == [], target
        else:
            assert result.is_error and "outside the repository" in text(result), (target, text(result))
        assert "Private task" not in text(result)
    assert [entry["outcome"] for entry in entries(repo)] == ["error"] * len(refused) + ["passed"] * len(allowed)


def test_bad_arguments_are_errors_that_name_the_cause_and_the_server_goes_on(repo):
    expected = [
        ("compliance_check", {"target": "absent.py"}, "matches no file"),
        ("compliance_check", {"target": fake_token()}, "ghp_••••••••"),
        ("compliance_check", {"target": "a\0b"}, "NUL"),
        ("compliance_check", {"target": "{a,b}" * 30}, "too many alternatives"),
        ("compliance_check", {"ruleSet": "sekret"}, "choose from"),
        ("compliance_check", {"severity": "fatal"}, "severity"),
        ("audit_report", {"since": "a while"}, "not a time"),
        ("audit_report", {"format": "pdf"}, "format"),
        ("plan_status", {"target": "absent.md"}, "no file or folder"),
    ]
    *failures, last = call(repo, *((name, arguments) for name, arguments, _ in expected), ("plan_status", {}))
    for result, (_, _, cause) in zip(failures, expected, strict=True):
        assert result.is_error and cause in text(result), text(result)
    assert data(last)["plans"] == []


def test_results_are_bounded_and_say_what_they_left_out(repo):
    # So many files that the scan forks its workers from the server's thread.
    repo.write({f"src/m{n}.py": f"{WEAK_HASH}# {n}\n" for n in range(1300)})
    repo.write({f"docs/plan/p{n}/plan.md": f"- [ ] {'Long task ' * 100}\n" * 20 for n in range(200)})
    fill = "import gates.audit as a\nfor n in range(900): a.record('.git', None, 'tool', 'Bash', 'ls ' * 99, 'passed')"
    assert repo.run(sys.executable, "-c", fill).output == ""
    formats = [("audit_report", {"format": name}) for name in ("detailed", "csv")]
    check, plans, detailed, table = call(repo, ("compliance_check", {"target": "src"}), ("plan_status", {}), *formats)
    assert all(1000 < len(text(result)) <= MAX_ANSWER_CHARACTERS for result in (check, plans, detailed, table))
    assert data(check)["summary"]["errors"] == 1300 and "of 1,300" in data(check)["notes"][0]
    assert "of 200 plans" in data(plans)["notes"][0] and data(plans)["plans"][0]["open"] == 20
    *lines, note = text(table).split("\n")
    assert "of 901 entries" in note and "of 901 entries" in text(detailed)
    assert list(csv.DictReader(lines))[-1]["action"] == "compliance_check"


def test_a_comment_waiver_comes_with_the_warning_that_it_will_not_hold_for_an_agent(repo):
    repo.write({"a.py": WEAK_HASH.replace("digest =", "# gates:allow CRY-001 a cache key\ndigest =")})
    [result] = call(repo, ("compliance_check", {}), cwd="..", arguments=[repo.path.name])
    assert [waived["reason"] for waived in data(result)["waived"]] == ["a cache key"]
    assert "waives nothing" in data(result)["notes"][0]


def test_outside_a_repository_each_call_says_so(repo):
    [result] = call(repo, ("compliance_check", {}), cwd="../home")
    assert result.is_error and "not in a git repository" in text(result)


def test_a_missing_extra_names_an_install_from_a_path_or_git_url(repo):
    without_sdk = "import sys; sys.modules['mcp'] = None; from gates.cli import main; sys.exit(main())"
    done = repo.run(sys.executable, "-c", without_sdk, "mcp")
    assert (done.returncode, done.stdout) == (2, "")
    assert "needs the extra `mcp`" in done.stderr
    assert "'git-gates[mcp] @ git+" in done.stderr or "/git-gates[mcp]" in done.stderr
