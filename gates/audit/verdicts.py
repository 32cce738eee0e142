"""The one place where a gate's verdict enters the trail."""

import os
from collections.abc import Callable

from gates.audit.lines import Value
from gates.audit.recording import record
from gates.authorship import shell_mark
from gates.errors import explain
from gates.git import Repository
from gates.model import Finding, Report
from gates.policy import Policy


def audited(
    repository: Repository,
    action: str,
    label: str,
    run: Callable[[], Report],
    agent: str | None = None,
    **details: Value,
) -> Report:
    """What `run` returns or raises, once it is recorded and named after its repository.

    `label` is the target of a run that gives no report.
    """
    if agent is None and (shell := shell_mark(os.environ)):
        agent = shell[0]
    try:
        report = run()
    except Exception as error:
        cause = explain(error).partition("\n")[0]
        record(repository.common_dir, None, "verdict", action, label, "error", agent, reason=cause, **details)
        raise
    _record_verdict(repository, action, report, agent, details)
    return report._replace(repository=os.path.basename(repository.root))


def _record_verdict(
    repository: Repository, action: str, report: Report, agent: str | None, details: dict[str, Value]
) -> None:
    made = [commit for commit in report.commits if commit.id]
    pending = next((commit.agent for commit in report.commits if commit.id is None), None)
    errors = [finding for finding in report.findings if finding.severity == "error"]
    record(
        repository.common_dir,
        Policy(id=report.policy_id, audit_retention_days=report.retention_days),
        "verdict",
        action,
        report.label,
        report.verdict,
        pending or agent,
        branch=repository.branch,
        tip=made[-1].id if made else None,
        commits=len(made) or None,
        agent_commits=sum(commit.agent is not None for commit in made) or None,
        files=report.files,
        errors=len(errors) or None,
        warnings=sum(finding.severity == "warning" for finding in report.findings) or None,
        skipped=len(report.skipped) or None,
        rules=sorted({finding.rule for finding in errors}),
        findings=[_place(finding) for finding in report.findings],
        waived=[f"{_place(waived.finding)} by {waived.by}" for waived in report.waived],
        enforced=False if errors and not report.enforced else None,
        reason=report.errors[0].partition("\n")[0] if report.errors else None,
        **details,
    )


def _place(finding: Finding) -> str:
    """Where a finding is. Its message and excerpt may quote the file, so they stay out."""
    where = ":".join(str(part) for part in (finding.path, finding.line) if part) if finding.path else ""
    return " ".join(filter(None, (finding.rule, where, finding.commit and f"in {finding.commit[:12]}")))
