"""Before a tool runs."""

from gates.errors import CannotCheck
from gates.guard import paths, trail
from gates.guard.actions import Actions, actions_of
from gates.guard.clients import adapter
from gates.guard.model import Answer, Denial
from gates.guard.session import Session
from gates.guard.wording import listed

_MASKED = "git-gates masked these values (guard.sensitive_writes), so the file holds dots in their place."


def decide(session: Session) -> Answer:
    """Each check stands alone, so that a fault in one leaves the others in force."""
    try:
        actions = actions_of(session)
    except CannotCheck as limit:
        actions, denials = Actions([], []), [Denial("unreadable-command", limit.cause, limit.remedy)]
    else:
        denials = _outright(session, actions)
    enforced = session.home.policy.enforce
    reported = [denial for denial in denials if denial.rule == "protected-path" and not enforced]
    denials = [denial for denial in denials if denial not in reported]
    answer = Answer()
    if not denials and any(access.kind == "write" for access in actions.accesses):
        answer = _judge_writes(session, actions, denials, denials if enforced else reported)
    names = {step.git.name if step.git else step.command.program for step in actions.steps}
    if not denials and not names.isdisjoint(("commit", "push", "gh", "glab")):
        from gates.guard import publishing

        with session.despite_failure("the commit or push is left to git's hooks and CI"):
            denials += publishing.denials(session, actions.steps)
    if denials:
        answer = Answer(denial=listed("git-gates denied this call.", _masked(session, denials)))
    elif reported:
        answer = Answer(context=listed("git-gates would deny this, but `enforce` is off.", _masked(session, reported)))
    outcome = "denied" if denials else "masked" if answer.arguments else "passed"
    with session.despite_failure("the audit trail was not written"):
        trail.log(session, actions, outcome, [denial.rule for denial in denials or reported])
    return answer


def _outright(session: Session, actions: Actions) -> list[Denial]:
    denials: list[Denial] = []
    if actions.steps:
        from gates.guard.commands import rules

        for check in (rules.built_in, rules.of_team):
            with session.despite_failure("some rules for commands were not applied"):
                denials += check(session, actions.steps)
    for access in dict.fromkeys(actions.accesses):
        with session.despite_failure("a path was not checked"):
            denials += filter(None, [next(paths.denials(session, access), None)])
    return denials


def _judge_writes(session: Session, actions: Actions, denials: list[Denial], findings: list[Denial]) -> Answer:
    """Adds the gates' findings to `findings`, and the guard's own to `denials`."""
    from gates.guard import edits, planning

    answer, all_edits = Answer(), []
    with session.despite_failure("the write was not scanned"):
        all_edits = edits.edits_of(session, actions.accesses)
        leaks = [leak for each in all_edits for leak in edits.leaks(session, each)]
        findings += leaks
        masks = session.home.policy.guard_sensitive_writes == "mask" and adapter(session.call.client).REWRITES_ARGUMENTS
        if leaks and masks and (arguments := edits.masked_arguments(session, all_edits)):
            answer = Answer(context=listed(_MASKED, leaks), arguments=arguments)
            findings.clear()
    for each in all_edits:
        with session.despite_failure("the plan was not checked"):
            findings += planning.missing_plan(session, each)
        denials += edits.unread_docs(session, each)
    return answer


def _masked(session: Session, denials: list[Denial]) -> list[Denial]:
    """A reason may quote a path that was made from a secret. A denial stands even if that cannot be masked."""
    with session.despite_failure("the reasons for a denial were left out"):
        return [denial._replace(reason=session.mask(denial.reason)) for denial in denials]
    return [denial._replace(reason="") for denial in denials]
