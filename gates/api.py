"""What the entry points share, and the library's calls."""

import os
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import Any, Protocol

from gates.audit.verdicts import audited
from gates.authorship import shell_mark
from gates.changes.case import Case
from gates.checks.runner import judge, load_gates_when_idle, reading_order
from gates.errors import CannotCheck
from gates.git import NotARepository, Repository
from gates.model import SEVERITY_RANK, Report, Severity
from gates.policy import load_policy
from gates.rules.catalogue import CATEGORIES


class GitPythonRepo(Protocol):
    @property
    def working_dir(self) -> "str | os.PathLike[str]": ...


Location = str | os.PathLike[str] | GitPythonRepo | None


def check(repo: Location = None, revisions: str | None = None, *, staged: bool = False) -> Report:
    """All gates, on `BASE..HEAD`, on what is staged or, with neither, on this branch against its base.

    Raises `CannotCheck` where there can be no verdict, so that a caller cannot take that for a pass.
    """
    load_gates_when_idle()
    with Repository(_folder(repo)) as repository:
        return _with_verdict(run_check(repository, revisions, staged))


def scan(
    repo: Location | list[str] | tuple[str, ...] = None,
    paths: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] = (),
    *,
    staged: bool = False,
    revisions: str | None = None,
    rules: str | Collection[str] = (),
    severity: Severity = "info",
) -> Report:
    """The scan alone, on paths relative to `repo` (all of it by default), on what is staged, or on revisions.

    A file, or a list of paths, may stand in place of `repo`; it is then relative to the working folder.
    `rules` names categories, and `severity` the least that is reported. Raises `CannotCheck` as `check` does.
    """
    if isinstance(repo, list | tuple) or (isinstance(repo, str | os.PathLike) and os.path.isfile(repo)):
        return scan(None, repo, staged=staged, revisions=revisions, rules=rules, severity=severity)
    targets = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    categories = [rules] if isinstance(rules, str) else rules
    return _with_verdict(run_scan(_folder(repo), targets, staged, (revisions or "").split(), categories, severity))


def run_check(repository: Repository, revisions: str | None, staged: bool) -> Report:
    if staged and revisions:
        raise CannotCheck("a range and what is staged cannot be checked together", "give one of them")
    label = revisions or ("staged changes" if staged else "this branch")
    return audited(repository, "check", label, lambda: judge(*_check_case(repository, revisions, staged)))


def run_scan(
    folder: str | None,
    targets: Sequence[str],
    staged: bool,
    revisions: Sequence[str],
    categories: Collection[str],
    least: Severity,
) -> Report:
    if bool(targets) + staged + bool(revisions) > 1:
        raise CannotCheck("paths, what is staged and a range cannot be scanned together", "give one of them")
    load_gates_when_idle(["scan"])
    try:
        repository = Repository(folder)
    except NotARepository:
        if staged or revisions:
            raise
        repository = None

    def run() -> Report:
        return judge_scan(_scan_case(repository, folder, targets, staged, revisions), categories, least)

    if repository is None:
        return run()
    with repository:
        label = " ".join([*targets, *revisions]) or ("staged changes" if staged else ".")
        return audited(repository, "scan", label, run, only=sorted(categories))


def judge_scan(case: Case, categories: Collection[str], least: Severity) -> Report:
    from gates.checks import scan as scan_gate

    if case.notes:
        load_policy(case.change.tip.read)  # the defaults judge only a repair, and no policy gate runs here
    known = {*CATEGORIES, *(rule.category for rule in case.policy.scan_rules)}
    chosen = {category.lower() for category in categories}
    if unknown := chosen - known - {"all"}:
        raise CannotCheck(f"there is no category {min(unknown)!r}", f"choose from {', '.join(sorted(known))}")
    report = judge(*case, gates={"scan": partial(scan_gate.check, categories=() if "all" in chosen else chosen)})
    floor = SEVERITY_RANK[least]
    return report._replace(
        findings=tuple(finding for finding in report.findings if SEVERITY_RANK[finding.severity] >= floor),
        waived=tuple(waived for waived in report.waived if SEVERITY_RANK[waived.finding.severity] >= floor),
    )


def combined(label: str, reports: Iterable[Report]) -> Report:
    """One report for the several refs of a push. What two refs share is given once."""
    whole = Report(label, enforced=False)
    reports = list(reports)
    enforced = any(report.enforced for report in reports)
    for report in reports:
        # A ref whose policy only reports must neither lift the block on another nor be blocked along with it.
        if enforced and report.verdict == "passed":
            milder = (f._replace(severity="warning") if f.severity == "error" else f for f in report.findings)
            report = report._replace(findings=tuple(milder))
        lists = ("findings", "waived", "skipped", "plans", "commits", "notes", "errors")
        merged: dict[str, Any] = {
            name: tuple(dict.fromkeys(getattr(whole, name) + getattr(report, name))) for name in lists
        }
        whole = whole._replace(
            **merged,
            files=whole.files + report.files,
            policy_id=report.policy_id,
            enforced=enforced,
            retention_days=report.retention_days,
        )
    return whole._replace(findings=tuple(sorted(whole.findings, key=reading_order)))


def _check_case(repository: Repository, revisions: str | None, staged: bool) -> Case:
    if staged:
        return _staged(repository)
    from gates.changes import ranges

    return ranges.explicit_range(repository, revisions) if revisions else ranges.current_branch(repository)


def _scan_case(
    repository: Repository | None, folder: str | None, targets: Sequence[str], staged: bool, revisions: Sequence[str]
) -> Case:
    if repository and staged:
        return _staged(repository)
    if repository and revisions:
        from gates.changes.ranges import any_revisions

        return any_revisions(repository, revisions)
    from gates.changes.files import working_files

    work_tree = repository if repository and repository.has_work_tree else None
    return working_files(work_tree, targets or ["."], folder or ".")


def _staged(repository: Repository) -> Case:
    from gates.changes.pending import pending_commit

    return pending_commit(repository, shell_mark(os.environ))


def _folder(repo: Location) -> str | None:
    if repo is None:
        return None
    folder = os.fspath(repo if isinstance(repo, str | os.PathLike) else repo.working_dir)
    if not os.path.isdir(folder):
        raise CannotCheck(f"{folder} is not a folder", "give the repository first, and any paths after it")
    return folder


def _with_verdict(report: Report) -> Report:
    if report.errors:
        raise CannotCheck("\n".join(report.errors))
    return report
