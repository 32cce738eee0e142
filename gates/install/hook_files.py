"""Putting the gates into one hook file, and taking them out again, with whatever was there still running.

A hook that was there moves to a twin of its folder. It keeps its name and its depth, and finds links to all its
old neighbours, so `basename "$0"`, `dirname "$0"` and a relative symbolic link all go on working.
"""

import filecmp
import os
import shlex
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from gates.install.files import read_file, write_file
from gates.install.scripts import SHEBANG, Script, Starter, block, forwarder

_TWIN = ".before-gates"


def read_hook(path: str) -> str:
    return "" if os.path.isdir(path) else os.fsdecode(read_file(path) or b"")


def is_pre_commit_script(path: str) -> bool:
    """pre-commit's or prek's. Both run `NAME.legacy` with git's input first, and leave it be when they reinstall."""
    text = read_hook(path)
    return "hook-impl" in text and "--hook-dir" in text and not os.path.islink(path)


def slot(folder: str, name: str) -> str:
    """The file in which the gates belong."""
    path = os.path.join(folder, name)
    return f"{path}.legacy" if is_pre_commit_script(path) else path


def has_block(path: str) -> bool:
    return not os.path.islink(path) and bool(Script.of(read_hook(path)).block)


def insert(path: str, name: str, starter: Starter) -> bool:
    """Into a shell script, ahead of its own commands. Whether anything changed."""
    script = Script.of(read_hook(path) if os.path.exists(path) else SHEBANG)
    return write_file(path, script.head + block(name, starter) + script.tail, executable=not os.path.exists(path))


def wrap(path: str, name: str, starter: Starter, earlier: str | None = None) -> bool:
    """In place of whatever is there, which becomes the earlier hook. Whether anything changed."""
    if has_block(path):
        script = Script.of(read_hook(path))
        earlier = earlier or script.variable("earlier_hook")
    else:
        script = Script(SHEBANG, "", "")
        if os.path.lexists(path):
            earlier = _keep(path)
    return _replace(path, script.head + block(name, starter, earlier, last=not script.tail.strip()) + script.tail)


def shelter(path: str) -> bool:
    """Leaves in this file no gates, only a call to the earlier hook, which may then be renamed with impunity."""
    if not os.path.lexists(path):
        return False
    if not has_block(path):
        return _replace(path, SHEBANG + forwarder(_keep(path)))
    script = Script.of(read_hook(path))
    if earlier := script.variable("earlier_hook"):
        return _replace(path, script.head + forwarder(earlier) + script.tail)
    return bool(remove(path))


def remove(path: str) -> str | None:
    """Takes the block out, and says what became of the file."""
    if not has_block(path):
        return None
    script = Script.of(read_hook(path))
    kept = earlier_hook(path)
    if not (kept and os.path.lexists(kept)):
        if script.is_only_ours:
            os.unlink(path)
            return "removed"
        write_file(path, script.head + script.tail)
        return "restored"
    if not script.is_only_ours:  # both are someone's work, and there is one name
        write_file(_free_name(f"{path}.edited"), script.head + script.tail)
    os.replace(kept, path)
    return "restored" if script.is_only_ours else "saved the later edits beside it, and restored"


def earlier_hook(path: str) -> str | None:
    """Where the hook that this one replaced is kept."""
    word = Script.of(read_hook(path)).variable("earlier_hook") or ""
    twin = os.path.dirname(path) + _TWIN
    return os.path.join(twin, word.rpartition("/")[2].rstrip("'")) if _TWIN in word else None


def unlinked_neighbours(folder: str) -> list[str]:
    twin = folder + _TWIN
    names = sorted(os.listdir(folder)) if os.path.isdir(twin) else []
    return [name for name in names if not os.path.lexists(f"{twin}/{name}") and not _is_irrelevant(f"{folder}/{name}")]


def clear_twin(folder: str) -> Iterator[str]:
    """Once the blocks are gone. Gives the files that cannot go back, because another has taken their name."""
    twin = folder + _TWIN
    for name in sorted(os.listdir(twin)) if os.path.isdir(twin) else ():
        kept, home = os.path.join(twin, name), os.path.join(folder, name)
        if _is_neighbour_link(kept) or _same(kept, home):
            os.unlink(kept)
        elif os.path.lexists(home):
            yield kept
        else:
            os.replace(kept, home)
    with suppress(OSError):
        os.rmdir(twin)


def _keep(path: str) -> str:
    """Copies first, so that an interruption leaves the hook where it was. Gives the copy as a shell word."""
    folder, name = os.path.split(path)
    kept = os.path.join(folder + _TWIN, name)
    os.makedirs(os.path.dirname(kept), exist_ok=True)
    if _is_neighbour_link(kept) or _same(kept, path):
        os.unlink(kept)
    elif os.path.lexists(kept):  # from an earlier `init`, whose hook another tool has since replaced
        os.replace(kept, _free_name(f"{kept}.replaced"))
    shutil.copy2(path, kept, follow_symlinks=False)
    return '"${0%/*}"' + shlex.quote(f"/../{os.path.basename(folder)}{_TWIN}/{name}")


def _replace(path: str, text: str) -> bool:
    linked = _link_neighbours(os.path.dirname(path))
    if has_block(path):
        return write_file(path, text, executable=True) or linked
    # In one step, and never through a link.
    write_file(f"{path}.draft", text, executable=True)
    os.replace(f"{path}.draft", path)
    return True


def _link_neighbours(folder: str) -> bool:
    names = unlinked_neighbours(folder)
    for name in names:
        os.symlink(f"../{os.path.basename(folder)}/{name}", f"{folder}{_TWIN}/{name}")
    return bool(names)


def _is_irrelevant(path: str) -> bool:
    return path.endswith(".sample") or has_block(path) or is_pre_commit_script(path)


def _is_neighbour_link(kept: str) -> bool:
    twin, name = os.path.split(kept)
    return os.path.islink(kept) and os.readlink(kept) == f"../{os.path.basename(twin).removesuffix(_TWIN)}/{name}"


def _same(one: str, other: str) -> bool:
    if os.path.islink(one) or os.path.islink(other):
        return os.path.islink(one) and os.path.islink(other) and os.readlink(one) == os.readlink(other)
    return os.path.isfile(one) and os.path.isfile(other) and filecmp.cmp(one, other, shallow=False)


def _free_name(path: str) -> str:
    return next(name for n in count() if not os.path.lexists(name := f"{path}{n or ''}"))
