"""Ticked tasks that name a file which is not there."""

from collections.abc import Iterable, Iterator

from gates.model import Task
from gates.patterns import compiled
from gates.rules.filetypes import language

# After such a task, the file that it names is rightly gone.
_REMOVAL = r"(?i)\b(?:delet|remov|renam|mov(?:e|ing)|drop|replac|retir|migrat|merg|no longer)|삭제|제거|이동|删除|削除"
_BUILT = ("dist/", "build/", "out/", "target/", "node_modules/")


def missing_files(tasks: Iterable[Task], paths: Iterable[str]) -> Iterator[tuple[Task, str]]:
    """Each task with the first file it names that no path ends with: plans name files from their own package."""
    named = [(task, list(_named_files(task.text))) for task in tasks]
    by_name: dict[str, list[str]] = {name.rpartition("/")[2]: [] for _, names in named for name in names}
    for path in paths if by_name else ():
        if (name := path[path.rfind("/") + 1 :]) in by_name:
            by_name[name].append("/" + path)
    for task, names in named:
        for name in names:
            if not any(path.endswith("/" + name) for path in by_name[name.rpartition("/")[2]]):
                yield task, name
                break


def _named_files(text: str) -> Iterator[str]:
    if "." not in text or compiled(_REMOVAL).search(text):
        return
    for found in compiled(r"""[^\s`"'(),;:#]+""").finditer(text):
        word = found[0].strip("*").rstrip(".").removeprefix("./")
        if _is_file_name(word, quoted=text[found.start() - 1 : found.start()] == "`"):
            yield word


def _is_file_name(word: str, *, quoted: bool) -> bool:
    """Of a file that would be committed: not an address, a pattern, an absolute path or a build's output."""
    if not compiled(r"(?:\.?[\w-]+/)*[\w-][\w.-]*\.[a-z]+").fullmatch(word) or word.startswith(_BUILT):
        return False
    if "/" in word:
        return language(word) is not None or word.endswith(".md")
    # With no folder, only code in backticks can be told from "Node.js" and from a file that the product writes.
    return quoted and language(word) not in (None, "config")
