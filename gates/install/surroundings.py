"""The part that `init` cannot change, and only `doctor` looks at: git, the clone and the cache."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile

from gates.cache import cache_folder
from gates.changes.shared import SharedBranches
from gates.git import Repository
from gates.git.setup import version
from gates.install.part import Options, Status

_OLDEST_GIT = (2, 39)


def install(repository: Repository, options: Options) -> Iterable[str]:
    return ()


def uninstall(repository: Repository) -> Iterable[str]:
    return ()


def status(repository: Repository) -> Iterator[Status]:
    number = version(repository)
    found = ".".join(map(str, number))
    if number < _OLDEST_GIT:
        yield Status("problem", "git", f"version {found} is too old", "install git 2.39 or newer")
    else:
        yield Status("ok", "git", f"version {found}")
    if repository.is_shallow:
        detail = "the clone is shallow, so a range that reaches past its end cannot be checked"
        yield Status("warning", "history", detail, "git fetch --unshallow")
    yield _default_branch(repository)
    yield from _cache()


def _default_branch(repository: Repository) -> Status:
    shared = SharedBranches.of_clone(repository) if repository.has_work_tree else SharedBranches.of_server(repository)
    if tip := shared.find(shared.default):
        return Status("ok", "default branch", str(tip))
    if repository.head is None and repository.branch in shared:
        return Status("ok", "default branch", f"{repository.branch}, which has no commit yet")
    remotes = [key[len("remote.") : -len(".url")] for key in repository.settings if re.match(r"remote\..*\.url$", key)]
    remote = shlex.quote("origin" if "origin" in remotes else min(remotes, default=""))
    fix = f"git fetch {remote} && git remote set-head {remote} --auto" if remotes else "git branch -m main"
    return Status("warning", "default branch", "none is known: there is no remote HEAD, main or master", fix)


def _cache() -> Iterator[Status]:
    try:
        os.makedirs(cache_folder(), mode=0o700, exist_ok=True)
        TemporaryFile(dir=cache_folder()).close()
    except OSError as error:
        detail = f"cannot write to {cache_folder()} ({error.strerror}), so every hook compiles its rules again"
        yield Status("warning", "cache", detail, "make it writable, or set XDG_CACHE_HOME to a folder that is")
