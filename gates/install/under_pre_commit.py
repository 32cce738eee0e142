"""What `gates hook` does differently when pre-commit or prek calls it, and when it runs beside them.

They pass file names and variables in place of git's arguments and input, and they also call hooks outside git.
This is on a hook's path, so it imports late.
"""

import os
import sys
from collections.abc import Callable, Sequence

from gates import hooks
from gates.errors import CannotCheck
from gates.git import Repository
from gates.model import Report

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
    if "GIT_INDEX_FILE" in os.environ and os.path.exists(os.path.join(repository.common_dir, "hooks", "pre-push")):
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
    return report


def _given_range(repository: Repository) -> Report | None:
    from gates.api import run_check

    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    return run_check(repository, f"{start}..{end}", staged=False) if start and end else None


def take_receipt() -> int | None:
    """The exit status that this push has already been given."""
    with Repository() as repository:
        path = os.path.join(repository.git_dir, _RECEIPT)
    try:
        with open(path, encoding="ascii") as file:
            parent, _, status = file.read().partition(" ")
    except FileNotFoundError:
        return None
    os.unlink(path)
    return int(status) if parent == str(os.getppid()) and status else None  # or it is left from another push


def _guard_all_refs(repository: Repository) -> bool:
    """Installs the hook that sees git's whole input, which a plain `pre-commit install` does not. Whether it had to."""
    folder = os.path.join(repository.common_dir, "hooks")
    if "core.hookspath" in repository.settings:
        return False
    try:
        with open(os.path.join(folder, "pre-push.legacy"), "rb") as file:
            if os.fsencode(sys.executable) in file.read() and os.access(file.name, os.X_OK):
                return False
    except FileNotFoundError:
        pass
    from gates.install import hook_files, hooks_path, scripts

    folder = hooks_path.default_folder(repository)
    path = hook_files.slot(folder, "pre-push")
    if not hooks_path.is_private(repository, folder) or (os.path.lexists(path) and not path.endswith(".legacy")):
        return False
    return hook_files.wrap(path, "pre-push", scripts.beside_pre_commit())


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
