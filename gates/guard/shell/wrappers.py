"""Programs that run another program, and which one."""

import os
from collections.abc import Callable, Sequence
from itertools import takewhile

from gates.guard.shell.model import UNKNOWN, Command, is_assignment
from gates.guard.shell.options import Options

SHELLS = frozenset(("sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish", "csh", "tcsh"))

# A wrapper's options that take a value, and how many operands of its own come before the command.
_PREFIXES = {
    "sudo": ("-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir", 0),
    "doas": ("-u -C", 0),
    "env": ("-u -C -S -P --unset --chdir --split-string", 0),
    "command": ("", 0),
    "builtin": ("", 0),
    "exec": ("-a", 0),
    "nohup": ("", 0),
    "setsid": ("", 0),
    "busybox": ("", 0),
    "unbuffer": ("", 0),
    "chronic": ("", 0),
    "noglob": ("", 0),
    "time": ("-f -o --format --output", 0),
    "nice": ("-n --adjustment", 0),
    "ionice": ("-c -n --class --classdata", 0),
    "stdbuf": ("-i -o -e", 0),
    "caffeinate": ("-t -w", 0),
    "strace": ("-e -o -s -p", 0),
    "xvfb-run": ("-n -s -e", 0),
    "sshpass": ("-p -f", 0),
    "cross-env": ("", 0),
    "dotenv": ("-e -f -v -c", 0),
    "npx": ("-p -c --package --call", 0),
    "direnv": ("", 2),
    "bunx": ("-p --package", 0),
    "uvx": ("-p --python --from --with", 0),
    "timeout": ("-k -s --kill-after --signal", 1),
    "gtimeout": ("-k -s --kill-after --signal", 1),
    "taskset": ("", 1),
    "chrt": ("", 1),
}
_RUNNERS = {
    **dict.fromkeys(("uv", "poetry", "pipenv", "pdm", "hatch", "pipx", "rye", "pixi", "conda", "op"), ("run",)),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bundle", "mise", "asdf"), ("exec", "dlx")),
}
_RUNNER_VALUES = "-n -p --name --python --with --project --directory --package --extra --group --env-file"
_CONTAINER_VALUES = (
    "-e -u -w -v -p -f -n -c -H -l --env --env-file --user --workdir --volume --publish --name --network --entrypoint "
    "--file --project-name --profile --namespace --container --context --platform --mount --index --label"
)


def inner(command: Command) -> list[Command] | None:
    """The commands that this one starts, or None if it is no wrapper."""
    program = command.program
    if program in _PREFIXES:
        return _after_prefix(command)
    if program in _RUNNERS and command.arguments[:1] and command.arguments[0] in _RUNNERS[program]:
        words = Options(command.words[2:], _RUNNER_VALUES, first=True).operands
        return [command._replace(words=("python", *words) if words[:1] == ["-"] else tuple(words))]
    if program.startswith("python") and command.arguments[:1] == ("-m",):
        return [command._replace(words=command.words[2:])]
    return _OTHERS[program](command) if program in _OTHERS else None


def _as_script(command: Command, text: str) -> Command:
    return command._replace(words=("sh", "-c", text))


def _after_prefix(command: Command) -> list[Command] | None:
    program = command.program
    valued, own = _PREFIXES[program]
    options = Options(command.arguments, valued, first=True)
    if program == "command" and options.has("-v -V"):
        return None
    if program == "npx" and (script := options.value("-c --call")):
        return [_as_script(command, script)]
    words, env, folder = options.operands[own:], dict(command.env), command.folder
    if program == "env":
        words = (options.value("-S --split-string") or "").split() + words
        env |= dict.fromkeys(options.values("-u --unset"))
    if program in ("env", "sudo") and (moved := options.value("--chdir " + ("-C" if program == "env" else "-D"))):
        folder = command.path(moved)
    while words and (words[0] == "-" or is_assignment(words[0])):
        name, _, env[name] = words.pop(0).partition("=")
    if program == "sudo" and options.has("-s -i --shell --login") and not words:
        words = ["sh"]
    return [command._replace(words=tuple(words), env=env, folder=folder)]


def _fill(command: Command, words: Sequence[str], slot: str, item: str) -> Command:
    return command._replace(words=tuple(word.replace(slot, item) for word in words), stdin="")


def _xargs(command: Command) -> list[Command]:
    options = Options(command.arguments, "-I -J -n -L -P -d -a -E -s --max-args --max-procs", "-i", first=True)
    words = options.operands or ["echo"]
    slot = options.value("-I -J -i --replace")
    if slot is not None:
        return [_fill(command, words, slot or "{}", item) for item in command.stdin.splitlines() or [UNKNOWN]]
    items = command.stdin.replace("\0", " ").split() or [UNKNOWN]
    return [command._replace(words=(*words, *items), stdin="")]


def _parallel(command: Command) -> list[Command]:
    words = Options(command.arguments, "-j -n -N --jobs", first=True).operands
    split = words.index(":::") if ":::" in words else len(words)
    template = " ".join(words[:split])
    template += "" if "{}" in template else " {}"
    return [_as_script(command, template.replace("{}", item)) for item in words[split + 1 :] or command.stdin.split()]


def found(command: Command) -> list[str]:
    """What `find` would find, as paths. With no test, that includes the starting points themselves."""
    words = [word for word in command.arguments if word not in ("-H", "-L", "-P", "-E")]
    count = next((index for index, word in enumerate(words) if word.startswith(("-", "(", "!"))), len(words))
    starts, expression = words[:count] or ["."], words[count:]
    names = [
        name
        for before, test, name in zip(["", *expression], expression, expression[1:], strict=False)
        if test in ("-name", "-iname") and before not in ("!", "-not") and "-prune" not in expression
    ]
    if names:
        folder = "" if "-maxdepth" in expression else "**"
        return [os.path.join(start, folder, name) for start in starts for name in names]
    neutral = ("-delete", "-depth", "-print", "-print0", "-mindepth", "-maxdepth", "-xdev", "-type")
    tests = expression[: next((i for i, word in enumerate(expression) if word.startswith(("-exec", "-ok"))), None)]
    narrowed = any(word.startswith("-") and word not in neutral for word in tests) or "l" in tests
    return [os.path.join(start, UNKNOWN) if narrowed else start for start in starts]


def _find(command: Command) -> list[Command] | None:
    actions: list[Sequence[str]] = [("rm", "-r", "{}")] if "-delete" in command.arguments else []
    words = iter(command.arguments)
    for word in words:
        if word in ("-exec", "-execdir", "-ok", "-okdir"):
            action = list(takewhile(lambda word: word not in (";", "+"), words))
            # `find` goes down the tree itself, so a plain `rm` deletes as much as a recursive one.
            actions.append(["rm", "-r", *action[1:]] if action[:1] == ["rm"] else action)
    return [_fill(command, action, "{}", path) for action in actions for path in found(command)] or None


def _with_script(command: Command) -> list[Command] | None:
    options = Options(command.arguments, "-c -u -s -w --command --user --shell --run")
    script = options.value("-c --command --run")
    if script is None:
        return [command._replace(words=("sh",))] if command.program == "su" else None
    return [_as_script(command, script)]


def _flock(command: Command) -> list[Command]:
    words = Options(command.arguments, "-w -E --timeout", first=True).operands[1:]
    return [command._replace(words=("sh", *words) if words[:1] == ["-c"] else tuple(words))]


def _watch(command: Command) -> list[Command]:
    return [_as_script(command, " ".join(Options(command.arguments, "-n --interval", first=True).operands))]


def _ssh(command: Command) -> list[Command]:
    valued = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"
    words = Options(Options(command.arguments, valued, first=True).operands[1:], valued, first=True).operands
    remote = command._replace(place="host", folder=UNKNOWN, env={})
    return [_as_script(remote, " ".join(words)) if words else remote._replace(words=("sh",))]


def _container(command: Command) -> list[Command] | None:
    words = list(command.arguments)
    while (words := Options(words, _CONTAINER_VALUES, first=True).operands) and words[0] in ("compose", "container"):
        words = words[1:]
    if not words or words[0] not in ("exec", "run"):
        return None
    words = Options(words[1:], _CONTAINER_VALUES, first=True).operands[1:]
    words = Options(words, _CONTAINER_VALUES, first=True).operands
    return [command._replace(words=tuple(words), place="container", folder=UNKNOWN, env={})]


def _trap(command: Command) -> list[Command]:
    return [_as_script(command, script) for script in Options(command.arguments).operands[:1]]


def _windows_shell(command: Command) -> list[Command] | None:
    for index, word in enumerate(command.arguments, 2):
        if word.lower() in ("-c", "-command", "/c"):
            return [_as_script(command, " ".join(command.words[index:]))]
    return None


_OTHERS: dict[str, Callable[[Command], list[Command] | None]] = {
    "xargs": _xargs,
    "parallel": _parallel,
    "find": _find,
    "flock": _flock,
    "watch": _watch,
    "ssh": _ssh,
    "trap": _trap,
    **dict.fromkeys(("su", "runuser", "script", "nix-shell"), _with_script),
    **dict.fromkeys(("docker", "docker-compose", "podman", "nerdctl", "kubectl", "oc"), _container),
    **dict.fromkeys(("pwsh", "powershell", "cmd"), _windows_shell),
}
