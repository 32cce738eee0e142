"""The commit gates and the push gates, run before git is.

A verdict is given only where the state that git will meet is known now. Anything else is left to the hooks and CI.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from gates.guard.commands.git import GitCall, commits, pushes
from gates.guard.model import Denial
from gates.guard.script import Step
from gates.guard.session import Session
from gates.guard.shell.model import Command, is_known, shown
from gates.guard.shell.options import Options
from gates.guard.wording import as_denial
from gates.guard.workspace import Workspace

if TYPE_CHECKING:
    from gates.changes.case import Case
    from gates.git import Repository
    from gates.model import Stage

_LOOKING_GIT = (
    "status diff log show rev-parse rev-list ls-files ls-remote describe blame grep shortlog remote merge-base"
)
_LOOKING = (
    "cd pushd popd pwd ls cat echo printf true : test [ [[ set export sh bash zsh env command time timeout nohup "
    "grep rg head tail wc sort date sleep"
)
_PULL_REQUEST_VALUES = "-B -H -R -t -b -F -l -a -r -m -p -T --base --head --repo --title --body --body-file"


def denials(session: Session, steps: Sequence[Step]) -> Iterator[Denial]:
    added: list[GitCall] = []
    written: set[str] = set()
    files_known = index_known = branch_known = True
    for command, git, accesses in steps:
        workspace = session.workspace_at((git.command if git else command).folder) if _publishes(command, git) else None
        if workspace and workspace.repository and command.place == "here" and not (git and git.is_redirected):
            repository = workspace.repository
            if git is None or git.name == "push":
                if branch_known:
                    yield from _blocking(_push(repository, git) if git else _pull_request(repository, command))
            elif index_known and (files_known or not (added or _takes_files(git))):
                denied = _blocking(_commit(session, workspace, repository, git, added, written))
                # Which plan belongs to a commit depends on its branch. Nothing else does.
                yield from (denial for denial in denied if branch_known or not denial.rule.startswith("plan-"))
        if git and git.name in ("add", "stage"):
            added += [] if git.is_dry_run else [git]
            index_known &= not git.options.has("-p -i -e -N --patch --interactive --pathspec-from-file")
        elif git and git.name in ("rm", "mv", "restore", "apply", "update-index"):
            index_known = False
        elif git and _starts_branch(git):
            branch_known = False
        elif (git and not _only_looks(git)) or command.words[:2] == ("gates", "stamp"):
            return
        elif not git:
            paths = {os.path.realpath(access.path) for access in accesses if access.kind != "read"}
            written |= paths
            files_known &= command.program in ("", *_LOOKING.split()) and not any(
                session.places.locate(path).kind == "tree" for path in paths
            )


def _publishes(command: Command, git: GitCall | None) -> bool:
    if git:
        return pushes(git) or (git.name == "commit" and commits(git))
    verb = Options(command.arguments, _PULL_REQUEST_VALUES).operands[:2] if command.program in ("gh", "glab") else []
    return verb in (["pr", "create"], ["pr", "new"], ["mr", "create"]) and "--help" not in command.words


def _only_looks(git: GitCall) -> bool:
    lists = git.name in ("branch", "tag") and not git.options.operands
    return lists or git.is_dry_run or git.name in _LOOKING_GIT.split() or git.name == "push"


def _starts_branch(git: GitCall) -> bool:
    """At HEAD, so that the index and the files stay as they are."""
    creates = {"checkout": "-b -B", "switch": "-c -C --create"}.get(git.name, "")
    return git.options.has(creates) and not git.options.operands


def _takes_files(commit: GitCall) -> bool:
    return bool(commit.options.operands) or commit.options.has("-a --all")


def _blocking(cases: "Iterable[Case]") -> Iterator[Denial]:
    from gates.checks.runner import judge
    from gates.errors import CannotCheck

    for case in cases:
        report = judge(*case)
        if report.errors:
            raise CannotCheck(report.errors[0])
        if report.verdict == "blocked":
            yield from (as_denial(finding) for finding in report.findings if finding.severity == "error")


def _commit(
    session: Session,
    workspace: Workspace,
    repository: "Repository",
    git: GitCall,
    added: list[GitCall],
    written: set[str],
) -> "Iterator[Case]":
    from gates.changes.pending import pending_commit
    from gates.changes.worktree import Overlay, overlaid
    from gates.git.status import Entry, start_status, status

    options = git.options
    takers = [add for add in added if session.workspace_at(add.command.folder) is workspace]
    if options.has("-p --patch --interactive --pathspec-from-file") or not all(
        is_known(word) for taker in (*takers, git) for word in taker.options.operands
    ):
        return
    entries: list[Entry] = []
    for taker in (*takers, *([git] if _takes_files(git) else [])):
        tracked_only = taker is git or taker.options.has("-u --update")
        if taker.options.operands or tracked_only or taker.options.has("-A --all"):
            forced = not tracked_only and taker.options.has("-f --force")
            found = status(start_status(repository.git, taker.command.folder, taker.options.operands, ignored=forced))
            new = [entry for entry in entries if entry in found]
            entries = [] if taker is git and _is_partial(git) else entries
            entries += [entry for entry in found if entry.state != "??" or not tracked_only or entry in new]
    pending = pending_commit(repository, (session.call.client, "guard"), _message(workspace, git, written))
    blobs = Overlay(repository.root, repository.objects)
    yield overlaid(pending, blobs.on_disk(entries), blobs, only=_is_partial(git))


def _is_partial(commit: GitCall) -> bool:
    options = commit.options
    return options.has("-o --only") or (bool(options.operands) and not options.has("-i --include"))


def _message(workspace: Workspace, git: GitCall, written: set[str]) -> str:
    paragraphs = git.options.values("-m --message --trailer")
    for name in git.options.values("-F --file"):
        path = git.command.path(name)
        is_stale = os.path.realpath(path) in written
        saved = b"" if is_stale else workspace.on_disk(path) or b""
        paragraphs.append(git.command.stdin if name == "-" else saved.decode(errors="replace"))
    return shown("\n\n".join(paragraphs))


def _push(repository: "Repository", git: GitCall) -> "Iterator[Case]":
    from gates.changes.push import Update, pushed
    from gates.changes.shared import SharedBranches

    settings, branch = repository.settings, repository.branch
    chosen = (
        settings.get(key) for key in (f"branch.{branch}.pushremote", "remote.pushdefault", f"branch.{branch}.remote")
    )
    remote, *refspecs = git.options.operands or [next(filter(None, chosen), "origin")]
    refs = {ref.name: ref.commit for ref in repository.refs}
    if git.options.has("--all --branches"):
        refspecs = [name for name in refs if name.startswith("refs/heads/")]
    elif not refspecs and not git.options.has("--tags"):
        to_upstream = settings.get("push.default") in ("upstream", "tracking")
        refspecs = ["HEAD:" + (settings.get(f"branch.{branch}.merge", "") if to_upstream else "")]
    updates = []
    for source, _, target in (refspec.removeprefix("+").partition(":") for refspec in refspecs):
        name = (target or source).removeprefix("refs/heads/")
        name = (branch or "") if name in ("HEAD", "@") else name
        tip = repository.find_commit(source) if source and is_known(source + target) else None
        if tip and name and not git.options.has("-d --delete"):
            is_branch = target or f"refs/heads/{name}" in refs
            ref = name if name.startswith("refs/") else f"refs/{'heads' if is_branch else 'tags'}/{name}"
            updates.append(Update(ref, refs.get(f"refs/remotes/{remote}/{name}", "0"), tip))
    yield from pushed(repository, updates, SharedBranches.of_clone(repository, remote, local=False), remote)


def _pull_request(repository: "Repository", command: Command) -> "Iterator[Case]":
    from gates.changes.ranges import branch_case
    from gates.changes.shared import SharedBranches

    options = Options(command.arguments, _PULL_REQUEST_VALUES)
    name = (options.value("-H --head") or repository.branch or "HEAD").rpartition(":")[2]
    tip, shared = repository.find_commit(name), SharedBranches.of_clone(repository)
    base = tip and (shared.find(options.value("-B --base")) or shared.nearest([tip], other_than=name))
    if tip and base:
        # A draft may be as unfinished as a push of its branch may.
        stage: Stage = "push" if options.has("-d --draft") else "review"
        reviewed = [other.commit for other in shared.tips if other.name != name]
        yield branch_case(repository, f"{base}..{name}", tip, base.commit, name=name, stage=stage, reviewed=reviewed)
