"""From what an agent names to files, none of them outside the repository."""

import os
import re

from gates.changes.case import Case
from gates.changes.files import working_files
from gates.errors import CannotCheck
from gates.git import Repository
from gates.limits import MAX_GLOB_ALTERNATIVES
from gates.pathset import translate
from gates.policy import POLICY_FILE


def case_for(repository: Repository, target: str) -> Case:
    """The files on disk that a file, folder or glob stands for."""
    path = inside(repository, target)
    targets = [path] if os.path.lexists(os.path.join(repository.root, path)) else _matches(repository, path)
    if not targets:
        raise CannotCheck(f"{target} matches no file or folder", "give a path from the repository's root, or a glob")
    inside(repository, POLICY_FILE)
    case = working_files(repository, targets, repository.root)
    # Git goes on listing the files of a folder that a link has replaced.
    for folder in {os.path.dirname(file.path) for file in case.change.commits[0].files}:
        inside(repository, folder)
    return case._replace(change=case.change._replace(label=target))


def inside(repository: Repository, target: str) -> str:
    """The path from the root, with `..` and links resolved. What is refused does not depend on what exists outside."""
    if "\0" in target:
        raise CannotCheck("a path cannot hold a NUL character", "give a path from the repository's root")
    path = os.path.relpath(os.path.realpath(os.path.join(repository.root, target)), repository.root)
    parts = path.lower().split(os.sep)
    if parts[0] == ".." or ".git" in parts:
        raise CannotCheck(
            f"{target} is outside the repository's working files", "give a path from the repository's root"
        )
    return path.replace(os.sep, "/")


def _matches(repository: Repository, glob: str) -> list[str]:
    """Matched against git's list of files. A walk of the disk would follow links, outside or in circles."""
    try:
        patterns = [f"/{one}" if "/" in one else f"**/{one}" for one in _alternatives(glob)]
        expressions = [re.compile(expression, re.DOTALL) for expression, _ in translate(patterns)]
    except (ValueError, re.error):
        raise CannotCheck(f"{glob} is not a valid glob", "write it like src/**/*.py") from None
    _, listed, _ = repository.working_files(["."])
    matching = (path for path in listed if any(expression.search(path) for expression in expressions))
    places = ((path, os.path.join(repository.root, path)) for path in matching)
    # Named by itself, a link to a folder would be followed.
    return [
        path for path, place in places if os.path.exists(place) and not (os.path.islink(place) and os.path.isdir(place))
    ]


def _alternatives(glob: str) -> list[str]:
    """`*.{js,ts}` as `*.js` and `*.ts`."""
    globs = [glob]
    for one in globs:
        if braces := re.search(r"\{([^{}]*,[^{}]*)\}", one):
            globs += [one[: braces.start()] + choice + one[braces.end() :] for choice in braces[1].split(",")]
        if len(globs) > MAX_GLOB_ALTERNATIVES:
            raise CannotCheck("the glob has too many alternatives in braces", "name a folder, or use a simpler glob")
    return globs
