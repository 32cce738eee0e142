"""One self-contained page to file as evidence. It is whole without its script, and can request nothing."""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from hashlib import sha256
from importlib.resources import files
from string import Template

from gates import __version__
from gates.model import CommitResult, Finding, Report
from gates.report.page.chart import chart, moment
from gates.report.page.markup import Markup, Row, joined, number, prose, table, tag
from gates.report.wording import WAIVED_BY, location, verdict_line
from gates.text import plural, printable

_VERDICTS = {"passed": ("Passed", "good"), "blocked": ("Blocked", "bad"), "error": ("Could not check", "warn")}
_SEVERITY_TONES = {"error": "bad", "warning": "warn", "info": "plain"}
_TRAILERS = {
    "held": ("good", "the commit claims compliance, and this check confirmed it"),
    "false": ("bad", "the commit claims compliance, but one of its findings blocks it"),
    "missing": ("bad", "the commit needs the trailer and has none"),
    "unproven": ("warn", "the commit claims compliance, but this check only scanned it"),
    "none": ("plain", "the commit has no trailer, and this check asked for none"),
}

Commits = Mapping[str | None, CommitResult]


def render(report: Report) -> str:
    commits: Commits = {commit.id: commit for commit in report.commits if commit.id}
    # What a person decided comes before the two long lists, where it would be found only on the last page.
    sections = {
        "Commits over time": [tag("div", chart(list(commits.values())), class_="scrolls")] if commits else [],
        "Findings by rule": [_rules(report)] if report.findings else [],
        "Plans": list(_plans(report)),
        "Waived, deferred or skipped": list(_exceptions(report, commits)),
        "Findings": [_findings(report, commits)],
        "Agent commits": list(_agent_commits(report, commits)) if commits else [],
    }
    # A check that stopped before it began must not say that it found nothing.
    shown = {name: parts for name, parts in sections.items() if parts and (report.commits or not report.errors)}
    title = f"{_VERDICTS[report.verdict][0]}: {report.repository} {report.label}"
    style, script = _asset("style.css") + _running_footer(title), _asset("filter.js")
    return Template(_asset("page.html")).substitute(
        style=style,
        style_hash=_source_hash(style),
        script=script,
        script_hash=_source_hash(script),
        title=joined([title, " · compliance report"]),
        heading=joined([report.repository, " ", tag("span", report.label)] if report.repository else [report.label]),
        verdict=_verdict(report),
        facts=joined(joined([tag("dt", name), tag("dd", value)]) for name, value in _facts(report, commits)),
        figures=joined(_figures(report, commits)) if shown else "",
        contents=joined(tag("a", name, href=f"#{_anchor(name)}") for name in shown),
        sections=joined(tag("section", tag("h2", name), *parts, id=_anchor(name)) for name, parts in shown.items()),
    )


def _verdict(report: Report) -> Markup:
    word, tone = _VERDICTS[report.verdict]
    summary = "This is not a pass." if report.errors else verdict_line(report).partition(": ")[2]
    remarks = [line.strip() for error in report.errors for line in error.split("\n")]
    remarks += [f"Note: {note}" for note in report.notes]
    if reviewed := [commit for commit in report.commits if commit.reviewed and "trailer" in report.gates]:
        by_agents = sum(bool(commit.agent) for commit in reviewed)
        remarks.append(
            f"Note: {plural(len(reviewed), 'commit')} ({by_agents:,} by agents) counted as reviewed, "
            "being on a shared branch or in its merge queue, and got the scan only"
        )
    paragraphs = (tag("p", prose(remark)) for remark in remarks)
    return tag("div", tag("p", tag("strong", word), " ", prose(summary)), *paragraphs, class_=f"verdict {tone}")


def _facts(report: Report, commits: Commits) -> Iterator[tuple[str, str]]:
    yield "Checked", tag("code", report.label)
    yield "Generated", f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC by git-gates {__version__}"
    if commits:  # a branch's name moves on, so these say what it meant
        ids, times = list(commits), [commit.time for commit in commits.values()]
        yield "First commit", tag("code", str(ids[0]))
        yield "Committed", " to ".join(dict.fromkeys((_date(min(times)), _date(max(times)))))
        yield "Last commit", tag("code", str(ids[-1]))
    if report.commits or not report.errors:
        yield "Policy", joined([tag("code", report.policy_id), "" if report.enforced else ", not enforced"])
    if report.gates:
        yield "Gates run", ", ".join(report.gates)


def _figures(report: Report, commits: Commits) -> Iterator[Markup]:
    severities = Counter(finding.severity for finding in report.findings)
    trailers = Counter(commit.trailer for commit in commits.values())
    due = trailers["held"] + trailers["false"] + trailers["missing"]
    deferred = sum(plan.tally("skipped") for plan in report.plans)
    figures: list[tuple[str, str, str | None]] = [(f"{report.files:,}", "Files", None)]
    if commits:
        figures.append((f"{len(commits):,}", "Commits", None))
        figures.append((f"{sum(bool(commit.agent) for commit in commits.values()):,}", "By agents", None))
    if due:
        figures.append(
            (f"{trailers['held']:,} of {due:,}", "Trailers held", "bad" if trailers["held"] < due else "good")
        )
    figures.append((f"{severities['error']:,}", "Errors", "bad" if severities["error"] else None))
    figures.append((f"{severities['warning']:,}", "Warnings", "warn" if severities["warning"] else None))
    figures.append((f"{len(report.waived) + deferred + len(report.skipped):,}", "Waived or skipped", None))
    return (tag("li", tag("b", value), " ", name, class_=tone) for value, name, tone in figures)


def _rules(report: Report) -> Markup:
    counts = Counter((finding.severity, finding.rule, finding.category) for finding in report.findings)
    remedies = _usual_remedies(report)
    rows = [
        Row([_severity(severity), tag("code", rule), category, number(count), prose(remedies[rule])])
        for (severity, rule, category), count in counts.items()
    ]
    columns = {"Severity": "narrow", "Rule": "medium", "Category": "medium", number("Findings"): None, "Fix": None}
    return table(columns, rows)


def _usual_remedies(report: Report) -> dict[str, str]:
    """A remedy is given once for its rule, and beside a finding only where it differs."""
    counts = Counter((finding.rule, finding.remedy) for finding in report.findings)
    return dict(pair for pair, _ in reversed(counts.most_common()))


def _findings(report: Report, commits: Commits) -> Markup:
    if not report.findings:
        return _lead("No findings in what could be checked." if report.errors else "No findings.")
    remedies = _usual_remedies(report)
    rows = [
        Row(
            [
                _severity(finding.severity),
                tag("code", finding.rule),
                _where(finding, commits),
                _what(finding, with_remedy=finding.remedy != remedies[finding.rule]),
            ],
            {"severity": finding.severity, "gate": finding.gate, "rule": finding.rule},
        )
        for finding in report.findings
    ]
    return table({"Severity": "narrow", "Rule": "medium", "Where": "wide", "Finding": None}, rows, "findings")


def _where(finding: Finding, commits: Commits) -> Markup:
    place = location(finding)
    if not finding.commit:
        return tag("code", place)
    commit = commits.get(finding.commit)
    origin = [_commit_id(finding.commit), f" by {commit.agent}" if commit and commit.agent else ""]
    if place:
        return joined([tag("code", place), " ", tag("small", "in ", *origin)])
    return joined([*origin, " ", tag("small", commit.subject if commit else "", class_="one-line")])


def _what(finding: Finding, with_remedy: bool = False) -> Markup:
    quoted = [joined([line]) for line in (finding.excerpt, *finding.details) if line]
    return joined(
        [
            prose(finding.message),
            tag("pre", Markup("\n".join(quoted))) if quoted else "",
            tag("small", "Fix: ", prose(finding.remedy)) if with_remedy else "",
        ]
    )


def _agent_commits(report: Report, commits: Commits) -> Iterator[Markup]:
    listed = [commit for commit in reversed(list(commits.values())) if commit.agent or commit.trailer != "none"]
    if not listed:
        yield _lead("No commit carries an agent’s mark.")
        return
    states = Counter[str](commit.trailer for commit in listed)
    people = " People’s commits are listed if they have or need the trailer." * any(not c.agent for c in listed)
    yield _lead(f"Whether each commit’s `Compliance-Check: passed` trailer held, newest first.{people}")
    key = [
        Row([_trailer(state), number(states[state]), text]) for state, (_, text) in _TRAILERS.items() if states[state]
    ]
    yield table({"Trailer": "narrow", number("Commits"): None, "Meaning": None}, key)
    yield tag("h3", "Each commit")
    overridden = {waived.finding.commit for waived in report.waived if waived.finding.gate == "trailer"}
    rows = []
    for commit in listed:
        agent = commit.agent or "person"
        remark = "overridden" if commit.id in overridden else "scan only" if commit.reviewed else ""
        cells = [
            joined([_trailer(commit.trailer), tag("small", remark) if remark else ""]),
            joined([_commit_id(str(commit.id)), " ", tag("small", f"{moment(commit.time):%Y-%m-%d %H:%M}")]),
            joined([agent, " ", tag("small", commit.evidence or "")]),
            commit.subject,
        ]
        rows.append(Row(cells, {"agent": agent, "trailer": commit.trailer}))
    yield table({"Trailer": "narrow", "Commit": "medium", "Agent and mark": "wide", "Subject": None}, rows, "commits")


def _plans(report: Report) -> Iterator[Markup]:
    if not report.plans:
        yield _lead("This check judged no plan.")
        return
    rows = []
    for plan in report.plans:
        state = ("open", "warn") if plan.tally("open") else ("done", "good") if plan.tasks else ("empty", "warn")
        counts = (number(plan.tally(name)) for name in ("done", "open", "skipped"))
        rows.append(Row([_label(*state), tag("code", plan.path), *counts]))
    yield table({"State": "narrow", "Plan": None, **dict.fromkeys(map(number, ("Done", "Open", "Deferred")))}, rows)
    yield from _tasks(report, "open", "Open tasks")


def _tasks(report: Report, state: str, heading: str) -> Iterator[Markup]:
    tasks = (task for plan in report.plans for task in plan.tasks if task.state == state)
    rows = [Row([tag("code", f"{task.path}:{task.line}"), task.phase or "", task.text]) for task in tasks]
    if rows:
        yield tag("h3", f"{heading} ({len(rows):,})")
        yield table({"Where": "wide", "Phase": "medium", "Task": None}, rows, "tasks")


def _exceptions(report: Report, commits: Commits) -> Iterator[Markup]:
    deferred = sum(plan.tally("skipped") for plan in report.plans)
    yield _lead(
        f"{plural(len(report.waived), 'finding')} waived or overridden, {plural(deferred, 'task')} deferred, "
        f"{plural(len(report.skipped), 'path')} not scanned."
    )
    if report.waived:
        yield tag("h3", f"Waived findings ({len(report.waived):,})")
        rows = [
            Row(
                [
                    tag("code", finding.rule),
                    _where(finding, commits),
                    _what(finding),
                    joined([reason, " ", tag("small", WAIVED_BY[by])]),
                ],
                {"rule": finding.rule, "waiver": by},
            )
            for finding, by, reason in report.waived
        ]
        yield table({"Rule": "medium", "Where": None, "Finding": None, "Reason": None}, rows, "waived findings")
    yield from _tasks(report, "skipped", "Deferred tasks")
    if report.skipped:
        yield tag("h3", f"Not scanned ({len(report.skipped):,})")
        rows = [
            Row([tag("code", entry.path), prose(entry.reason)], {"reason": entry.reason}) for entry in report.skipped
        ]
        yield table({"Path": None, "Reason": "wide"}, rows, "paths")


def _lead(text: str) -> Markup:
    return tag("p", prose(text), class_="lead")


def _label(text: str, tone: str) -> Markup:
    return tag("span", text, class_=f"tag {tone}")


def _severity(severity: str) -> Markup:
    return _label(severity, _SEVERITY_TONES[severity])


def _trailer(state: str) -> Markup:
    return _label(state, _TRAILERS[state][0])


def _commit_id(commit: str) -> Markup:
    return tag("code", commit[:12], title=commit)


def _date(time: int) -> str:
    return f"{moment(time):%Y-%m-%d}"


def _anchor(name: str) -> str:
    return name.lower().replace(",", "").replace(" ", "-")


def _asset(name: str) -> str:
    return files("gates.report.page").joinpath(name).read_text(encoding="utf-8")


def _running_footer(title: str) -> str:
    """On each printed page, so that a loose sheet can be placed. Every character is written as a CSS escape."""
    escaped = "".join(f"\\{ord(character):06x}" for character in printable(title)[:100])
    return f'@page {{ @bottom-left {{ content: "{escaped}"; color: #586474; font: 8pt sans-serif; }} }}\n'


def _source_hash(source: str) -> str:
    """How a content security policy names the one style and the one script that may apply."""
    return f"sha256-{b64encode(sha256(source.encode()).digest()).decode()}"
