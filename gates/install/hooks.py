"""The part that is git's hooks. How the gates get in depends on whose folder git takes its hooks from."""

import os
from collections.abc import Iterator, Sequence

from gates.errors import CannotCheck
from gates.git import Repository
from gates.install import hook_files, hooks_path, lefthook, pre_commit, scripts
from gates.install.files import read_file, remove_file, shown, write_file
from gates.install.hook_status import hook_names, script_folder, status
from gates.install.part import Options
from gates.install.scripts import CLIENT_HOOKS, SERVER_HOOKS, Script

__all__ = ["install", "status", "uninstall"]


def install(repository: Repository, options: Options) -> Iterator[str]:
    names = hook_names(repository)
    if options.pre_commit and not repository.has_work_tree:
        raise CannotCheck("pre-commit does not run in a bare repository", "run `gates init` without --pre-commit")
    if options.pre_commit:
        yield from pre_commit.configure(repository, options)
    yield from pre_commit.install_scripts(repository)
    folder = hooks_path.active_folder(repository)
    if hooks_path.is_redirected(repository):
        yield from _redirect(repository, names)
    elif hooks_path.is_in_work_tree(repository, folder) and _are_shell_scripts(script_folder(folder), names):
        yield from _add_to_tracked(repository, script_folder(folder), names)
    elif hooks_path.is_private(repository, folder) and not _have_aliases(folder, names):
        yield from _add_to_private(repository, folder, names)
    else:
        yield from _redirect(repository, names)
    husky = os.path.join(repository.root, ".husky")
    # In a fresh clone, the first `npm install` is about to point git there.
    if _uses_husky(repository, husky) and _are_shell_scripts(husky, names):
        yield from _add_to_tracked(repository, husky, names)


def uninstall(repository: Repository) -> Iterator[str]:
    yield from hooks_path.restore(repository)
    yield from pre_commit.uninstall(repository)
    yield from lefthook.uninstall(repository)
    active, husky = hooks_path.active_folder(repository), os.path.join(repository.root, ".husky")
    for folder in dict.fromkeys((script_folder(active), hooks_path.default_folder(repository), husky)):
        if not (hooks_path.is_private(repository, folder) or hooks_path.is_in_work_tree(repository, folder)):
            continue
        for name in (*CLIENT_HOOKS, *SERVER_HOOKS):
            # pre-commit and lefthook rename the hook that they find.
            for path in (os.path.join(folder, name + suffix) for suffix in ("", ".legacy", ".old")):
                if outcome := hook_files.remove(path):
                    yield f"{outcome} {shown(repository, path)}"
        for kept in hook_files.clear_twin(folder):
            yield f"kept {shown(repository, kept)}: another file has taken its place"
    launcher = os.path.join(repository.common_dir, scripts.LAUNCHER)
    if os.path.isfile(launcher):
        remove_file(launcher, repository.common_dir)
        yield f"removed {shown(repository, launcher)}"


def _add_to_private(repository: Repository, folder: str, names: Sequence[str]) -> Iterator[str]:
    gated = pre_commit.gated_stages(repository)
    if repository.has_work_tree:
        yield from lefthook.install(repository)
    for name in names:
        path, starter = hook_files.slot(folder, name), scripts.this_installation()
        text, was_there = hook_files.read_hook(path), os.path.lexists(path) and not hook_files.has_block(path)
        if name in gated:
            if name != "pre-push":  # of which pre-commit shows a hook only one ref
                if Script.of(text).runs_gates and hook_files.shelter(path):
                    yield f"took the gates out of {shown(repository, path)}, since pre-commit runs them"
                continue
            starter = scripts.beside_pre_commit()
        if lefthook.is_its_script(text):
            if lefthook.RC_FILE not in text and hook_files.insert(path, name, starter):
                yield f"added the gates to {shown(repository, path)}"
        elif hook_files.wrap(path, name, starter):
            kept = hook_files.earlier_hook(path) if was_there else None
            yield f"wrote {shown(repository, path)}" + (f", which also runs {shown(repository, kept)}" if kept else "")


def _add_to_tracked(repository: Repository, folder: str, names: Sequence[str]) -> Iterator[str]:
    launcher = os.path.join(repository.common_dir, scripts.LAUNCHER)
    if write_file(launcher, scripts.launcher(), executable=True):
        yield f"wrote {shown(repository, launcher)}"
    for name in names:
        path = os.path.join(folder, name)
        if hook_files.insert(path, name, scripts.any_installation()):
            yield f"added the gates to {shown(repository, path)}"


def _redirect(repository: Repository, names: Sequence[str]) -> Iterator[str]:
    own, starter = hooks_path.own_folder(repository), scripts.this_installation()
    changes = [
        hook_files.wrap(os.path.join(own, name), name, starter, hooks_path.users_hook(repository, name))
        for name in names
    ]
    changes += [
        hooks_path.forward(repository, name) for name in hooks_path.users_hooks(repository) if name not in names
    ]
    if any(changes):
        yield f"wrote {shown(repository, own)}, whose hooks also run those in {hooks_path.users_value(repository)}"
    if hooks_path.active_folder(repository) != own:
        hooks_path.redirect(repository)
        yield f"set {hooks_path.KEY} to {shown(repository, own)}, for this repository only"


def _uses_husky(repository: Repository, folder: str) -> bool:
    package = read_file(os.path.join(repository.root, "package.json")) or b""
    return b"husky" in package and os.path.isdir(folder) and not os.path.islink(folder)


def _are_shell_scripts(folder: str, names: Sequence[str]) -> bool:
    """And each a file of its own, so that lines can be added to it."""
    paths = [os.path.join(folder, name) for name in names]
    plain = all(not os.path.islink(path) and scripts.is_shell(hook_files.read_hook(path)) for path in paths)
    return plain and not _have_aliases(folder, names)


def _have_aliases(folder: str, names: Sequence[str]) -> bool:
    """Whether another hook is a link to one of these, and would become the gates' script under the wrong name."""
    paths = [os.path.join(folder, name) for name in (os.listdir(folder) if os.path.isdir(folder) else ())]
    targets = {os.path.normpath(os.path.join(folder, os.readlink(path))) for path in paths if os.path.islink(path)}
    return any(os.path.join(folder, name) in targets for name in names)
