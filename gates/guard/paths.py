"""The decisions that a path settles: outside the repository, protected, or part of how the gates are run."""

import os
from collections.abc import Iterator

from gates.guard.actions import paths_of
from gates.guard.model import Access, Denial, as_bytes
from gates.guard.places import Place, is_device, is_within
from gates.guard.session import Session
from gates.guard.shell.model import UNSET, shown
from gates.guard.workspace import Workspace
from gates.policy import Policy
from gates.protection import Protection, gates_entry, may_run_gates
from gates.protection.wiring import CODEX_CONFIG

_HOME_SECRETS = ("/.aws/credentials", "/.netrc", "/.git-credentials", "/.pgpass")
_HOOK_FOLDERS = (".husky", ".githooks")
_HOOK_MANAGERS = (".pre-commit-config.yaml", "lefthook.yml")
_WIRING_FOLDERS = (".claude", ".codex", ".cursor", ".gemini", ".opencode", ".github", ".gitlab")
_GIT_WIRING = ("hooks", "config", "gates")
_GIT_HISTORY = (".", "objects", "refs", "reftable", "logs", "modules", "worktrees", "head", "index", "packed-refs")
_ASK_A_PERSON = "ask the user to make this change; if a gate blocks you, fix what it reports"


def denials(session: Session, access: Access) -> Iterator[Denial]:
    for path in paths_of(access):
        if path.startswith(UNSET) and access.kind == "clear" and path.strip(UNSET + "*") == "/":
            remedy = "name the folder, or write ${NAME:?} so that the shell stops"
            yield Denial("rm-outside", "the variable is not set, so this would delete everything under /", remedy)
        elif not os.path.isabs(path):
            yield from _by_name(session.home, access, path)
        elif not is_device(path):
            for resolved in _resolved(access, path):
                yield from _at(session, access, resolved)


def _resolved(access: Access, path: str) -> list[str]:
    """A link is deleted itself, but read and written through: then its name and its target both count."""
    folder, name = os.path.split(path)
    if access.kind == "clear" and access.is_pattern and "*" in name and not name.strip("*?.[!^]"):
        return [os.path.realpath(folder)]  # all that a folder holds is as good as the folder
    itself = os.path.normpath(os.path.join(os.path.realpath(folder), name))
    if access.kind in ("delete", "clear") and name:
        return [itself]
    target = os.path.realpath(itself)
    return [target] if target == itself else [itself] if is_device(target) else [target, itself]


def _at(session: Session, access: Access, path: str) -> Iterator[Denial]:
    place, name = session.places.locate(path), shown(path)
    if access.kind in ("clear", "delete") and (
        is_within(session.places.top, path) or place == ("tree", ".", place.top)
    ):
        yield Denial("rm-outside", f"this deletes the whole repository, at {name}", "name the folders to delete")
    elif place.kind == "git":
        yield from _in_git_folder(access, place.path)
    elif place.kind == "tree":
        yield from _in_tree(session, access, place)
    elif place.kind == "free":
        return
    elif access.kind == "read":
        is_secret = _holds_secrets(Policy(), path.lstrip("/"), path) or path.endswith(_HOME_SECRETS)
        if is_secret and not path.endswith((".pub", "/known_hosts")):
            yield _protected(access, name)
    elif access.kind == "clear":
        remedy = "delete only inside the repository or a temp folder of your own; ask the user about anything else"
        yield Denial("rm-outside", f"this deletes {name}, which is outside the repository", remedy)
    elif access.kind != "disable" and not (session.places.is_temp_folder(path) and access.kind == "write"):
        remedy = "work inside the repository or in a temp folder, or ask the user to make this change"
        yield Denial("write-outside", f"{name} is outside the repository", remedy)


def _in_git_folder(access: Access, path: str) -> Iterator[Denial]:
    first = path.lower().partition("/")[0]
    if access.kind == "read" or path.endswith(".lock"):
        return
    if first in _GIT_WIRING and not path.endswith(".sample"):
        yield Denial("skip-hooks", f".git/{shown(path)} is part of how the gates are run", _ASK_A_PERSON)
    elif first in _GIT_HISTORY and (path != "." or access.kind != "write"):
        yield _history(f".git/{path}".removesuffix("/."))


def _history(path: str) -> Denial:
    return Denial(
        "rm-outside", f"{shown(path)} holds a repository's history", "use git's own commands, or ask the user"
    )


def _in_tree(session: Session, access: Access, place: Place) -> Iterator[Denial]:
    workspace, path = session.workspace(place.top), place.path
    yield from _by_name(workspace, access, path)
    if access.kind != "read" and (how := _rewiring(session, workspace, access, path)):
        yield Denial("gates-configuration", f"this {how}", _ASK_A_PERSON)


def _by_name(workspace: Workspace, access: Access, path: str) -> Iterator[Denial]:
    names = (path, path.replace("*", "")) if access.is_pattern and "*" in path else (path,)
    if access.kind != "read" and ".git" in path.lower().split("/") and not path.endswith(".lock"):
        yield _history(path)
    elif access.kind != "disable" and any(
        _holds_secrets(workspace.policy, name, os.path.join(workspace.top, name)) for name in names
    ):
        yield _protected(access, shown(path))


def _holds_secrets(policy: Policy, path: str, on_disk: str) -> bool:
    holds = Protection(policy).holds_secrets
    # A folder is protected if even code in it would be. A virtual environment may be called `.env`.
    return (holds(path) and not os.path.isdir(on_disk)) or (holds(f"{path}/") and holds(f"{path}/module.py"))


def _protected(access: Access, name: str) -> Denial:
    if access.kind == "read":
        remedy = "use its example file or the code that reads it, or ask the user for what you need to know"
        return Denial("protected-read", f"{name} is protected, since it may hold secrets", remedy)
    remedy = "put placeholders in an example file such as .env.example, and ask the user to make this change"
    return Denial("protected-path", f"{name} is protected, since it may hold secrets", remedy)


def _rewiring(session: Session, workspace: Workspace, access: Access, path: str) -> str | None:
    """How the access would change the gates' configuration or the way they are run, if it would."""
    configures = Protection(workspace.policy).configures_gates(path)
    if access.kind != "write":
        if configures or path.lower() in _HOOK_MANAGERS or path.lower().partition("/")[0] in _HOOK_FOLDERS:
            return f"takes away {shown(path)}, which the hooks need"
        lost = next(_wiring_under(workspace, path), None)
        return lost and f"takes away {lost}, which the gates need"
    if not (configures or may_run_gates(path)):
        return None
    old = workspace.on_disk(path)
    new = new_content(workspace, access, old)
    before = old if configures else gates_entry(path, old)
    if new is None:
        unseen = configures or before is not None
        return f"changes {path}, which the gates need, in a way that cannot be checked beforehand" if unseen else None
    if before == (new if configures else gates_entry(path, new)):
        return None
    # Where there is no policy yet, an agent may set the gates up, and revise what it has set up.
    created = session.memory.get("created", [])
    switches_off = b"disableAllHooks" in new or path.lower() == CODEX_CONFIG
    if not workspace.has_policy and (before is None or path in created) and not switches_off:
        session.memory.set("created", sorted({*created, path}))
        return None
    return f"edits {path}, the gates' configuration" if configures else f"changes the gates' own entry in {path}"


def _wiring_under(workspace: Workspace, path: str) -> Iterator[str]:
    yield from (file for file in workspace.policy.scan_rule_files if file.startswith(f"{path}/"))
    files = [path]
    if path.partition("/")[0] in _WIRING_FOLDERS:
        for folder, folders, names in os.walk(os.path.join(workspace.top, path)):
            folders[:] = set(folders) - {"node_modules", "worktrees"}
            files += [os.path.relpath(os.path.join(folder, name), workspace.top).replace(os.sep, "/") for name in names]
    yield from (file for file in files if may_run_gates(file) and gates_entry(file, workspace.on_disk(file)))


def new_content(workspace: Workspace, access: Access, old: bytes | None) -> bytes | None:
    """What a write would leave in the file. None if that cannot be told."""
    if access.source:
        old = workspace.on_disk(access.source)
    if access.content is None:
        return old if access.source else None
    new = access.content((old or b"").decode(errors="surrogateescape"))
    return None if new is None else as_bytes(new)
