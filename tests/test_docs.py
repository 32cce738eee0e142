"""The manual's links lead somewhere, and its examples work."""

import re
import shlex
import sys

import pytest
import yaml

from gates.cli.parsers import whole_parser
from gates.policy import load_policy
from gates.policy.schema import POLICY
from tests.sandbox import AGENT_SHELL, PROJECT, SOURCE, WEAK_HASH

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


def blocks(language, *pages):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [block for page in pages or PAGES for block in pattern.findall((PROJECT / page).read_text())]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_every_page_is_in_the_readme():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


def test_policy_examples_load():
    policies = [block for block in blocks("yaml") if POLICY.keys.keys() & yaml.safe_load(block)]
    assert len(policies) >= 4
    for text in policies:
        assert load_policy({".gates.yaml": text.encode()}.get).id != "defaults"


def test_the_example_rules_find_what_they_say(repo):
    [rule_file] = blocks("json", "docs/policy.md")
    policy = blocks("yaml", "docs/policy.md")[1] + "  rule_files: [rules.config.json]\n"
    files = {"src/domain/order.py": "from shop.infrastructure import db\n", "notes.md": "EMP-" + "204817"}
    repo.write({".gates.yaml": policy, "rules.config.json": rule_file} | files)
    assert repo.errors("scan") == ["ARCH-001", "TEAM-001"]


def test_every_command_line_parses():
    shell = "".join(blocks("sh") + blocks("console"))
    prose = "".join(page.read_text() for page in PAGES)
    lines = re.findall(r"^(?:\$ )?gates ([^|<>\n]*)", shell, re.MULTILINE)
    # In prose, capitals and brackets stand for what the reader fills in, and a bare name for the command itself.
    lines += [line for line in re.findall(r"`gates ([a-z]+ -[a-z0-9 .=-]+)`", prose) if not line.endswith("--agent")]
    assert len(lines) > 15
    for line in lines:
        whole_parser().parse_args(shlex.split(line, comments=True))


def test_the_readmes_blocked_commit_is_real(hooked):
    hooked.git("switch", "-qc", "refunds")
    source = SOURCE + 'api_key = "' + "q7Lm2xVb" + '9RkdT4wZ"\n'
    done = hooked.try_commit({"src/refunds.py": source}, "Add refunds", env=AGENT_SHELL)
    assert done.output == blocks("console", "README.md")[0].partition("\n")[2]


def test_the_set_up_commands(repo):
    repo.add_remote()
    done = repo.run("sh", "-ec", blocks("sh", "docs/setup.md")[0])
    assert done.returncode == 0, done.output


def test_the_waiver_and_the_override(hooked):
    hooked.git("switch", "-qc", "hotfix")
    hooked.agent_commit({"pay.py": SOURCE}, stamped=False)
    hooked.commit({"cache.py": blocks("python", "docs/gates.md")[0]})
    assert hooked.run("sh", "-ec", blocks("sh", "docs/gates.md")[0]).returncode == 0
    report = hooked.report("check")
    assert (report["findings"], {entry["by"] for entry in report["waived"]}) == ([], {"comment", "override"})


def test_the_library_example(feature):
    feature.commit({"a.py": WEAK_HASH})
    done = feature.run(sys.executable, "-c", blocks("python", "docs/commands.md")[0])
    assert done.stdout.startswith("CRY-001 a.py 3 ")
    assert done.stdout.endswith("\nblocked\npassed\n1\n")
