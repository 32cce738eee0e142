"""Lefthook rewrites its hooks on every `npm install`, and skips a command when it sees no files to give it.

So the gates go in through its `rc` setting: a file that each of its hooks reads first, with git's arguments and input.
"""

import os
import re
from collections.abc import Iterator

from gates.git import Repository
from gates.install.files import read_file, shown, write_file
from gates.install.part import Status
from gates.install.scripts import CLIENT_HOOKS, block, this_installation

RC_FILE = "git-gates.rc"
_RC_WORD = f'"$(git rev-parse --git-common-dir)/{RC_FILE}"'
_SETTING = f"rc: '{_RC_WORD}' # runs git-gates in a clone that has had `gates init`"
_STEMS = ("lefthook", ".lefthook", ".config/lefthook")


def is_its_script(text: str) -> bool:
    return "call_lefthook" in text


def rc_path(repository: Repository) -> str:
    return os.path.join(repository.common_dir, RC_FILE)


def install(repository: Repository) -> Iterator[str]:
    configs = _configs(repository)
    if not configs:
        return
    cases = "".join(f"{name})\n{block(name, this_installation())};;\n" for name in CLIENT_HOOKS)
    if write_file(rc_path(repository), f'case "${{0##*/}}" in\n{cases}esac\n'):
        yield f"wrote {shown(repository, rc_path(repository))}"
    path, text = next(iter(configs.items()))
    has_rc = any(re.search(r"""^\s*["']?rc["']?\s*[:=]""", other, re.MULTILINE) for other in configs.values())
    newline = "\r\n" if "\r\n" in text else "\n"
    # A last line with no end gets one, and the setting goes without, so that uninstall restores every byte.
    edited = text + _SETTING + newline if text.endswith("\n") or not text else text + newline + _SETTING
    if not has_rc and path.endswith((".yml", ".yaml")) and _sets_rc(edited):
        write_file(path, edited)
        yield f"added the gates to {shown(repository, path)}"


def uninstall(repository: Repository) -> Iterator[str]:
    for path, text in _configs(repository).items():
        if write_file(path, re.sub(rf"{re.escape(_SETTING)}\r?\n|\r?\n{re.escape(_SETTING)}\Z", "", text)):
            yield f"restored {shown(repository, path)}"
    if os.path.exists(rc_path(repository)):
        os.unlink(rc_path(repository))
        yield f"removed {shown(repository, rc_path(repository))}"


def status(repository: Repository) -> Iterator[Status]:
    configs = _configs(repository)
    settings = [
        found for text in configs.values() for found in re.findall(r"^\s*\W?rc\W?\s*[:=].*", text, re.MULTILINE)
    ]
    if configs and not (settings and RC_FILE in settings[-1]):
        detail = "the gates are not in its `rc` setting, so the next `lefthook install` may drop them"
        own_rc = f"add this line to the file that `rc` names: [ ! -f {_RC_WORD} ] || . {_RC_WORD}"
        yield Status("warning", "lefthook", detail, own_rc if settings else f"set `rc` to '{_RC_WORD}'")


def _sets_rc(text: str) -> bool:
    import yaml

    try:
        return bool(yaml.safe_load(text)["rc"] == _RC_WORD)
    except (yaml.YAMLError, TypeError, KeyError):
        return False


def _configs(repository: Repository) -> dict[str, str]:
    """The main one first, then the personal one, which wins."""
    extensions = ("yml", "yaml", "json", "jsonc", "toml")
    names = (f"{stem}{kind}.{extension}" for kind in ("", "-local") for stem in _STEMS for extension in extensions)
    contents = {path: read_file(path) for path in (os.path.join(repository.root, name) for name in names)}
    return {path: os.fsdecode(content) for path, content in contents.items() if content is not None}
