"""Adding the trailer to commits that were made without hooks, once they have passed the gates."""

import os
from collections.abc import Collection, Mapping

from gates.audit import record
from gates.audit.verdicts import audited
from gates.changes import ranges
from gates.changes.case import Case
from gates.changes.shared import SharedBranches
from gates.checks.runner import judge
from gates.checks.trailer import needs_trailer, refuting
from gates.errors import CannotCheck
from gates.git import Repository
from gates.git.rewriting import Rewritten, rewritten, store
from gates.git.writer import Writer
from gates.message import TRAILER, claims_compliance, restamped
from gates.model import Commit, Report
from gates.text import plural
from gates.tuples import NamedTuple

_UNFINISHED_FILES = {"rebase-merge": "rebase", "rebase-apply": "rebase", "MERGE_HEAD": "merge", "BISECT_LOG": "bisect"}
_UNFINISHED_REFS = {"CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert"}


class Stamping(NamedTuple):
    """What was done. Where the report has not passed, that is nothing."""

    report: Report  # of the commits as they were, less the missing trailers
    stamped: tuple[str, ...] = ()  # old ids
    rewritten: Mapping[str, Rewritten] = {}  # by old id: those, and all that descend from them
    ref: str = ""
    old_tip: str = ""
    left_behind: tuple[str, ...] = ()  # other branches that point at an old commit


def stamp(repository: Repository, revisions: str | None, drop_signatures: bool) -> Stamping:
    _require_rest(repository)
    case = ranges.explicit_range(repository, revisions) if revisions else ranges.current_branch(repository)
    report = audited(repository, "stamp", case.change.label, lambda: _judged(case))
    due = _due(case, report) if report.verdict == "passed" else []
    if not due:
        return Stamping(report)
    ids, old_tip = {str(commit.id) for commit in due}, str(case.change.commits[-1].id)
    ref = _ref_to_move(repository, revisions, old_tip)
    _require_unshared(repository, ids, ref)
    commits = [str(commit.id) for commit in case.change.commits]
    new = rewritten(repository, commits, lambda id_, message: _with_trailer(id_, message) if id_ in ids else message)
    if not drop_signatures:
        _require_unsigned(new)
    writer = Writer(repository)
    store(writer, list(new.values()))
    # With the old value, so that a commit made meanwhile is never lost.
    writer.run("update-ref", "--create-reflog", "-m", "gates stamp", ref, new[old_tip].id, old_tip)
    record(
        repository.common_dir,
        case.policy,
        "stamp",
        "stamp",
        ref,
        "stamped",
        old_tip=old_tip,
        tip=new[old_tip].id,
        commits=len(due),
        stamped=[new[str(commit.id)].id for commit in due],
        signatures_dropped=sum(commit.was_signed for commit in new.values()) or None,
    )
    behind = tuple(other.name for other in repository.refs if other.commit in new and other.name != ref)
    return Stamping(report, tuple(str(commit.id) for commit in due), new, ref, old_tip, behind)


def _judged(case: Case) -> Report:
    # As a push would be, so that a branch which may be pushed unfinished can be stamped first.
    report = judge(case.change._replace(stage="push"), case.policy, case.notes)
    return report._replace(findings=tuple(finding for finding in report.findings if finding.rule != "trailer-missing"))


def _due(case: Case, report: Report) -> list[Commit]:
    """Those that lack the trailer and on which it would be true: `enforce: false` passes over errors."""
    spared = {*refuting(report.findings), *(w.finding.commit for w in report.waived if w.finding.gate == "trailer")}
    return [
        commit
        for commit in case.change.commits
        if not (commit.reviewed or commit.id in spared or claims_compliance(commit.message))
        and needs_trailer(commit, case.policy, case.change.blobs)
    ]


def _with_trailer(commit: str, message: bytes) -> bytes:
    # The trailer is ASCII, so the message's own bytes can stay as they are in any encoding that git accepts.
    text = restamped(message.decode(errors="surrogateescape"), [TRAILER])
    if not claims_compliance(text):
        raise CannotCheck(f"the commit {commit[:7]} has no message to add the trailer to", "reword it first")
    return text.encode(errors="surrogateescape")


def _ref_to_move(repository: Repository, revisions: str | None, tip: str) -> str:
    end = revisions.replace("...", "..").rpartition("..")[2] if revisions else ""
    named = next((ref for ref in repository.refs if ref.name in (end, f"refs/heads/{end}")), None)
    if named and named.name.startswith("refs/heads/") and named.commit == tip:
        return named.target or named.name
    if tip != repository.head:
        raise CannotCheck(f"{end} is not the tip of a local branch", "end the range at HEAD or at a branch's name")
    return f"refs/heads/{repository.branch}" if repository.branch else "HEAD"


def _require_rest(repository: Repository) -> None:
    found = [name for file, name in _UNFINISHED_FILES.items() if os.path.exists(os.path.join(repository.git_dir, file))]
    found += [name for ref, name in _UNFINISHED_REFS.items() if repository.find_commit(ref)]
    if found:
        raise CannotCheck(f"a {found[0]} is under way", "finish or abort it, then run this again")


def _require_unshared(repository: Repository, commits: Collection[str], ref: str) -> None:
    has_remote = any(key.startswith("remote.") and key.endswith(".url") for key in repository.settings)
    for tip in SharedBranches.of_clone(repository).tips:
        if has_remote and tip.remote is None and ref == f"refs/heads/{tip.name}":
            continue  # it has never been pushed
        if held := set(commits) - repository.commits_in([*commits, f"^{tip.commit}"]):
            cause = f"{plural(len(held), 'commit')} to stamp would be rewritten on the shared branch {tip}"
            unpushed = f"give a range that starts at {tip}"
            raise CannotCheck(cause, unpushed if tip.remote else "work on a branch, or add the remote to push it to")


def _require_unsigned(commits: Mapping[str, Rewritten]) -> None:
    if signed := [old[:7] for old, commit in commits.items() if commit.was_signed]:
        listed = ", ".join(signed[:5]) + ", …" * (len(signed) > 5)
        raise CannotCheck(
            f"stamping would break the signature of {plural(len(signed), 'commit')} ({listed}), so nothing was changed",
            "run `gates stamp --drop-signatures`, then sign again with "
            "`git rebase --force-rebase --keep-base --rebase-merges --gpg-sign BASE`",
        )
