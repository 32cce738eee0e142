"""The shell that starts the gates. In a hook it is one marked block, so that the rest of the file stays its owner's."""

import re
import shlex
import sys

from gates.tuples import NamedTuple

CLIENT_HOOKS = ("pre-commit", "pre-merge-commit", "commit-msg", "pre-push")
SERVER_HOOKS = ("pre-receive",)
SHEBANG = "#!/bin/sh\n"
LAUNCHER = "gates/bin/gates"  # in the git folder: how a tracked hook or setting finds this machine's installation

_BEGIN = "# >>> git-gates: written by `gates init`, removed by `gates uninstall`\n"
_END = "# <<< git-gates\n"
_WITH_INPUT = ("pre-push", "pre-receive")
_GONE = "error: git-gates is not installed, so nothing was checked. Install it and run `gates init`."
_START = f"""\
import sys
try:
    from gates.cli import main
except ImportError:
    print("{_GONE}", file=sys.stderr)
    sys.exit(2)
sys.exit(main())"""
# -E and -P keep the checked repository's own `gates.py` or `yaml.py` off the import path.
PYTHON_ARGUMENTS = ("-E", "-P", "-c", _START)
_VARIABLES = f"gates_python={shlex.quote(sys.executable)}\ngates_start={shlex.quote(_START)}\n"
_PYTHON = f'"$gates_python" {shlex.join(PYTHON_ARGUMENTS[:-1])} "$gates_start"'
_KEEP_INPUT = "gates_input=$(cat) || exit # git-gates and what follows each get a copy\n"
_REPLAY_INPUT = '[ -z "$gates_input" ] || exec <<GATES_INPUT\n$gates_input\nGATES_INPUT\n'
_STILL_CONFIGURED = "grep -qsE 'gates(-| hook )pre-push' .pre-commit-config.yaml .pre-commit-config.yml prek.toml"
_FAIL = f"{{ echo {shlex.quote(_GONE)} >&2; exit 2; }}"


class Starter(NamedTuple):
    preparation: str
    command: str  # stands for `gates`
    condition: str = ""  # without which the gates are left to another hook


def this_installation() -> Starter:
    """Works whatever PATH holds."""
    return Starter(f'{_VARIABLES}[ -x "$gates_python" ] || {_FAIL}\n', _PYTHON)


def any_installation() -> Starter:
    """For a tracked file, which must hold no path of this machine."""
    preparation = (
        f'gates="$(git rev-parse --git-common-dir)/{LAUNCHER}" # this clone\'s git-gates\n'
        f'[ -x "$gates" ] || gates=$(command -v gates) || {_FAIL}\n'
    )
    return Starter(preparation, 'env PYTHONPATH= "$gates"')


def beside_pre_commit() -> Starter:
    """Stands down if the gates are no longer configured, or if their environment is gone and must be built again."""
    return Starter(_VARIABLES, _PYTHON, f'[ -x "$gates_python" ] && {_STILL_CONFIGURED}')


def launcher() -> str:
    """A script that stands for `gates`, and fails with a remedy if the tool is gone."""
    starter = this_installation()
    return f'{SHEBANG}{_BEGIN}{starter.preparation}exec {starter.command} "$@"\n{_END}'


def block(name: str, starter: Starter, earlier: str | None = None, last: bool = False) -> str:
    """Runs the hook `name`, and the `earlier` hook (a shell word) if there is one. `last` if nothing follows it."""
    gates = f'{starter.command} hook --direct {name} "$@"'
    run_earlier = _call(earlier) if earlier else ""
    with_copy = f"printf '%s\\n' \"$gates_input\" | {gates} || exit\n"
    if name not in _WITH_INPUT:
        # The gates come second, to see what a formatter made of the files and the message.
        before, call, after = run_earlier, f"exec {gates}\n" if last else f"{gates} || exit\n", ""
    elif last and not earlier:
        stands_in_for_lfs = name == "pre-push" and not starter.condition
        before, call, after = "", _lfs_upload(with_copy) * stands_in_for_lfs + f"exec {gates}\n", ""
    else:
        # The gates come first, before another hook uploads or deploys anything.
        before, call = _KEEP_INPUT, with_copy
        after = (_REPLAY_INPUT + run_earlier) * bool(earlier) + _REPLAY_INPUT * (not last)
    if starter.condition:
        call = f"if {starter.condition}; then\n{call}fi\n"
    return f"{_BEGIN}{before}{starter.preparation}{call}{after}{_END}"


def _lfs_upload(gates: str) -> str:
    """Git LFS does not install its hook over another, and a push would then leave the large files behind."""
    return (
        'for lfs_objects in "${0%/*}"/../lfs/objects/??; do\n'
        '[ -d "$lfs_objects" ] && command -v git-lfs >/dev/null || break\n'
        f'{_KEEP_INPUT}{gates}{_REPLAY_INPUT}exec git lfs pre-push "$@"\n'
        "done\n"
    )


def forwarder(earlier: str) -> str:
    """For a hook that is none of the gates' business."""
    return _BEGIN + _call(earlier) + _END


def _call(earlier: str) -> str:
    return f'earlier_hook={earlier}\n[ ! -x "$earlier_hook" ] || "$earlier_hook" "$@" || exit\n'


class Script(NamedTuple):
    """A hook's text, cut where the gates' block is or would go."""

    head: str
    block: str
    tail: str

    @classmethod
    def of(cls, text: str) -> "Script":
        if found := re.search(r"^# >>> git-gates\b.*?^# <<< git-gates\b[^\n]*\n?", text, re.MULTILINE | re.DOTALL):
            return cls(text[: found.start()], found[0], text[found.end() :])
        # Up to version 8, husky.sh runs the whole script a second time, and exits.
        opening = re.search(r"^\s*(\.|source) .*/husky\.sh.*\n", text, re.MULTILINE) or re.match(r"#!.*\n", text)
        cut = opening.end() if opening else 0
        return cls(text[:cut], "", text[cut:])

    @property
    def is_only_ours(self) -> bool:
        return bool(self.block) and self.head == SHEBANG and not self.tail.strip()

    @property
    def runs_gates(self) -> bool:
        return " hook --direct " in self.block

    @property
    def is_conditional(self) -> bool:
        return _STILL_CONFIGURED in self.block

    @property
    def has_unreachable_tail(self) -> bool:
        return '\nexec "$gates_python"' in self.block and bool(self.tail.strip())

    def variable(self, name: str) -> str | None:
        """The shell word that the block assigns to `name`."""
        found = re.search(rf"^{name}=(.*)$", self.block, re.MULTILINE)
        return found[1] if found else None

    @property
    def interpreter(self) -> str | None:
        word = self.variable("gates_python")
        return "".join(shlex.split(word)) if word else None


def is_shell(text: str) -> bool:
    """Git and husky both give a script with no `#!` line to the shell."""
    if not text.startswith("#!"):
        return "\0" not in text
    return bool(re.match(r"#!.*[/ ](ba|da|k|z)?sh( .*)?\n", text))
