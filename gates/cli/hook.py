import sys
from functools import partial
from typing import TYPE_CHECKING

from gates.audit.verdicts import audited
from gates.cli.verdicts import attempt, publish
from gates.git import Repository
from gates.hooks import HOOKS
from gates.model import Report

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def configure(parser: "ArgumentParser") -> None:
    parser.epilog = 'example, in a hook script:\n  gates hook commit-msg "$@"'
    parser.add_argument("name", choices=HOOKS, metavar="NAME", help=", ".join(HOOKS))
    parser.add_argument("arguments", nargs="...", metavar="ARG", help="git's arguments to the hook")


def run(arguments: "Namespace") -> int:
    label = f"the {arguments.name} hook's input"

    def hook() -> Report:
        with Repository() as repository:
            judge = partial(HOOKS[arguments.name], repository, arguments.arguments, _read_input)
            return audited(repository, arguments.name, label, judge)

    report = attempt(label, hook)
    failing = report.errors or any(finding.severity == "error" for finding in report.findings)
    skipped_tasks = any(plan.tally("skipped") for plan in report.plans)
    # By commit-msg, pre-commit has shown the commit's warnings.
    remarks = arguments.name != "commit-msg" and (report.findings or report.waived or report.skipped or skipped_tasks)
    return publish(report, "text") if failing or remarks else report.exit_status


def _read_input() -> str:
    return sys.stdin.buffer.read().decode(errors="surrogateescape")
