"""Dependency installs, which the audit trail lists by themselves."""

from gates.guard.shell.interpreters import family
from gates.guard.shell.model import Command
from gates.guard.shell.options import Options

_NODE_VERBS = ("install", "i", "add", "ci", "update", "up", "upgrade")
_VERBS = {
    "pip": ("install",),
    "pipx": ("install", "inject"),
    "uv": ("add", "sync", "install"),
    "poetry": ("add", "install", "update"),
    **dict.fromkeys(("npm", "yarn", "pnpm", "bun"), _NODE_VERBS),
}
_VALUES = (
    "-C -F --cwd --dir --prefix --filter --workspace --directory --project --python "
    "--index-url --extra-index-url --registry"
)


def installed(command: Command) -> list[str] | None:
    """The packages and requirement files that it names. None if it installs nothing."""
    program = family(command)
    if program not in _VERBS:
        return None
    options = Options(command.arguments, _VALUES + {"npm": " -w", "pip": " -i", "uv": " -i"}.get(program, ""))
    words = options.operands
    if words[:1] in (["pip"], ["tool"], ["global"], ["workspace"]):
        words = words[2 if words[0] == "workspace" else 1 :]
    if options.has("--help -h --version --dry-run"):
        return None
    installs = words[0] in _VERBS[program] if words else program == "yarn" and not options.has("-v")
    return words[1:] if installs else None
