"""What an agent is told at the start, and again once its context has been compacted."""

from collections.abc import Iterator

from gates.guard.planning import active_plans
from gates.guard.session import Session
from gates.guard.wording import shortened
from gates.limits import MAX_BRIEFING_CHARACTERS
from gates.model import Task
from gates.plans.catalog import StoredPlan
from gates.policy import Policy
from gates.text import plural, printable

_LONGEST_TASK = 200


def workflow(policy: Policy) -> Iterator[str]:
    """Worded as facts: a model may take orders that come from a hook for an injection."""
    if policy.plan_required:
        yield (
            "Source changes need a plan first. `gates plan new NAME` starts one in docs/plan/NAME/. Its steps are "
            "`- [ ] task` lines, ticked as they are done, and it is committed with the code."
        )
        yield 'A push needs every task ticked, or marked "(deferred: reason)" for the reviewer to see.'
    yield "Secrets and personal data stay out of files and messages. `gates scan PATH` shows what would block."
    yield "Protected files (.env, keys, credentials) and the gates' own configuration are for people to change."
    if policy.guard_git == "deny":
        yield "People make the commits and pushes here, so finished work stays in the working tree."
    else:
        yield "Commits go through git's hooks, which add the Compliance-Check trailer; CI checks it again."
    yield "Every block names its fix. If one seems wrong, the user decides."


def briefing(session: Session) -> str:
    lines = ["This repository uses git-gates.", *(f"- {fact}" for fact in workflow(session.home.policy))]
    if session.call.client == "gemini":
        lines.append(
            '- Git\'s hooks are off in this shell: commits take `--trailer "Assisted-by: gemini"`, then `gates stamp`.'
        )
    with session.despite_failure("the plan was not read"):
        plans = sorted(active_plans(session, session.home), key=lambda plan: not plan.content.open)
        lines += _fitted(session, plans, MAX_BRIEFING_CHARACTERS - len("\n".join(lines)))
    return "\n".join(lines)


def progress(plan: StoredPlan) -> str:
    return f"{printable(plan.place.path)} has {plan.content.open:,} of {plural(len(plan.content.tasks), 'task')} open"


def task_line(session: Session, task: Task) -> str:
    return printable(f"{task.path}:{task.line} [ ] {shortened(session.mask(task.text), _LONGEST_TASK)}")


def _fitted(session: Session, plans: list[StoredPlan], room: int) -> Iterator[str]:
    rest = "`gates plan status` lists the rest."
    room -= len(rest) + 1
    for line in _plan_lines(session, plans):
        room -= len(line) + 1
        if room < 0:
            yield rest
            return
        yield line


def _plan_lines(session: Session, plans: list[StoredPlan]) -> Iterator[str]:
    if not plans and session.home.policy.plan_required:
        yield "At this point the branch has no plan."
    for plan in plans:
        yield f"Active plan, at this point: {progress(plan)}."
        yield from (task_line(session, task) for task in plan.content.tasks if task.state == "open")
