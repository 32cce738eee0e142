"""What a tool call asks for. The clients' tools differ in little but their names, so one table serves them all."""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from gates.guard.clients import text
from gates.guard.model import Access, Call

_SHELLS = ("bash", "shell", "run_shell_command", "powershell", "run_in_terminal", "exec_command", "monitor")
_PATCHES = ("apply_patch", "applypatch", "patch")
_READS = ("read", "readfile", "read_file", "read_many_files", "view", "view_image", "notebookread")
_SEARCHES = ("grep", "grep_search", "search_file_content", "rg")
_DELETES = ("delete", "delete_file")
_WRITES = (
    *("write", "write_file", "create", "create_file", "notebookedit", "edit", "multiedit", "replace", "strreplace"),
    *("str_replace", "str_replace_editor", "replace_string_in_file", "multi_replace_string_in_file"),
)

_PATH = ("file_path", "filePath", "path", "notebook_path", "absolute_path", "target_file", "dir_path")
_FOLDER = ("workdir", "dir_path", "working_directory", "directory")
_PATCH = ("patchText", "patch", "input", "command")
_CONTENT = ("content", "contents", "file_text")
_OLD = ("old_string", "oldString", "old_str")
_NEW = ("new_string", "newString", "new_str", "new_source", "insert_text")
_EVERYWHERE = ("replace_all", "replaceAll", "allow_multiple")
_PARTS = ("edits", "replacements")


def script(call: Call) -> str | None:
    """The text of a shell call."""
    tool = call.tool.lower()
    if tool not in _SHELLS:
        return None
    words = call.arguments.get("command")
    if isinstance(words, list):
        import shlex

        return shlex.join(map(str, words))
    command = text(call.arguments, "command", "cmd").removeprefix("\ufeff").replace("\0", "")
    return command.replace("\\", "/").replace("`\n", " ").replace("$env:", "$") if tool == "powershell" else command


def script_folder(call: Call) -> str:
    return os.path.join(call.folder, text(call.arguments, *_FOLDER))


def accesses(call: Call) -> Iterator[Access]:
    """What a file tool does."""
    tool, arguments = call.tool.lower(), call.arguments
    if tool in _PATCHES:
        from gates.guard import patches

        yield from patches.accesses(text(arguments, *_PATCH), call.folder)
        return
    name = text(arguments, *_PATH)
    path = _absolute(call, name)
    if tool in _SEARCHES and (files := text(arguments, "glob", "include", "include_pattern")):
        yield Access("read", os.path.join(path, files), is_pattern=True)
    if tool in _READS and isinstance(patterns := arguments.get("include") or arguments.get("paths"), list):
        yield from (Access("read", _absolute(call, str(pattern)), is_pattern=True) for pattern in patterns)
    if name and (tool in _READS or tool in _SEARCHES or (tool in _WRITES and arguments.get("command") == "view")):
        yield Access("read", path)
    elif name and tool in _DELETES:
        yield Access("clear" if os.path.isdir(path) else "delete", path)
    elif tool in _WRITES:
        for edit in _edits(arguments):
            if target := text(edit, *_PATH) or name:
                yield Access("write", _absolute(call, target), partial(_edited, edit), text(edit, *_CONTENT, *_NEW))


def with_new_text(call: Call, change: Callable[[str], str]) -> dict[str, Any] | None:
    """A file tool's arguments with the text that it would write changed. None for any other tool."""
    tool = call.tool.lower()
    if tool not in _WRITES + _PATCHES:
        return None

    def changed(arguments: Mapping[str, Any]) -> dict[str, Any]:
        result = dict(arguments)
        for key, value in arguments.items():
            if key in _PARTS and isinstance(value, list):
                result[key] = [changed(part) if isinstance(part, dict) else part for part in value]
            elif isinstance(value, str) and tool in _PATCHES:
                result[key] = "\n".join(change(line) if line[:1] == "+" else line for line in value.split("\n"))
            elif isinstance(value, str) and key in _CONTENT + _NEW:
                result[key] = change(value)
        return result

    return changed(call.arguments)


def _absolute(call: Call, path: str) -> str:
    return os.path.join(call.folder, os.path.expanduser(path))


def _edits(arguments: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    parts: list[object] = next((arguments[key] for key in _PARTS if isinstance(arguments.get(key), list)), [])
    return [part for part in parts if isinstance(part, dict)] or [arguments]


def _edited(edit: Mapping[str, Any], old: str) -> str | None:
    if any(isinstance(edit.get(key), str) for key in _CONTENT):
        return text(edit, *_CONTENT)
    before, after = text(edit, *_OLD), text(edit, *_NEW)
    if not before:
        return None if old else after
    if before not in old and "\r\n" in old:
        before, after = before.replace("\n", "\r\n"), after.replace("\n", "\r\n")
    everywhere = any(edit.get(key) for key in _EVERYWHERE)
    return old.replace(before, after, -1 if everywhere else 1) if before in old else None
