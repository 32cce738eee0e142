"""Which files a command reads, writes and deletes."""

import os
from collections.abc import Callable, Iterable, Iterator

from gates.guard.commands.git import GitCall, restored_paths
from gates.guard.commands.hazards import chmod_arguments, granted
from gates.guard.model import Access
from gates.guard.shell.model import Command, Output, is_known, shown
from gates.guard.shell.options import Options
from gates.patterns import compiled

# What a program does, as the kind of access and the path as it was typed.
Uses = Iterable[tuple[str, str]]

# Programs that show or take in what their operands hold. One that only uses a secret, as `ssh -i` does, is not here.
_READERS = (
    "cat tac nl head tail less more most bat batcat view strings xxd od hexdump base64 base32 cut paste uniq rev fold "
    "fmt pr column comm join diff sdiff colordiff cmp zcat iconv expand source . get-content gc type gpg"
)
_EDITORS = "vi vim nvim nano emacs ed ex pico sponge dos2unix unix2dos set-content add-content out-file"
# Programs whose first operand is a pattern or a script: the options that give it instead, and others with a value.
_GREP_VALUES = "-A -B -C -m -g -t -T --glob --iglob --type --include --exclude --exclude-dir --context --max-count"
_FILTERS = {
    **dict.fromkeys(("grep", "egrep", "fgrep", "rg", "ag", "ack"), ("-e -f --regexp --file", _GREP_VALUES)),
    **dict.fromkeys(("sed", "gsed"), ("-e -f --expression --file", "-l")),
    **dict.fromkeys(("awk", "gawk", "mawk"), ("-f", "-F -v -i")),
    **dict.fromkeys(("perl", "ruby"), ("-e -E", "-I -M -r")),
    "jq": ("-f --from-file", "--indent"),
    "yq": ("--from-file", "-o -p -I"),
}
_OUTPUT_OPTIONS = {
    "sort": "-o --output",
    "openssl": "-out -keyout",
    "patch": "-o --output",
    **dict.fromkeys(("gcc", "g++", "cc", "clang", "pandoc"), "-o"),
}
# `s/old/new/` with any usual delimiter, and sed's `a`, `i` and `c` after an address.
_INSERTS = (
    r"(?<![a-zA-Z])s([/|#,@!:])(?:\\.|(?!\1).)*+\1(?P<replacement>(?:\\.|(?!\1).)*+)\1"
    r"|^(?:[\d$]++|/[^/]*+/) ?[aic][\\\s]*(?P<line>(?s:.*))"
)


def accesses(command: Command, git: GitCall | None) -> Iterator[Access]:
    command = git.command if git else command
    for output in command.outputs:
        yield _written(command, output)
    program = command.program
    if program in ("cp", "mv", "install", "ln", "rsync", "scp") or (git and git.name == "mv"):
        yield from _copies(command._replace(words=("mv", *git.arguments)) if git else command)
    uses = _git(git) if git else _USES[program](command) if program in _USES else _general(command)
    for kind, word in (*(("read", path) for path in command.inputs), *uses):
        if word and word != "-":
            added = _inserted(command) if kind == "write" and program in ("sed", "gsed", "perl") else ""
            yield Access(kind, command.path(word), added=added, is_pattern=True)  # type: ignore[arg-type]


def _inserted(command: Command) -> str:
    """The text that an in-place edit puts in. What it searches for is left out: that may be a secret on its way out."""
    matches = (match for word in command.arguments for match in compiled(_INSERTS).finditer(word))
    return shown("\n".join(match["replacement"] or match["line"] or "" for match in matches))


def _written(command: Command, output: Output) -> Access:
    text = shown(output.text)
    if not is_known(output.text) and not text.strip("…\n"):
        return Access("write", command.path(output.path), is_pattern=True)
    return Access("write", command.path(output.path), lambda old: old * output.appends + text, text, is_pattern=True)


def _each(kind: str, words: Iterable[str]) -> list[tuple[str, str]]:
    return [(kind, word) for word in words]


def _general(command: Command) -> Uses:
    program = command.program
    if program in _FILTERS:
        return _filter(command)
    if program in _OUTPUT_OPTIONS:
        options = Options(command.arguments, _OUTPUT_OPTIONS[program] + " -in -i -p")
        # A certificate and a public key are there to be shown.
        shows_key = options.operands[:1] in (["rsa"], ["pkey"], ["ec"], ["enc"]) and "-pubout" not in command.words
        reads = options.operands if program == "sort" else options.values("-in") * shows_key
        writes = options.values(_OUTPUT_OPTIONS[program]) + options.operands[:1] * (program == "patch")
        return _each("read", reads) + _each("write", writes)
    operands = Options(command.arguments, "-x -I --exclude" * program.endswith("diff")).operands
    if program in ("source", "."):
        operands = operands[:1]
    if program in _READERS.split():
        return _each("read", operands)
    return _each("write", operands) if program in _EDITORS.split() else ()


def _filter(command: Command) -> Uses:
    program = command.program
    script_options, valued = _FILTERS[program]
    words = list(command.arguments)
    for at in reversed(range(len(words))):
        if program == "jq" and words[at] in ("--arg", "--argjson"):  # these take a name and a value
            del words[at : at + 3]
    options = Options(words, f"{script_options} {valued}", "-i" * (program != "yq"))
    operands = [word for word in options.operands if word]  # BSD sed takes '' for "keep no backup"
    if program == "yq" and operands[:1] in (["e"], ["eval"]):
        operands = operands[1:]
    files = operands if options.has(script_options) else operands[1:]
    if valued is _GREP_VALUES:
        shows_nothing = options.has("-q -l -L -c --quiet --count --files-with-matches --files")
        chosen = [pattern for pattern in options.values("-g --glob --iglob --include") if not pattern.startswith("!")]
        return () if shows_nothing else _each("read", files + chosen)
    if options.has("-i --in-place --inplace"):
        return _each("write", files)
    return _each("read", files) if program not in ("perl", "ruby") or options.has("-n -p") else ()


def _copies(command: Command) -> Iterator[Access]:
    program = command.program
    valued = {
        "rsync": "-e -f --rsh --exclude --include --filter --exclude-from --files-from",
        "scp": "-i -P -o -F -J -l",
    }.get(program, "-t -S --target-directory --suffix" + " -m -o -g --mode --owner --group" * (program == "install"))
    options = Options(command.arguments, valued)
    sources, folder = options.operands, options.value("-t --target-directory") or None
    if program == "rsync" and options.has("-n --dry-run"):
        return
    if program == "install" and options.has("-d"):
        yield from (Access("write", command.path(word + "/")) for word in sources)
        return
    if folder is None and len(sources) < 2:
        return
    target = folder or sources.pop()
    is_remote = program in ("rsync", "scp") and ":" in target.partition("/")[0]
    into = folder or len(sources) > 1 or target.endswith("/") or os.path.isdir(command.path(target))
    if program == "rsync" and not is_remote and any(name.startswith("--del") for name, _ in options.given):
        whole = any(source.endswith(("/", "/.")) for source in sources)
        if whole and not options.has("--exclude --filter --exclude-from -f"):
            yield Access("clear", command.path(target))
    for source in sources:
        origin = command.path(source)
        if program != "ln":
            yield Access("delete" if program == "mv" else "read", origin, is_pattern=True)
        if not is_remote:
            destination = os.path.join(target, os.path.basename(source.rstrip("/"))) if into else target
            yield Access("write", command.path(destination), source=None if program == "ln" else origin)


def _remove(command: Command) -> Uses:
    if command.program in ("remove-item", "ri", "rd", "del") or "-recurse" in map(str.lower, command.arguments):
        words = [word for word in command.arguments if not word.startswith("-") and word.lower() not in ("/s", "/q")]
        return _each("clear", words)
    options = Options(command.arguments, "-n -s" * (command.program == "shred"))
    recursive = options.has("-r -R --r|ecursive") or command.program in ("rimraf", "trash", "trash-put")
    return () if options.has("--help") else _each("clear" if recursive else "delete", options.operands)


def _chmod(command: Command) -> Uses:
    mode, files = chmod_arguments(command)
    return _each("disable", files) if granted(mode)[1] & 0o500 else ()


def _dd(command: Command) -> Uses:
    pairs = (word.partition("=") for word in command.arguments)
    return [("read" if name == "if" else "write", path) for name, _, path in pairs if name in ("if", "of")]


def _tar(command: Command) -> Uses:
    words = list(command.arguments)
    words[:1] = [word if word.startswith("-") else "-" + word for word in words[:1]]
    options = Options(words, "-f -C -X -T --file --directory --exclude --exclude-from --files-from")
    folder = options.value("-C --directory") or "."
    if options.has("-x --extract") and not options.has("-O --to-stdout"):
        return [("write", folder + "/")]
    if options.has("-c -r -u --create"):
        members = (os.path.join(folder, word) for word in options.operands)
        return _each("write", options.values("-f --file")) + _each("read", members)
    return ()


def _zip(command: Command) -> Uses:
    words = command.arguments
    operands = Options(words[: words.index("-x")] if "-x" in words else words).operands
    return _each("write", operands[:1]) + _each("read", operands[1:])


def _unzip(command: Command) -> Uses:
    options = Options(command.arguments, "-d")
    return () if options.has("-l -p -t -v -Z") else [("write", (options.value("-d") or ".") + "/")]


def _curl(command: Command) -> Uses:
    data = "-d -F --data --data-binary --data-urlencode --form --json"
    options = Options(command.arguments, f"{data} -T --upload-file -H -X -o -u")
    sent = (value.partition("@") for value in options.values(data))
    attached = [path.partition(";")[0] for name, at, path in sent if at and (not name or name.endswith("="))]
    return _each("read", attached + options.values("-T --upload-file"))


def _ssh_keygen(command: Command) -> Uses:
    options = Options(command.arguments, "-f -t -b -C -N -P -F -R -E")
    return () if options.has("-l -y -e -F -L -B") else _each("write", options.values("-f"))


def _git(git: GitCall) -> Uses:
    name, options = git.name, git.options
    if name == "rm" and not git.is_dry_run and not options.has("--cached"):
        return _each("delete", options.operands)
    if name in ("checkout", "restore"):
        source, paths = restored_paths(git)
        return _each("write", paths) if source not in (None, "HEAD") else ()
    quiet = options.has("--stat --name-only --name-status --numstat --quiet -s -q -l -e -t")
    if name in ("show", "cat-file", "diff", "blame") or (name == "log" and options.has("-p --patch")):
        named = (word for word in options.operands if not word.startswith((":!", ":^", ":(")))
        return () if quiet else _each("read", (word.rpartition(":")[2] for word in named))
    return _each("read", options.operands[not options.has("-e -f") :]) if name == "grep" and not quiet else ()


def _creates(valued: str, ending: str = "") -> Callable[[Command], Uses]:
    return lambda command: _each("write", (word + ending for word in Options(command.arguments, valued).operands))


_USES: dict[str, Callable[[Command], Uses]] = {
    **dict.fromkeys(("rm", "unlink", "rmdir", "shred", "rimraf", "trash", "trash-put"), _remove),
    **dict.fromkeys(("remove-item", "ri", "rd", "del"), _remove),
    "touch": _creates("-d -r -t --date --reference"),
    "truncate": _creates("-s -r --size --reference"),
    "mkdir": _creates("-m --mode", "/"),
    "chmod": _chmod,
    "dd": _dd,
    "tar": _tar,
    "zip": _zip,
    "unzip": _unzip,
    "curl": _curl,
    "ssh-keygen": _ssh_keygen,
}
