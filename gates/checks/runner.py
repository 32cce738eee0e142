"""The table of gates, and the one way from a change to a report."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import cast

from gates.message import OVERRIDE_KEY, claims_compliance, trailer_values
from gates.model import (
    SEVERITY_RANK,
    Change,
    Commit,
    CommitResult,
    Finding,
    PlanProgress,
    Report,
    Result,
    Skipped,
    TrailerState,
    Waived,
)
from gates.overlap import when_idle
from gates.policy import Policy
from gates.rules import triggers
from gates.rules.scanner import Scanner

# The third argument is the earlier gates' findings that stand.
Gate = Callable[[Change, Policy, Sequence[Finding]], Iterable[Result]]

# Each is the `check` function of that module, in this order. The trailer is judged by what the others leave standing.
GATES = ("policy", "scan", "paths", "plan", "trailer")
_OVERRIDABLE = ("paths", "plan", "trailer")


def load_gates_when_idle(names: Sequence[str] = GATES) -> None:
    """For before a change is built: what these gates will need gets loaded while git works, the likeliest first."""
    when_idle(triggers.begin_loading, "gates.checks.scan", triggers.load_if_cached, "gates.audit.writer")
    when_idle(*(f"gates.checks.{name}" for name in names), "gates.rules.confirm", "re2", "gates.rules.syntax")


def gates_for(change: Change, policy: Policy) -> dict[str, Gate]:
    """A person's pending commit can fail only the first two, and is not kept waiting for the others' imports."""
    governed = policy.applies_to == "everyone" or any(commit.agent for commit in change.commits)
    names = GATES if governed or change.stage != "commit" else GATES[:2]
    return {name: import_module(f"gates.checks.{name}").check for name in names}


def judge(
    change: Change, policy: Policy, notes: Iterable[Result] = (), gates: Mapping[str, Gate] | None = None
) -> Report:
    scanner = Scanner(policy.scan_rules)
    mask = scanner.mask
    overrides = cache(lambda: _overrides(change.branch().commits))
    results, standing = list(notes), list[Finding]()
    gates = gates or gates_for(change, policy)
    for name, gate in gates.items():
        found = list(gate(change, policy, tuple(standing)))
        mask_path = _bulk_mask(scanner, (result.path for result in found if isinstance(result, Skipped)))
        for result in found:
            if name == "plan":  # it quotes the plan, which may hold anything
                result = _masked(result, mask)
            result = _with_masked_path(result, mask_path)
            if isinstance(result, Finding):
                if name in _OVERRIDABLE and result.commit in overrides():
                    result = Waived(result, "override", mask(overrides()[result.commit]))
                else:
                    standing.append(result)
            results.append(result)
    skipped = tuple(dict.fromkeys(result for result in results if isinstance(result, Skipped)))
    waived = tuple(result for result in results if isinstance(result, Waived))
    if not change.commits:
        results.append(f"{change.label} holds no commits, so 0 were checked")
    return Report(
        label=change.label,
        findings=tuple(sorted(standing, key=reading_order)),
        waived=waived,
        skipped=skipped,
        plans=tuple(result for result in results if isinstance(result, PlanProgress)),
        commits=_commit_results(change, [*standing, *(w.finding for w in waived)], "trailer" in gates, scanner),
        notes=tuple(result for result in results if isinstance(result, str)),
        errors=tuple(
            f"{entry.path} was not scanned: {entry.reason}\n  fix: leave it out, or have `scan.exclude` list it"
            for entry in skipped
            if entry.fatal
        ),
        files=len({file.path for commit in change.commits for file in commit.files}),
        policy_id=policy.id,
        enforced=policy.enforce,
        gates=tuple(gates),
        retention_days=policy.audit_retention_days,
    )


def reading_order(finding: Finding) -> tuple[int, int, str, int, int]:
    where = (finding.path or "", finding.line or 0, finding.column or 0)
    return -SEVERITY_RANK[finding.severity], GATES.index(finding.gate), *where


def _overrides(commits: Sequence[Commit]) -> dict[str | None, str]:
    """The reason that covers each commit: that of a person's override on it, or on one that descends from it."""
    reasons: dict[str | None, str] = {}
    for commit in reversed(commits):
        if commit.agent is None and (reason := next(filter(None, trailer_values(commit.message, OVERRIDE_KEY)), None)):
            reasons[commit.id] = reason
        if commit.id in reasons:
            for parent in commit.parents:
                reasons.setdefault(parent, reasons[commit.id])
    return reasons


def _bulk_mask(scanner: Scanner, expected: Iterable[str]) -> Callable[[str], str]:
    """`scanner.mask`, quicker for these texts and for any that comes twice."""
    harmless, mask = scanner.plainly_harmless(expected), cache(scanner.mask)
    return lambda text: text if text in harmless else mask(text)


def _with_masked_path(result: Result, mask: Callable[[str], str]) -> Result:
    """A file can be named after a token or a resident number."""
    if isinstance(result, Waived):
        return result._replace(finding=cast(Finding, _with_masked_path(result.finding, mask)))
    if isinstance(result, Finding | Skipped) and result.path and mask(result.path) != result.path:
        return result._replace(path=mask(result.path))
    return result


def _masked(result: Result, mask: Callable[[str], str]) -> Result:
    if isinstance(result, Finding):
        details = tuple(map(mask, result.details))
        return result._replace(message=mask(result.message), excerpt=mask(result.excerpt), details=details)
    if isinstance(result, PlanProgress):
        return masked_progress(result, mask)
    return mask(result) if isinstance(result, str) else result


def masked_progress(plan: PlanProgress, mask: Callable[[str], str]) -> PlanProgress:
    tasks = (task._replace(text=mask(task.text), phase=task.phase and mask(task.phase)) for task in plan.tasks)
    return plan._replace(tasks=tuple(tasks))


def _commit_results(
    change: Change, findings: list[Finding], trailers_judged: bool, scanner: Scanner
) -> tuple[CommitResult, ...]:
    faults = {finding.commit: finding.rule for finding in findings if finding.gate == "trailer"}
    subjects = [commit.message.lstrip().partition("\n")[0].rstrip() for commit in change.commits]
    results = []
    for commit, subject in zip(change.commits, map(_bulk_mask(scanner, subjects), subjects), strict=True):
        state: TrailerState = "none"
        if commit.id in faults:
            state = "false" if faults[commit.id] == "trailer-false" else "missing"
        elif commit.id and claims_compliance(commit.message):
            state = "held" if trailers_judged and not commit.reviewed else "unproven"
        results.append(
            CommitResult(commit.id, subject, commit.time, commit.agent, commit.evidence, state, commit.reviewed)
        )
    return tuple(results)
