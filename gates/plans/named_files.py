"""Ticked tasks that name a file which is not there."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from gates.model import Task
from gates.rules.filetypes import language

# After such a task, the file that it names is rightly gone.
_REMOVAL = r"(?i)\b(?:delet|remov|renam|mov(?:e|ing)|drop|replac|retir|migrat|merg|no longer)|삭제|제거|이동|删除|削除"


def missing_files(tasks: Iterable[Task], paths: Iterable[str]) -> Iterator[tuple[Task, str]]:
    """Each task with the first file it names that no path ends with: plans name files from their own package."""
    by_name: dict[str, list[str]] = defaultdict(list)
    for path in paths:
        by_name[path.rpartition("/")[2]].append("/" + path)
    for task in tasks:
        for name in _named_files(task.text):
            if not any(path.endswith("/" + name) for path in by_name.get(name.rpartition("/")[2], ())):
                yield task, name
                break


def _named_files(text: str) -> Iterator[str]:
    if "." not in text or re.search(_REMOVAL, text):
        return
    for found in re.finditer(r"""[^\s`"'(),;:#]+""", text):
        word = found[0].strip("*").rstrip(".").removeprefix("./")
        *folders, name = word.split("/")
        # Without a folder, "Node.js" and `console.log` cannot be told from files, unless quoted as code.
        is_path = bool(folders) or (text[found.start() - 1 : found.start()] == "`" and name[:1].islower())
        is_plain = re.fullmatch(r"[\w./-]+", word) and all(part and "." not in part[1:] for part in folders)
        is_code = language(name) not in (None, "config") and len(name.rpartition(".")[0]) > 0
        if is_path and is_plain and (is_code or (folders and (language(name) or name.endswith(".md")))):
            yield word
