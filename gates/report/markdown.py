"""A page for a reviewer: the verdict first, then what to fix, then all that was let through, then the commits."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from gates.limits import MAX_FINDINGS_SHOWN, MAX_SUMMARY_BYTES
from gates.model import CommitResult, Finding, PlanProgress, Report
from gates.patterns import compiled
from gates.report.wording import WAIVED_BY, location, verdict_line
from gates.rules.model import SENSITIVE_CATEGORIES
from gates.text import plural, printable

_ICONS = {"passed": "✅", "blocked": "❌", "error": "❌", "warning": "⚠️", "info": "ℹ️"}
_TRAILERS = {"held": "✅ true", "false": "❌ false", "missing": "❌ missing", "unproven": "not judged", "none": "–"}
_SECTION_BYTES = MAX_SUMMARY_BYTES // 10  # GitHub drops the whole of a summary that is too large
_LONGEST_TEXT = 1000
_FOLD_AFTER = 15  # rows
_BAR_WIDTH = 10

# An underscore inside a word marks nothing, and is left for those who read the source.
_MARKUP = r"[\\`*\[\]<>&|~$]|(?<![^\W_])_|_(?![^\W_])"
# GitHub finds these in the rendered text, whatever escapes them; only the first three inside code.
_ADDRESSES = r":(?=//)|(?<=www)(?=\.)|(?<=[\w.+-])@"
_REFERENCES = r"@(?=\w)|#(?=\d)|:(?=[\w+-]+:)"
_BREAK = "\u200b"  # a space of no width


def render(report: Report, site: str | None = None) -> str:
    """`site` is the repository's address on GitHub, for links."""
    page = _Page(report, site)
    heading = verdict_line(report)
    icon = _ICONS["warning" if report.verdict == "error" else report.verdict]
    blocks = [f"## {icon} {_sentence(heading[0].upper() + heading[1:])}"]
    if not report.errors:
        policy = "the default policy" if report.policy_id == "defaults" else f"policy {_code(report.policy_id)}"
        blocks.append(f"git-gates checked {_code(report.label)} under {policy}.{_let_through(report)}")
    remarks = [f"- ❌ {'<br>'.join(map(_sentence, error.splitlines()))}" for error in report.errors]
    remarks += [f"- {_ICONS['info']} {_sentence(note)}" for note in report.notes]
    blocks += [
        _fitting(remarks, len(remarks)),
        _section("Findings", ("Rule", "Where", "What, and how to fix it"), *page.findings(), fold=False),
        _section("Plans", ("Plan", "Progress", "Tasks"), *page.plans()),
        _section("Waived", ("Rule", "Where", "How", "Reason"), *page.waived()),
        _section("Deferred or skipped tasks", ("Where", "Task"), *page.skipped_tasks()),
        _section("Not scanned", ("File", "Why"), *page.unscanned()),
        _section("Commits", ("Commit", "Subject", "By", "Trailer"), *page.commits()),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


Rows = tuple[Iterator[Sequence[str]], int]  # made only as far as they fit, and how many there are


class _Page:
    def __init__(self, report: Report, site: str | None) -> None:
        self._report = report
        self._site = site and quote(site, safe=":/")
        self._tip = report.commits[-1].id if report.commits else None

    def findings(self) -> Rows:
        rows = (
            (f"{_ICONS[f.severity]}&nbsp;{f.severity}<br>{_code(f.rule)}", self._where(f), _explanation(f))
            for f in self._report.findings[:MAX_FINDINGS_SHOWN]
        )
        return rows, len(self._report.findings)

    def plans(self) -> Rows:
        return ((_code(plan.path), _bar(plan), _tally(plan)) for plan in self._report.plans), len(self._report.plans)

    def waived(self) -> Rows:
        waived = self._report.waived
        return ((_code(f.rule), self._where(f), WAIVED_BY[by], _text(why)) for f, by, why in waived), len(waived)

    def skipped_tasks(self) -> Rows:
        tasks = [task for plan in self._report.plans for task in plan.tasks if task.state == "skipped"]
        rows = ((self._file(f"{t.path}:{t.line}", t.path, t.line, self._tip), _text(t.text)) for t in tasks)
        return rows, len(tasks)

    def unscanned(self) -> Rows:
        skipped = self._report.skipped
        return ((_code(entry.path), _sentence(entry.reason)) for entry in skipped), len(skipped)

    def commits(self) -> Rows:
        made = [commit for commit in self._report.commits if commit.id]
        rows = ((self._commit(str(c.id)), _text(c.subject), _author(c), _trailer(c)) for c in reversed(made))
        return rows, len(made)

    def _where(self, finding: Finding) -> str:
        # Secrets and protected files are reported where a commit put them, and the rest where they are now.
        historic = finding.category in (*SENSITIVE_CATEGORIES, "paths")
        at = finding.commit if historic else self._tip
        place = self._file(location(finding), finding.path, finding.line, at) if finding.path else location(finding)
        return "<br>".join(filter(None, (place, finding.commit and f"in {self._commit(finding.commit)}")))

    def _file(self, shown: str, path: str, line: int | None, commit: str | None) -> str:
        if not (self._site and commit):
            return _code(shown)
        anchor = f"?plain=1#L{line}" if line else ""
        return f"[{_code(shown)}]({self._site}/blob/{commit}/{quote(path, errors='surrogateescape')}{anchor})"

    def _commit(self, commit: str) -> str:
        return f"[`{commit[:7]}`]({self._site}/commit/{commit})" if self._site else f"`{commit[:7]}`"


def _let_through(report: Report) -> str:
    """What a green verdict alone would not tell."""
    counts = (
        (len(report.waived), "finding", "waived"),
        (sum(plan.tally("skipped") for plan in report.plans), "task", "deferred or skipped"),
        (len(report.skipped), "file", "not scanned"),
    )
    listed = ", ".join(f"{plural(count, noun)} {fate}" for count, noun, fate in counts if count)
    return f" To review below: **{listed}**." if listed else ""


def _explanation(finding: Finding) -> str:
    quoted = [_code(line) for line in (finding.excerpt, *finding.details) if line]
    return "<br>".join([f"<b>{_sentence(finding.message)}</b>", *quoted, f"Fix: {_sentence(finding.remedy)}"])


def _bar(plan: PlanProgress) -> str:
    filled = _BAR_WIDTH * (len(plan.tasks) - plan.tally("open")) // len(plan.tasks) if plan.tasks else 0
    return "▰" * filled + "▱" * (_BAR_WIDTH - filled)


def _tally(plan: PlanProgress) -> str:
    rest = (f", {plan.tally(state):,} {state}" for state in ("open", "skipped") if plan.tally(state))
    return f"{plan.tally('done'):,} of {plural(len(plan.tasks), 'task')} done{''.join(rest)}"


def _author(commit: CommitResult) -> str:
    return f"🤖 {_text(commit.agent)}" if commit.agent else "person"


def _trailer(commit: CommitResult) -> str:
    return "reviewed: scan only" if commit.reviewed else _TRAILERS[commit.trailer]


def _section(title: str, columns: Sequence[str], rows: Iterator[Sequence[str]], total: int, fold: bool = True) -> str:
    if not total:
        return ""
    head = f"| {' | '.join(columns)} |\n|{' --- |' * len(columns)}\n"
    table = head + _fitting((f"| {' | '.join(row)} |" for row in rows), total)
    if fold and total > _FOLD_AFTER:
        table = f"<details><summary>Show {total:,} rows</summary>\n\n{table}\n\n</details>"
    return f"### {title}\n\n{table}"


def _fitting(lines: Iterator[str] | Sequence[str], total: int) -> str:
    kept, room = [], _SECTION_BYTES
    for line in lines:
        room -= len(line.encode()) + 1
        if room < 0:
            break
        kept.append(line)
    rest = [f"\nand {total - len(kept):,} more; `--format json` lists them all"] if len(kept) < total else []
    return "\n".join(kept + rest)


def _sentence(text: str) -> str:
    """One of the gates' own, whose backticks mark code. It may still quote the repository."""
    parts = compiled(r"`([^`]+)`").split(text)
    return "".join(_code(part) if at % 2 else _text(part) for at, part in enumerate(parts))


def _text(text: str) -> str:
    return _escaped(text, f"{_ADDRESSES}|{_REFERENCES}")


def _code(text: str) -> str:
    # Not backticks: what ends a code span, or a table's cell inside one, differs between renderers.
    return f"<code>{_escaped(text, _ADDRESSES)}</code>"


def _escaped(text: str, linked: str) -> str:
    shown = printable(text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…")
    unlinked = re.sub(linked, lambda match: match[0] + _BREAK, shown, flags=re.IGNORECASE)
    return compiled(_MARKUP).sub(lambda match: f"&#{ord(match[0])};", unlinked)
