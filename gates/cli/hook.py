import sys
from functools import cache, partial
from typing import TYPE_CHECKING

from gates.audit.verdicts import audited
from gates.checks.runner import load_gates_when_idle
from gates.cli.verdicts import attempt, publish
from gates.git import Repository
from gates.hooks import HOOKS, UNSEEN_PUSH, pre_push_unseen
from gates.install import under_pre_commit
from gates.model import Report

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def configure(parser: "ArgumentParser") -> None:
    parser.epilog = 'example, in a hook script:\n  gates hook commit-msg "$@"'
    parser.add_argument("--direct", action="store_true", help="the arguments and input are git's own, and whole")
    parser.add_argument("name", choices=HOOKS, metavar="NAME", help=", ".join(HOOKS))
    parser.add_argument("arguments", nargs="...", metavar="ARG", help="git's arguments to the hook")


def run(arguments: "Namespace") -> int:
    label, is_push = f"the {arguments.name} hook's input", arguments.name == "pre-push"
    managed = not arguments.direct and under_pre_commit.is_caller()
    if managed and is_push and (status := under_pre_commit.settled_push()) is not None:
        print("see the report of git-gates above\n" * bool(status), end="")
        return status

    def hook() -> Report:
        load_gates_when_idle()
        with Repository() as repository:
            table = HOOKS | under_pre_commit.HOOKS if managed else HOOKS
            judge = partial(table[arguments.name], repository, arguments.arguments, _read_input)
            # Git gives no input when there is nothing to push, and so does a script that has used it up.
            if is_push and not (managed or arguments.direct or _read_input().strip()):
                judge = partial(pre_push_unseen, repository, arguments.arguments)
            report = audited(repository, arguments.name, label, judge)
            if is_push and arguments.direct:
                under_pre_commit.leave_receipt(repository, report)
            return report

    report = attempt(label, hook)
    failing = report.errors or any(finding.severity == "error" for finding in report.findings)
    skipped_tasks = any(plan.tally("skipped") for plan in report.plans)
    # By commit-msg, pre-commit has shown the commit's warnings.
    remarks = arguments.name != "commit-msg" and (report.findings or report.waived or report.skipped or skipped_tasks)
    partly_seen = UNSEEN_PUSH in report.notes or under_pre_commit.ONE_REF in report.notes
    return publish(report, "text") if failing or remarks or partly_seen else report.exit_status


@cache
def _read_input() -> str:
    return sys.stdin.buffer.read().decode(errors="surrogateescape")
