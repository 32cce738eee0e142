"""The HTML report, as a browser shows it."""

import base64
import re

import pytest

from gates import __version__
from gates.model import CommitResult, Finding, PlanProgress, Report, Skipped, Task, Waived
from gates.report import render
from tests.report.browser import Browser
from tests.sandbox import PLAN, SOURCE, WEAK_HASH, fake_token, leak

MARKUP = """"'></td></title></style></script><img src=x onerror=alert(1)><script>alert(2)</script>&amp;$title"""
PAGE_ELEMENTS = (
    "html head meta link title style script body header main section nav footer h1 h2 h3 p a b strong span small code"
    " pre div dl dt dd ul li table thead tbody tr th td input select option button svg g rect line text"
)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("browser"))
    yield browser
    browser.close()


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page, which must load nothing else, raise nothing and hold no element but the report's own."""

    def show(html):
        path = tmp_path / "report.html"
        path.write_text(html, encoding="utf-8")
        browser.open(path)
        elements = browser.evaluate("Array.from(new Set(Array.from(document.all, (element) => element.localName)))")
        assert set(elements) <= set(PAGE_ELEMENTS.split())
        assert browser.evaluate("[document.scripts.length, document.styleSheets.length]") == [1, 1]
        assert browser.evaluate("document.querySelector('[onerror]')") is None
        assert [sent["request"]["url"] for sent in browser.seen("Network.requestWillBeSent")] == [path.as_uri()]
        assert browser.seen("Page.javascriptDialogOpening", "Runtime.exceptionThrown", "Log.entryAdded") == []
        return browser

    return show


def text(page, selector="body"):
    return page.evaluate(f"document.querySelector('{selector}').innerText")


def rows(page, section):
    """The text of each row that can be seen in the section's last table."""
    body = f"Array.from(document.querySelectorAll('#{section} tbody')).at(-1)"
    return page.evaluate(f"Array.from({body}.rows).filter((row) => row.checkVisibility()).map((row) => row.innerText)")


def choose(page, section, name, value):
    page.evaluate(f"document.querySelector('#{section} [name={name}]').value = {value!r}")
    page.evaluate(
        f"document.querySelector('#{section} [name={name}]').dispatchEvent(new Event('input', {{bubbles: true}}))"
    )


def commit(number, time=1_770_000_000, agent="claude"):
    return CommitResult(f"{number:040x}", f"Change {number}", time, agent, "author", "held" if agent else "none", False)


def finding(number, severity="error", rule="CRY-001"):
    return Finding(
        "scan",
        rule,
        "crypto",
        severity,
        "Weak hash",
        "use SHA-256",
        f"src/m{number}.py",
        3,
        1,
        f"{number % 5000:040x}",
        "md5(x)",
    )


def test_a_real_range_with_markup_in_names_and_messages(feature, show):
    name = "<img src=x onerror=alert(1)>\"'&.py"
    plan = f"# Refunds\n\n- [x] Add it\n- [ ] Open {MARKUP}\n- [ ] Retry (deferred: next release)\n"
    held = feature.agent_commit({PLAN: plan, "src/a.py": SOURCE}, f"Plan {MARKUP}")
    false = feature.agent_commit({name: leak()}, f"Use {fake_token(1)}")
    missing = feature.agent_commit({"logo.bin": b"\0\1\2" * 99}, stamped=False)
    last = feature.commit({"b.py": WEAK_HASH.replace("digest =", "# gates:allow CRY-001 <b>cache</b> key\ndigest =")})
    done = feature.gates("check", "main..HEAD", "--format", "html")
    assert done.returncode == 1
    assert fake_token()[4:] not in done.stdout and fake_token(1)[4:] not in done.stdout
    page = show(done.stdout)
    assert all(
        fact in text(page, "header") for fact in ("shop", "main..HEAD", "Blocked", __version__, "defaults", last)
    )
    listed = rows(page, "agent-commits")
    assert [row.split()[:2] for row in listed] == [
        ["missing", missing[:12]],
        ["false", false[:12]],
        ["held", held[:12]],
    ]
    assert f"Plan {MARKUP}" in listed[2]
    assert any(f"{name}:1" in row for row in rows(page, "findings"))
    assert "Open" in rows(page, "plans")[0]
    assert all(it in text(page, "#waived-deferred-or-skipped") for it in ("<b>cache</b> key", "Retry", "logo.bin"))
    assert "3 of 4 by agents" in done.stdout


def test_every_field_stays_text(show):
    hostile = Finding(*[MARKUP] * 3, "error", MARKUP, f"`{MARKUP}`", MARKUP, 1, 1, MARKUP, MARKUP, (MARKUP,))
    tasks = tuple(Task(1, state, MARKUP, MARKUP, MARKUP) for state in ("open", "skipped"))
    report = Report(
        MARKUP,
        (hostile, hostile._replace(path="caf\udce9\u202e.py", remedy=MARKUP)),
        (Waived(hostile, "comment", MARKUP),) * 2,
        (Skipped(MARKUP, MARKUP),) * 2,
        (PlanProgress(MARKUP, tasks),),
        (CommitResult(MARKUP, MARKUP, 0, MARKUP, MARKUP, "false", False), commit(1)),
        (MARKUP,),
        (MARKUP,),
        policy_id=MARKUP,
        repository=MARKUP,
    )
    page = show(render(report, "html"))
    assert MARKUP in page.evaluate("document.title")
    assert "caf\\udce9\\u202e.py" in text(page)


def test_filters_combine_and_a_filtered_print_says_so(show):
    findings = (finding(1), finding(2), finding(3, "warning", "LOG-001"))
    page = show(render(Report("main..HEAD", findings, commits=(commit(1),)), "html"))
    choose(page, "findings", "severity", "error")
    assert len(rows(page, "findings")) == 2
    choose(page, "findings", "text", "WEAK m2.py")
    assert ["src/m2.py" in row for row in rows(page, "findings")] == [True]
    page.call("Emulation.setEmulatedMedia", media="print")
    assert re.search("Filtered by .*severity.*: 1 of 3", text(page, "#findings"))
    choose(page, "findings", "rule", "LOG-001")
    assert rows(page, "findings") == []


def test_paper_and_a_browser_without_scripts_get_every_row(show):
    html = render(Report("main..HEAD", tuple(map(finding, range(120))), commits=(commit(1),)), "html")
    page = show(html)
    assert len(rows(page, "findings")) == 25
    page.call("Emulation.setEmulatedMedia", media="print")
    assert len(rows(page, "findings")) == 120
    assert base64.b64decode(page.call("Page.printToPDF")["data"]).startswith(b"%PDF")
    page.call("Emulation.setScriptExecutionDisabled", value=True)
    try:
        assert len(rows(show(html), "findings")) == 120
    finally:
        page.call("Emulation.setScriptExecutionDisabled", value=False)


def test_5000_commits_and_20000_findings_show_few_rows_and_search_them_all(show):
    commits = tuple(commit(number, 1_700_000_000 + number * 9000) for number in range(5000))
    page = show(render(Report("HEAD", tuple(map(finding, range(20_000))), commits=commits), "html"))
    assert len(rows(page, "findings")) == len(rows(page, "agent-commits")) == 25
    page.evaluate("document.querySelector('#findings button').click()")
    assert len(rows(page, "findings")) == 275
    choose(page, "findings", "text", "m19999.py")
    assert len(rows(page, "findings")) == 1


@pytest.mark.parametrize(
    ("times", "period"),
    [
        ([0], "hour"),
        ([0, 86400 * 9], "day"),
        ([0, 86400 * 300], "week"),
        ([10**9, 10**9 + 10**8], "month"),
        ([-5, 10**18], "century"),
    ],
)
def test_the_chart_counts_every_commit_whatever_its_time(times, period):
    commits = [commit(number, time) for number, time in enumerate(times * 2)] + [commit(99, times[0], None)]
    html = render(Report("HEAD", commits=tuple(commits)), "html")
    bars = [tuple(map(int, bar)) for bar in re.findall(r": (\d+) by agents, (\d+) by people", html)]
    assert f"Commits per {period}" in html
    assert bars[0] == (2, 1) and sum(agents for agents, _ in bars) == 2 * len(times)


def test_the_page_says_what_got_the_scan_only(repo):
    repo.agent_commit({"a.py": SOURCE}, stamped=False)
    repo.git("switch", "-qc", "feature")
    repo.commit({"b.txt": "text\n"})
    checked = repo.gates("check", "HEAD~2..HEAD", "--format", "html").stdout
    assert "1 commit (1 by agents) counted as reviewed" in checked and "scan, paths, plan, trailer" in checked
    assert "<dt>Gates run</dt><dd>scan</dd>" in repo.gates("scan", "--range", "HEAD", "--format", "html").stdout


def test_could_not_check_never_reads_as_a_clean_report(repo):
    done = repo.gates("check", "absent..HEAD", "--format", "html")
    assert done.returncode == 2
    assert "Could not check" in done.stdout and "absent is not a commit" in done.stdout
    assert "No findings" not in done.stdout and "defaults" not in done.stdout


@pytest.mark.parametrize("command", [("check", "HEAD..HEAD"), ("check", "--staged"), ("scan",)])
def test_a_run_with_no_commits_has_a_page_too(repo, command):
    done = repo.gates(*command, "--format", "html")
    assert done.returncode == 0 and "<strong>Passed</strong>" in done.stdout and "No findings." in done.stdout
