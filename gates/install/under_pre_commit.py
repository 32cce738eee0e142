"""What `gates hook` does differently when pre-commit or prek calls it, and when it runs beside them.

They pass file names and variables in place of git's arguments and input, and they also call hooks outside git.
This is on a hook's path, so it imports late.
"""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

from gates import hooks
from gates.errors import CannotCheck
from gates.git import Repository
from gates.model import Report

ONE_REF = "pre-commit showed the gates only one ref of this push; see `gates doctor`"
_RECEIPT = "git-gates-push"  # in the git folder: the outcome of the whole push, for the hook that runs next


def is_caller() -> bool:
    return os.environ.get("PRE_COMMIT") == "1"


def leave_receipt(repository: Repository, report: Report) -> None:
    """Tells pre-commit's own hook that every ref of this push has been judged."""
    if "PRE_COMMIT_RUNNING_LEGACY" in os.environ or "PREK_RUNNING_LEGACY" in os.environ:
        with open(os.path.join(repository.git_dir, _RECEIPT), "w", encoding="ascii") as file:
            file.write(f"{os.getppid()} {report.exit_status}")


def pre_commit(repository: Repository, files: Sequence[str], read_input: Callable[[], str]) -> Report:
    if "GIT_INDEX_FILE" in os.environ:  # git sets it for a commit's hooks
        return hooks.pre_merge_commit(repository, (), read_input)
    if report := _given_range(repository):
        return report
    from gates.api import run_check, run_scan
    from gates.git.setup import staged_paths, tracked_paths, unstaged_paths

    staged = staged_paths(repository)
    if staged and set(files) <= staged - unstaged_paths(repository):  # a plain `pre-commit run`
        return run_check(repository, None, staged=True)
    present = [path for path in files or tracked_paths(repository) if os.path.lexists(path) and not os.path.isdir(path)]
    if not present:
        raise CannotCheck("nothing is staged and there is no tracked file to scan", "`git add` some files first")
    return run_scan(None, present, False, (), (), "info")


def commit_msg(repository: Repository, arguments: Sequence[str], read_input: Callable[[], str]) -> Report:
    if "GIT_INDEX_FILE" in os.environ:
        _guard_all_refs(repository)
    if not arguments:  # a top-level `exclude` or `files` has filtered the message's file out
        merging = any(name.startswith("GITHEAD_") for name in os.environ)
        arguments = [os.path.join(repository.git_dir, "MERGE_MSG" if merging else "COMMIT_EDITMSG")]
    return hooks.commit_msg(repository, arguments, read_input)


def pre_push(repository: Repository, arguments: Sequence[str], read_input: Callable[[], str]) -> Report:
    remote, ref = os.environ.get("PRE_COMMIT_REMOTE_NAME"), os.environ.get("PRE_COMMIT_REMOTE_BRANCH")
    if not (remote and ref):  # `pre-commit run --hook-stage pre-push`
        return _given_range(repository) or hooks.pre_push_unseen(repository, ())
    newly_guarded = _guard_all_refs(repository)
    # On a first push pre-commit gives no ids. FROM_REF is not the remote's tip for a new branch, so it is not used.
    tip = os.environ.get("PRE_COMMIT_TO_REF") or repository.commit(os.environ.get("PRE_COMMIT_LOCAL_BRANCH", "HEAD"))
    report = hooks.pre_push(repository, [remote], lambda: hooks.push_line(repository, remote, ref, tip))
    if newly_guarded and report.verdict == "passed" and not _others_pass(repository, remote, tip):
        cause = "pre-commit showed the gates one ref of this push, and this clone has others that may not pass"
        raise CannotCheck(cause, "push again: from now on every ref of a push is checked")
    return report if newly_guarded else report._replace(notes=(*report.notes, ONE_REF))


def _given_range(repository: Repository) -> Report | None:
    from gates.api import run_check

    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    return run_check(repository, f"{start}..{end}", staged=False) if start and end else None


def settled_push() -> int | None:
    """The exit status to give without checking, if the hook that sees every ref has judged this push or is about to."""
    with Repository() as repository:
        if "PRE_COMMIT_REMOTE_BRANCH" not in os.environ:
            return None
        if _is_registered(repository) and _is_guarded(repository):
            return 0
        path = os.path.join(repository.git_dir, _RECEIPT)
    try:
        with open(path, encoding="ascii") as file:
            parent, _, status = file.read().partition(" ")
    except FileNotFoundError:
        return None
    os.unlink(path)
    return int(status) if parent == str(os.getppid()) and status else None  # or it is left from another push


def _is_guarded(repository: Repository) -> bool:
    """Whether the hook that sees git's whole input is there, and can run."""
    from gates.install.scripts import Script

    path = _guard_path(repository)
    if "core.hookspath" in repository.settings or not os.access(path, os.X_OK):
        return False
    with open(path, "rb") as file:
        script = Script.of(os.fsdecode(file.read()))
    return script.runs_gates and os.access(script.interpreter or "", os.X_OK)


def _guard_all_refs(repository: Repository) -> bool:
    """Installs that hook, which a plain `pre-commit install` does not, or repoints it here. Whether it did."""
    if "core.hookspath" in repository.settings:
        return False
    with suppress(FileNotFoundError), open(_guard_path(repository), "rb") as file:
        if os.fsencode(sys.executable) in file.read() and os.access(file.name, os.X_OK):
            return False
    from gates.install import hook_files, hooks_path, scripts

    folder = hooks_path.default_folder(repository)
    path = hook_files.slot(folder, "pre-push")
    if not hooks_path.is_private(repository, folder) or os.path.basename(path) != os.path.basename(
        _guard_path(repository)
    ):
        return False
    script = scripts.Script.of(hook_files.read_hook(path))
    if script.runs_gates and not script.is_conditional:  # a native hook, which needs no help
        return False
    try:
        return hook_files.wrap(path, "pre-push", scripts.beside_pre_commit())
    except OSError:  # a push then says that it was checked only in part
        return False


def _guard_path(repository: Repository) -> str:
    return os.path.join(repository.common_dir, "hooks", "pre-push" if _is_registered(repository) else "pre-push.legacy")


def _is_registered(repository: Repository) -> bool:
    """In git's configuration, as prek does it from git 2.54. Git runs the hook's file afterwards."""
    return "hook.prek-managed-pre-push.event" in repository.settings


def _others_pass(repository: Repository, remote: str, tip: str) -> bool:
    """Whether the push would pass whichever other branches and tags it holds."""
    from gates.git.setup import local_refs

    others = {ref: id_ for ref, id_ in local_refs(repository).items() if id_ != tip}
    lines = "".join(hooks.push_line(repository, remote, ref, id_) for ref, id_ in others.items())
    try:
        return hooks.pre_push(repository, [remote], lambda: lines).verdict == "passed"
    except CannotCheck:
        return False


HOOKS: dict[str, hooks.Hook] = {"pre-commit": pre_commit, "commit-msg": commit_msg, "pre-push": pre_push}
