"""The github, markdown and sarif formats, and what the repository's text can do to a CI log."""

import json
import re
from html.parser import HTMLParser
from urllib.parse import unquote

import pyromark
import pytest

from gates.limits import MAX_SUMMARY_BYTES
from gates.model import CommitResult, Finding, PlanProgress, Report, Skipped, Task, Waived
from gates.report import FORMATS, markdown, render
from tests.ci.events import pull_request
from tests.sandbox import CO_AUTHOR, OPEN_PLAN, PLAN, SOURCE, WEAK_HASH, fake_token, leak

COMMANDS = "::stop-commands::x ##[error]y \x1b[0Ksection_start:1:z\r"
MARKUP = [
    "<img src=x> <!-- &amp; </code></td></table>",
    "[a](https://evil.example) ![b](c) <https://evil.example> www.evil.example a@evil.example",
    "a | b \\| c \\\\| d",
    "**a** _b_ ~~c~~ $d$ \\",
    "a\n# b\r\n- c",
]
FINDING = Finding("scan", "CRY-001", "crypto", "error", "a weak hash", "use SHA-256", "app.py", 3, 10, "ab" * 20)


class Page(HTMLParser):
    """The Markdown as a browser would get it."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        extensions = (
            pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_MATH
        )
        self.feed(pyromark.html(source, options=extensions))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def obeyed(output):
    """The lines that GitHub's runner would take for commands."""
    return [line for line in re.split(r"[\r\n]", output) if line.lstrip().startswith("::") or "##[" in line]


def report_quoting(text, count=1):
    finding = FINDING._replace(message=text, remedy=text, path=text, excerpt=text, details=(text,))
    return Report(
        text,
        findings=(finding,) * count,
        waived=(Waived(finding, "comment", text),) * count,
        skipped=(Skipped(text, text),) * count,
        plans=(PlanProgress(text, (Task(1, "skipped", text, path=text),)),) * count,
        commits=(CommitResult("ab" * 20, text, 0, text, text, "held", False),) * count,
        notes=(text,) * count,
    )


@pytest.fixture
def mixed(feature):
    plan = OPEN_PLAN + "- [ ] Load test (deferred: no staging yet)\n"
    feature.commit({"cache.py": WEAK_HASH.replace("hexdigest()", "hexdigest()  # gates:allow CRY-001 cache key")})
    feature.agent_commit({PLAN: plan, "a,b:c%.py": SOURCE + leak()}, "Add refunds")
    feature.agent_commit({"ui.js": "console.log(total);\n", "logo.bin": b"\0\1\2" * 99}, "Show them", stamped=False)
    return pull_request(feature)


def test_every_format_gives_the_same_status_and_no_secret(mixed):
    for name in FORMATS:
        done = mixed.gates("ci", "--format", name)
        assert (done.returncode, fake_token() in done.output) == (1, False), name
        assert mixed.gates("ci", "nowhere..HEAD", "--format", name).returncode == 2
        assert mixed.gates("ci", "HEAD..HEAD", "--format", name).returncode == 0
    assert fake_token() not in mixed.file("GITHUB_STEP_SUMMARY")


def test_annotations_outputs_and_summary(mixed):
    annotations = obeyed(mixed.gates("ci").stdout)
    assert [line.split()[0] for line in annotations] == ["::error"] * 4 + ["::warning"]
    assert annotations[0].startswith("::error file=a%2Cb%3Ac%25.py,line=13,col=19,title=SEC-")
    assert "%0Afix: " in annotations[0]
    counts = {"errors": "4", "warnings": "1", "waived": "1", "skipped": "1", "commits": "3", "agent-commits": "2"}
    assert mixed.outputs() == {"verdict": "blocked"} | counts
    text = Page(mixed.file("GITHUB_STEP_SUMMARY")).text
    assert text.startswith("❌ Blocked: 4 errors, 1 warning in 3 commits (2 by agents)")
    assert "1 finding waived, 1 task deferred or skipped, 1 file not scanned" in text
    for shown in ("Retry on time-out", "no staging yet", "cache key", "logo.bin", "1 of 3 tasks done", "gates stamp"):
        assert shown in text
    assert re.search(r"Show them\W+claude\W+missing.*Add refunds\W+claude\W+false", text, re.DOTALL)


def test_annotations_stay_within_githubs_limits():
    long = FINDING._replace(details=("x" * 9000,))
    output = render(Report("x", findings=(long,) * 25 + (FINDING._replace(severity="warning"),) * 2), "github")
    assert [line.split()[0] for line in obeyed(output)] == ["::error"] * 10 + ["::warning"] * 2
    assert "15 annotations left out" in output
    assert all(len(unquote(line.split("::")[2])) <= 4096 and "fix: " in line for line in obeyed(output))


@pytest.mark.parametrize("text", MARKUP)
def test_the_repositorys_text_is_never_markup(text):
    for site in (None, "https://github.example/shop/app"):
        source = markdown.render(report_quoting(text), site)
        page = Page(source)
        assert page.tags == Page(markdown.render(report_quoting("plain"), site)).tags
        assert not re.search(r"://evil|www\.evil|a@evil", page.text)
        assert text.split("\n")[0] in page.text.replace("\u200b", "")


def test_a_subject_mentions_nobody():
    assert not re.search(
        r"@shop|#12\b(?!;)|:tada:", Page(markdown.render(report_quoting("@shop #12 :tada:"))).text.split("Commits")[1]
    )


def test_the_summary_fits_whatever_the_report_holds():
    source = markdown.render(report_quoting("<" * 5000, count=3000))
    assert len(source.encode()) < MAX_SUMMARY_BYTES
    assert source.count("more; `--format json` lists them all") == 7


def test_no_command_or_format_lets_the_repository_command_the_runner(feature):
    plan = f"# {COMMANDS}\n\n- [ ] {COMMANDS}\n- [ ] {COMMANDS} (deferred: {COMMANDS})\n"
    waived = WEAK_HASH.replace("hexdigest()", f"hexdigest()  # gates:allow CRY-001 {COMMANDS}")
    feature.commit({"waived.py": waived, f"{COMMANDS}.bin": b"\0\1\2" * 99})
    files = {PLAN: plan, "app.py": SOURCE, f" {COMMANDS}\n::warning::.py": f"{WEAK_HASH[:-1]}  # {COMMANDS}\n"}
    feature.commit(files, COMMANDS, f"{CO_AUTHOR} {COMMANDS}", f"Assisted-by: Claude {COMMANDS}")
    run = pull_request(feature)
    commands = [("ci", "--format", name) for name in FORMATS]
    commands += [("scan",), ("check", f"{COMMANDS}..HEAD"), ("stamp",), ("scan", COMMANDS)]
    commands += [(*words, "--format", name) for words in (["who"], ["plan", "status"]) for name in ("text", "json")]
    commands += [("audit",), *(("audit", "--format", name) for name in ("detailed", "csv"))]
    for command in commands:
        output = run.gates(*command).output
        assert "usage:" not in output
        ours = r"::(error|warning|notice) (file|title)=" if "github" in command else "$^"
        assert [line for line in obeyed(output) if not re.match(ours, line) or "##[" in line] == [], command
        assert "\x1b" not in output, command
    assert any(COMMANDS in (finding["path"] or "") for finding in run.report()["findings"])


def test_sarif(mixed):
    assert mixed.gates("ci", "--sarif", "../out.sarif").returncode == 1
    log = json.loads(mixed.gates("ci", "--format", "sarif").stdout)
    assert json.loads((mixed.clone.path.parent / "out.sarif").read_text()) == log
    [run] = log["runs"]
    assert (log["version"], run["invocations"][0]["executionSuccessful"]) == ("2.1.0", True)
    assert [bool(result["suppressions"]) for result in run["results"]] == [False] * 5 + [True]
    for result in run["results"]:
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        assert (rule["id"], "fix: " in rule["help"]["text"]) == (result["ruleId"], True)
        assert result["locations"][0]["physicalLocation"]["region"]["startLine"] >= 1
    assert run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"] == {"uri": "a%2Cb%3Ac%25.py"}


def test_sarif_says_when_there_is_no_verdict():
    [invocation] = json.loads(render(Report("x", errors=("too shallow",)), "sarif"))["runs"][0]["invocations"]
    assert (invocation["executionSuccessful"], invocation["exitCode"]) == (False, 2)
    assert invocation["toolExecutionNotifications"] == [{"level": "error", "message": {"text": "too shallow"}}]
