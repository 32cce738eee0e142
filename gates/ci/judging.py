"""From a CI run to a report."""

import os

from gates.api import run_check, run_scan
from gates.audit.verdicts import audited
from gates.checks.runner import judge, load_gates_when_idle
from gates.ci import github, gitlab
from gates.ci.cases import event_case
from gates.ci.events import ASK_FOR_RANGE, Event
from gates.errors import CannotCheck
from gates.git import Repository
from gates.model import Report

LABEL = "this CI run's commits"


def run_ci(revisions: str | None, history: bool) -> Report:
    """With neither, the CI system's event names the commits."""
    if history:
        return run_scan(None, (), False, ["HEAD"], (), "info")._replace(label="all history")
    event = None if revisions else _event()
    load_gates_when_idle()
    with Repository() as repository:
        if event is None:
            return run_check(repository, revisions, False)
        # The agent is named, as nobody, because a runner's variables say nothing about who made the commits.
        return audited(repository, "ci", LABEL, lambda: _judged(repository, event), agent="")


def _event() -> Event:
    if github.is_running(os.environ):
        return github.read_event(os.environ)
    if gitlab.is_running(os.environ):
        return gitlab.read_event(os.environ)
    raise CannotCheck("this is neither GitHub Actions nor GitLab CI, so no event names the commits", ASK_FOR_RANGE)


def _judged(repository: Repository, event: Event) -> Report:
    case = event_case(repository, event)
    return judge(*case) if case else Report("a deletion", notes=("a deletion brings no commits, so 0 were checked",))
