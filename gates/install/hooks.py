"""The part that is git's hooks."""

import os
from collections.abc import Iterator

from gates.errors import CannotCheck
from gates.git import Repository
from gates.install.files import read_file, shown, write_file
from gates.install.part import Options, Status
from gates.install.scripts import MARK, launcher


def _hooks(repository: Repository) -> Iterator[tuple[str, str, bytes | None]]:
    client = ("pre-commit", "pre-merge-commit", "commit-msg", "pre-push")
    for name in client if repository.has_work_tree else ("pre-receive",):
        path = os.path.join(repository.common_dir, "hooks", name)
        yield name, path, read_file(path)


def install(repository: Repository, options: Options) -> Iterator[str]:
    for name, path, content in _hooks(repository):
        if content is not None and MARK.encode() not in content:
            raise CannotCheck(f"{shown(repository, path)} exists")
        if write_file(path, f"#!/bin/sh\n{MARK}\n" + launcher(f'hook {name} "$@"'), executable=True):
            yield f"wrote {shown(repository, path)}"


def uninstall(repository: Repository) -> Iterator[str]:
    for _, path, content in _hooks(repository):
        if MARK.encode() in (content or b""):
            os.unlink(path)
            yield f"removed {shown(repository, path)}"


def status(repository: Repository) -> Iterator[Status]:
    for name, path, content in _hooks(repository):
        if MARK.encode() in (content or b""):
            yield Status("ok", name, shown(repository, path))
        else:
            yield Status("problem", name, "the gates are not installed", "gates init")
