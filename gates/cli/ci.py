import os
from argparse import ArgumentParser, Namespace

from gates.api import run_check, run_scan
from gates.audit.verdicts import audited
from gates.checks.runner import judge, load_gates_when_idle
from gates.ci import github, gitlab
from gates.ci.cases import event_case
from gates.ci.events import ASK_FOR_RANGE, Event
from gates.cli.verdicts import add_format, attempt, publish
from gates.errors import CannotCheck
from gates.git import Repository
from gates.model import Report
from gates.report import render

_LABEL = "this CI run's commits"


def configure(parser: ArgumentParser) -> None:
    parser.epilog = """examples:
  gates ci                      a pull or merge request, a merge queue or a push, on GitHub or GitLab
  gates ci origin/main..HEAD    anywhere else

On GitHub the format is `github` by default, and the step's summary and outputs are written in any format."""
    what = parser.add_mutually_exclusive_group()
    what.add_argument("range", nargs="?", metavar="BASE..HEAD", help="in place of the event's range")
    what.add_argument("--history", action="store_true", help="scan all the history of HEAD instead")
    parser.add_argument("--sarif", metavar="FILE", help="write the report there as SARIF as well")
    parser.add_argument("--fail-on-empty", action="store_true", help="take a range with no commits for could-not-check")
    add_format(parser, default=None)


def run(arguments: Namespace) -> int:
    on_github = github.is_running(os.environ)
    report = attempt("all history" if arguments.history else arguments.range or _LABEL, lambda: _check(arguments))
    if arguments.fail_on_empty and not (report.commits or report.errors):
        report = report._replace(errors=(f"{report.label} holds no commits\n  fix: check both ends of the range",))
    status = publish(report, arguments.format or ("github" if on_github else "text"))
    if arguments.sarif:
        with open(arguments.sarif, "w", encoding="utf-8") as file:
            file.write(render(report, "sarif"))
    if on_github:
        github.write_step_files(report, os.environ)
    return status


def _check(arguments: Namespace) -> Report:
    if arguments.history:
        return run_scan(None, (), False, ["HEAD"], (), "info")._replace(label="all history")
    event = None if arguments.range else _event()
    load_gates_when_idle()
    with Repository() as repository:
        if event is None:
            return run_check(repository, arguments.range, False)
        # The agent is named, as nobody, because a runner's variables say nothing about who made the commits.
        return audited(repository, "ci", _LABEL, lambda: _judged(repository, event), agent="")


def _event() -> Event:
    if github.is_running(os.environ):
        return github.read_event(os.environ)
    if gitlab.is_running(os.environ):
        return gitlab.read_event(os.environ)
    raise CannotCheck("this is neither GitHub Actions nor GitLab CI, so no event names the commits", ASK_FOR_RANGE)


def _judged(repository: Repository, event: Event) -> Report:
    case = event_case(repository, event)
    return judge(*case) if case else Report("a deletion", notes=("a deletion brings no commits, so 0 were checked",))
