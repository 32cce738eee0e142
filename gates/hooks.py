"""Git's hooks: from git's arguments and input to a report."""

import os
from collections.abc import Callable, Sequence

from gates.api import combined
from gates.audit import record
from gates.authorship import assisted_by, shell_mark
from gates.checks.runner import gates_for, judge
from gates.errors import CannotCheck
from gates.git import Repository
from gates.model import Report

# The repository, git's arguments, and a call that reads git's standard input.
Hook = Callable[[Repository, Sequence[str], Callable[[], str]], Report]

UNSEEN_PUSH = "the hook was given no refs, so it checked this branch; a hook script must pass git's input on"


def pre_commit(repository: Repository, arguments: Sequence[str], read_input: Callable[[], str]) -> Report:
    return _before_message(repository, ())


def pre_merge_commit(repository: Repository, arguments: Sequence[str], read_input: Callable[[], str]) -> Report:
    # MERGE_HEAD is not written yet, but `git merge` exports GITHEAD_<id> for each commit that it merges.
    merging = [name.removeprefix("GITHEAD_").lower() for name in os.environ if name.startswith("GITHEAD_")]
    return _before_message(repository, [commit for commit in merging if commit != repository.head])


def _before_message(repository: Repository, merging: Sequence[str]) -> Report:
    from gates.changes.pending import pending_commit

    change, policy, notes = pending_commit(repository, shell_mark(os.environ), merging=merging)
    gates = gates_for(change, policy)
    if change.commits[0].agent is None:
        gates.pop("plan", None)  # a person's message may carry an override, so commit-msg decides
    return judge(change, policy, notes, gates)


def commit_msg(repository: Repository, arguments: Sequence[str], read_input: Callable[[], str]) -> Report:
    """Checks for itself, since pre-commit may have been skipped and could not see the message. Then it stamps."""
    from gates.changes.pending import pending_commit
    from gates.message import TRAILER
    from gates.message_file import MessageFile

    if len(arguments) != 1:
        raise CannotCheck("commit-msg takes the message file's path", 'have the hook pass its arguments on: "$@"')
    draft, shell = MessageFile(arguments[0], repository.settings), shell_mark(os.environ)
    change, policy, notes = pending_commit(repository, shell, draft.message)
    report = judge(change, policy, notes)
    [commit] = change.commits
    if report.verdict == "passed" and (commit.agent or policy.applies_to == "everyone") and not draft.aborts:
        from gates.checks.trailer import refuting

        trailers = [assisted_by(shell[0])] if shell and commit.evidence == shell[1] else []
        # With `enforce: false` a commit passes over its errors, and must not claim that it has none.
        draft.restamp(trailers if refuting(report.findings) else [*trailers, TRAILER])
    if report.verdict == "passed" and not draft.aborts:
        facts = {"branch": repository.branch, "parents": commit.parents, "paths": [file.path for file in commit.files]}
        record(
            repository.common_dir,
            policy,
            "commit",
            "commit",
            report.commits[0].subject,
            "passed",
            commit.agent,
            **facts,
        )
    return report


def pre_push(repository: Repository, arguments: Sequence[str], read_input: Callable[[], str]) -> Report:
    from gates.changes.push import Update, pushed
    from gates.changes.shared import SharedBranches

    remote = arguments[0] if arguments else "origin"
    # The local ref is free text that may hold spaces.
    lines = _fields(read_input(), "LOCAL-REF LOCAL-ID REMOTE-REF REMOTE-ID")
    updates = [Update(ref, old, new) for _, new, ref, old in lines]
    cases = list(pushed(repository, updates, SharedBranches.of_clone(repository, remote, local=False), remote))
    return _push_report(updates, [judge(*case) for case in cases])


def pre_push_unseen(repository: Repository, arguments: Sequence[str]) -> Report:
    """For a caller that may have lost git's input. The likeliest push is judged: this branch's, under its own name."""
    remote = arguments[0] if arguments else "origin"
    line = push_line(repository, remote, f"refs/heads/{repository.branch or 'HEAD'}", repository.commit("HEAD"))
    report = pre_push(repository, arguments, lambda: line)
    return report._replace(notes=(*report.notes, UNSEEN_PUSH))


def push_line(repository: Repository, remote: str, ref: str, tip: str) -> str:
    """What git would give pre-push for this ref, as far as this clone knows the remote."""
    old = repository.find_commit(f"refs/remotes/{remote}/{ref.removeprefix('refs/heads/')}")
    return f"{ref} {tip} {ref} {old or '0' * len(tip)}\n"


def pre_receive(repository: Repository, arguments: Sequence[str], read_input: Callable[[], str]) -> Report:
    from gates.changes.push import Update, pushed
    from gates.changes.shared import SharedBranches

    updates = [Update(ref, old, new) for old, new, ref in _fields(read_input(), "OLD-ID NEW-ID REF")]
    shared = SharedBranches.of_server(repository, {update.ref for update in updates if not update.old.strip("0")})
    return _push_report(updates, [judge(*case) for case in pushed(repository, updates, shared, None)])


def _fields(text: str, form: str) -> list[list[str]]:
    names = form.split()
    lines = [line.rstrip("\r").rsplit(" ", len(names) - 1) for line in text.split("\n") if line.strip()]
    for fields in lines:
        ids = [field for name, field in zip(names, fields, strict=False) if name.endswith("-ID")]
        if len(fields) != len(names) or any(len(id_) not in (40, 64) or id_.strip("0123456789abcdef") for id_ in ids):
            raise CannotCheck(f"the hook's input is not lines of {form}", "have the hook pass git's input on unchanged")
    return lines


def _push_report(updates: Sequence[tuple[str, str, str]], reports: Sequence[Report]) -> Report:
    label = f"push of {updates[0][0]}" if len(updates) == 1 else f"push of {len(updates):,} refs"
    return combined(label, reports) if reports else Report(label)


HOOKS: dict[str, Hook] = {
    "pre-commit": pre_commit,
    "pre-merge-commit": pre_merge_commit,
    "commit-msg": commit_msg,
    "pre-push": pre_push,
    "pre-receive": pre_receive,
}
