"""What the commands that give a verdict share."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from gates.errors import explain
from gates.model import Report
from gates.report import FORMATS, render

if TYPE_CHECKING:
    from argparse import ArgumentParser


def add_format(parser: "ArgumentParser", default: str | None = "text") -> None:
    parser.add_argument("--format", choices=FORMATS, default=default, help="what to write to standard output")


def attempt(label: str, run: Callable[[], Report]) -> Report:
    """The report, or one that says why there is none, so that every format can show could-not-check."""
    try:
        return run()
    except Exception as error:
        return Report(label, errors=(explain(error),))


def publish(report: Report, format_name: str) -> int:
    if report.errors and format_name != "text":
        print(render(Report(report.label, errors=report.errors), "text"), end="", file=sys.stderr)
    # Text with nothing but a failure to report is a log line, not output.
    failed_outright = format_name == "text" and report.errors and not report.commits
    (sys.stderr if failed_outright else sys.stdout).write(render(report, format_name))
    return report.exit_status
