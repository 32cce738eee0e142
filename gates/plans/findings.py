"""What the plan gate says."""

from collections.abc import Iterator, Sequence

from gates.model import Branch, Finding, Severity, Task
from gates.patterns import compiled
from gates.plans.catalog import StoredPlan
from gates.plans.delivery import ordered_phases
from gates.plans.source import SMALL_CHANGE_LINES, Edit
from gates.text import plural

DEFER = 'mark one "(deferred: reason)" for the reviewer to see'
_MOST_LISTED = 20
_LONGEST_TEXT = 1000


def finding(
    rule: str,
    message: str,
    remedy: str,
    commit: str | None,
    tasks: Sequence[Task] = (),
    severity: Severity = "error",
) -> Finding:
    """A finding at the first of `tasks`, which it lists."""
    places = [position(task) for task in tasks[:_MOST_LISTED]]
    width = max(map(len, places), default=0)
    details = [
        f"{place:{width}}  [{'x' if task.state == 'done' else ' '}] {_shortened(task.text)}"
        for place, task in zip(places, tasks, strict=False)
    ]
    path, line = (tasks[0].path, tasks[0].line) if tasks else (None, None)
    details = _with_rest(details, len(tasks))
    return Finding("plan", rule, "plan", severity, message, remedy, path, line, commit=commit, details=tuple(details))


def position(task: Task) -> str:
    """Within its plan. A long file name is the plan's own, which has been given already."""
    name = task.path.rpartition("/")[2]
    return f"{name}:{task.line}" if len(name) <= len("checklist.md") else f"line {task.line}"


def no_usable_plan(plans: Sequence[StoredPlan], edits: Sequence[Edit], branch: Branch) -> Iterator[Finding]:
    """For source edits whose plans, if there are any, are all empty."""
    commit = edits[-1].commit
    for plan in plans:
        if plan.content.tasks:
            message = f"{plan.place.path} has only skipped tasks"
            remedy = 'add the work that this change does as "- [ ] task" lines, and tick each when it is done'
        else:
            message = f"{plan.place.path} has no tasks"
            remedy = 'list the steps as "- [ ] task" lines, outside code blocks and comments'
        yield finding("plan-empty", message, remedy, commit)._replace(path=plan.files[0])
    if plans:
        return
    paths = list(dict.fromkeys(edit.file.path for edit in edits))
    size = (
        f"more than {SMALL_CHANGE_LINES} lines of {paths[0]}" if len(paths) == 1 else plural(len(paths), "source file")
    )
    remedy = (
        f'run `gates plan new {_suggested_name(branch)}`, list the steps in it as "- [ ] task" lines and commit it; '
        "or add or update this work's plan in any supported layout, such as OpenSpec or Spec Kit"
    )
    details = _with_rest(paths[:_MOST_LISTED], len(paths)) if len(paths) > 1 else []
    missing = finding("plan-missing", f"this branch changes {size} and has no plan", remedy, commit)
    yield missing._replace(path=edits[-1].file.path, details=tuple(details))


def incomplete(plan: StoredPlan, owed: Sequence[Task], commit: str | None) -> Finding:
    content = plan.content
    message = f"{plan.place.path} has {content.open:,} of {plural(len(content.tasks), 'task')} open"
    remedy = f"finish and tick them, or {DEFER}"
    if content.phased:
        message += f", {len(owed):,} due in this change"
        remedy += "; a change finishes every phase that it ticks in, and at least one"
    elif _stops_between_phases(content.tasks):
        remedy += '; if the later phases are for later changes, add the line "Delivery: phased"'
    if any(compiled(r"(?i)\b(?:pull request|PR|merged?|deploy|release)\b").search(task.text) for task in owed):
        remedy += '; start a task that can only follow the push or the merge with "POST-MERGE:"'
    return finding("plan-incomplete", message, remedy, commit, owed)


def _stops_between_phases(tasks: Sequence[Task]) -> bool:
    states = [{task.state for task in phase.tasks} for phase in ordered_phases(tasks)]
    # Finished phases and untouched ones, and none half done.
    return {("open" in found, "done" in found) for found in states} - {(False, False)} == {(False, True), (True, False)}


def _with_rest(listed: list[str], total: int) -> list[str]:
    return [*listed, f"and {total - len(listed):,} more"] if total > len(listed) else listed


def _shortened(text: str) -> str:
    # Cut between words: half of a token would no longer be known for a secret, and masked.
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT].rpartition(" ")[0] + " …"


def _suggested_name(branch: Branch) -> str:
    """The branch's own name, where a shell would take it as it stands."""
    name = (branch.name or "").rpartition("/")[2]
    return name if compiled(r"\w[\w.-]*").fullmatch(name) and name not in ("main", "master") else "NAME"
