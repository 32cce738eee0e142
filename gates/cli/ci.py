import os
from typing import TYPE_CHECKING

from gates.cli.verdicts import add_format, attempt, publish
from gates.report import render
from gates.rules import triggers

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def configure(parser: "ArgumentParser") -> None:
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


def run(arguments: "Namespace") -> int:
    triggers.begin_loading()  # CI starts with an empty cache, so the triggers compile while all else is imported
    from gates.ci import github
    from gates.ci.judging import LABEL, run_ci

    on_github = github.is_running(os.environ)
    label = "all history" if arguments.history else arguments.range or LABEL
    report = attempt(label, lambda: run_ci(arguments.range, arguments.history))
    if arguments.fail_on_empty and not (report.commits or report.errors):
        report = report._replace(errors=(f"{report.label} holds no commits\n  fix: check both ends of the range",))
    status = publish(report, arguments.format or ("github" if on_github else "text"))
    if arguments.sarif:
        with open(arguments.sarif, "w", encoding="utf-8") as file:
            file.write(render(report, "sarif"))
    if on_github:
        github.write_step_files(report, os.environ)
    return status
