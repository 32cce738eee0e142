import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

from gates.git import Repository
from gates.model import PlanProgress, Task
from gates.text import json_text, printable

_BAR_WIDTH = 20


def configure(parser: ArgumentParser) -> None:
    parser.epilog = """examples:
  gates plan new refunds                  writes docs/plan/refunds/plan.md and checklist.md
  gates plan status                       every plan that is not archived
  gates plan status specs/004/tasks.md    one file, wherever it is"""
    actions = parser.add_subparsers(title="actions", dest="action", metavar="ACTION", required=True)
    new = actions.add_parser("new", help="start a plan; never overwrites one")
    new.add_argument("name", metavar="NAME", help="the plan's folder; with the branch's name, it belongs to the branch")
    status = actions.add_parser("status", help="show progress by plan and phase")
    status.add_argument("files", nargs="*", metavar="FILE", help="a plan file, or a folder that holds plans")
    status.add_argument("--format", choices=("text", "json"), default="text", help="what to write to standard output")


def run(arguments: Namespace) -> int:
    if arguments.action == "new":
        _new(arguments.name)
    else:
        _status(arguments.files, arguments.format)
    return 0


def _new(name: str) -> None:
    from gates.plans.scaffold import create_plan

    with Repository() as repository:
        paths = create_plan(repository.root, name)
    print(f"wrote {' and '.join(paths)}\nnext: list the steps in plan.md, and commit both with the code")


def _status(files: Sequence[str], format_name: str) -> None:
    from gates.plan_status import plan_status, status_document

    plans = plan_status(files)
    if format_name == "json":
        print(json_text(status_document(plans)))
    elif plans:
        bars = sys.stdout.isatty()
        print("\n\n".join("\n".join(map(printable, _plan_lines(plan, bars))) for plan in plans))
    else:
        print("no plans found; start one with `gates plan new NAME`")


def _plan_lines(plan: PlanProgress, bars: bool) -> Iterator[str]:
    """A finished plan takes one line and its skipped tasks; an open one is shown phase by phase."""
    from gates.plans.delivery import by_phase
    from gates.plans.findings import position

    yield f"{_bar(plan.tasks) if bars else ''}{plan.path}: {_tally(plan.tasks)}"
    phases = by_phase(plan.tasks)
    for phase in phases:
        if plan.tally("open") and len(phases) > 1:
            yield f"{_bar(phase.tasks) if bars else ''}  {phase.title or 'Other tasks'}: {_tally(phase.tasks)}"
        for task in phase.tasks:
            if task.state != "done":
                yield f"{' ' * (_BAR_WIDTH + 1) * bars}    {task.state:<7} {position(task)}  {task.text}"


def _tally(tasks: Sequence[Task]) -> str:
    states = [task.state for task in tasks]
    rest = (f", {states.count(state):,} {state}" for state in ("open", "skipped") if state in states)
    return f"{states.count('done'):,} of {len(tasks):,} done{''.join(rest)}" if tasks else "no tasks"


def _bar(tasks: Sequence[Task]) -> str:
    """Rounded down, so that it is full only when nothing is open."""
    states = [task.state for task in tasks]
    done, skipped = states.count("done"), states.count("skipped")
    filled, settled = (_BAR_WIDTH * count // (len(tasks) or 1) for count in (done, done + skipped))
    return ("█" * filled).ljust(settled, "▒").ljust(_BAR_WIDTH, "░") + " "
