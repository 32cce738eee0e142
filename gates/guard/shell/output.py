"""What a command prints, as far as that can be told without running it."""

import os
import re
from collections.abc import Callable, Sequence

from gates.guard.shell.lexer import unescape
from gates.guard.shell.model import DOWNLOADED, UNKNOWN, Command, is_known
from gates.guard.shell.options import Options
from gates.guard.shell.wrappers import found
from gates.patterns import compiled

_DOWNLOADERS = frozenset(
    ("curl", "wget", "wget2", "fetch", "http", "https", "xh", "aria2c", "lynx", "nc", "ncat", "iwr", "irm")
) | {"invoke-webrequest", "invoke-restmethod"}
_CURL_VALUES = "-o -d -H -X -u -A -e -F -T -b -c -m -w -x -K -E -r -C -D --output --output-dir --data --header"
_WGET_VALUES = "-O -P -o -t -T -U --output-document --directory-prefix"


def printed(command: Command, read: Callable[[str], str]) -> str:
    """`read` gives a file's content, where the script itself has written it."""
    program, arguments = command.program, command.arguments
    if program == "echo":
        return _echo(arguments)
    if program == "printf":
        return _printf(arguments[arguments[:1] == ("--",) :])
    if program in ("", ":", "true", "false", "cd", "export", "set", "mkdir", "test", "[", "[["):
        return ""
    if program in _DOWNLOADERS or (program, *arguments[:1]) == ("gh", "api"):
        return DOWNLOADED
    if program == "tee":
        return command.stdin
    if program == "pwd":
        return command.folder
    if program == "find":
        return "\n".join(found(command))
    options = Options(arguments, "-p --tmpdir" if program == "mktemp" else "")
    operands = options.operands
    if program == "cat":
        return "".join(command.stdin if name == "-" else read(name) for name in operands or ["-"])
    if program == "ls" and not operands and not options.has("-l -d"):
        return "*\n"
    if program == "mktemp":
        folder = options.value("-p --tmpdir") or ("/tmp" if options.has("-t --tmpdir") or not operands else "")
        return os.path.join(folder, operands[0] if operands else "tmp.XXXXXX")
    if program == "base64" and options.has("-d -D --decode") and is_known(command.stdin):
        return _from_base64(command.stdin)
    if operands and (path := _path_from(command, options)) is not None:
        return path
    # Whatever is made from a download is still one.
    sources = (command.stdin, *map(read, operands))
    return DOWNLOADED if any(DOWNLOADED in source for source in sources) else UNKNOWN


def saved_downloads(command: Command) -> list[str]:
    """The files that a download goes to."""
    if command.program == "curl":
        options = Options(command.arguments, _CURL_VALUES)
        folder, names = options.value("--output-dir"), options.values("-o --output")
        by_address = options.has("-O --remote-name")
    elif command.program == "wget":
        options = Options(command.arguments, _WGET_VALUES)
        folder, names = options.value("-P --directory-prefix"), options.values("-O --output-document")
        by_address = not names and not options.has("--spider")
    else:
        return []
    if by_address:
        names += [url.partition("?")[0].rpartition("/")[2] or "index.html" for url in options.operands if "://" in url]
    return [os.path.join(folder or "", name) for name in names if name != "-"]


def _path_from(command: Command, options: Options) -> str | None:
    program, first = command.program, options.operands[0]
    if program == "dirname":
        return (os.path.dirname(first.rstrip("/")) or ".") if is_known(first) else UNKNOWN
    if program in ("realpath", "readlink"):
        return command.path(first)
    if program in ("which", "command"):
        return first
    if program == "ls" and options.has("-d"):
        return "\n".join(options.operands)
    if program == "git" and first == "rev-parse" and command.place == "here":
        from gates.guard.places import top_of

        top = top_of(command.folder) or UNKNOWN
        if options.has("--show-toplevel"):
            return top
        if options.has("--git-dir --git-common-dir --absolute-git-dir --git-path"):
            return os.path.join(top, ".git", *options.operands[1:2])
    return None


def _echo(arguments: Sequence[str]) -> str:
    flags = ""
    while arguments and arguments[0].startswith("-") and len(arguments[0]) > 1 and not arguments[0][1:].strip("neE"):
        flags, arguments = flags + arguments[0], arguments[1:]
    text = " ".join(arguments)
    return (unescape(text) if "e" in flags else text) + ("" if "n" in flags else "\n")


def _printf(arguments: Sequence[str]) -> str:
    if not arguments:
        return ""
    template, values = unescape(arguments[0]), list(reversed(arguments[1:]))

    def fill(match: re.Match[str]) -> str:
        return "%" if match[0] == "%%" else values.pop() if values else ""

    pieces = []
    while True:
        left = len(values)
        pieces.append(compiled(r"%%|%[-+ #\d.]*[a-zA-Z]").sub(fill, template))
        if len(values) in (0, left):
            return "".join(pieces)


def _from_base64(text: str) -> str:
    import binascii

    try:
        return binascii.a2b_base64(text).decode()
    except ValueError:
        return UNKNOWN
