"""The `gates` command. Each subcommand is a module with `configure(parser)` and `run(arguments) -> int`.

Start-up is most of a hook's time, so only the module that is asked for is imported, and only its parser is built.
"""

import _signal
import gc
import os
import sys

COMMANDS = {
    "init": "write a policy and install the hooks",
    "doctor": "show what is wired up, what is not, and how to mend it",
    "uninstall": "take the gates out and restore what was there",
    "check": "run all gates on a range, on what is staged, or on this branch",
    "ci": "run all gates on what a CI system's event brings",
    "stamp": "check commits made without hooks, and add the trailer to those that pass",
    "scan": "scan files, what is staged, or history",
    "who": "tell which commits are an agent's, and by which mark",
    "plan": "start a plan, or show progress",
    "rules": "list the scan's rules, or explain one",
    "mask": "copy standard input to standard output with secrets and personal data masked",
    "audit": "show or verify the audit trail",
    "guard": "run as a coding agent's hook",
    "mcp": "serve tools for agents over standard input and output",
    "hook": "run as one of git's hooks",
    "schema": "print the policy's JSON Schema, for an editor",
    "completion": "print a shell's completion script",
}

_IN_A_HURRY = ("hook", "guard", "check", "scan", "ci")
_ABOUT_STAGED = frozenset({"--staged", "pre-commit", "pre-merge-commit", "commit-msg"})

COULD_NOT_CHECK = 2
INTERRUPTED = 130


def main() -> None:
    # Collecting garbage on the way, and freeing every object on the way out, would be a sixth of a hook's time.
    gc.set_threshold(200_000)
    if hasattr(_signal, "SIGCHLD"):  # a caller may have had it ignored, which would lose git's exit status
        _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
    os._exit(_run(sys.argv[1:]))


def _run(words: list[str]) -> int:
    """The one error boundary: whatever goes wrong ends as could-not-check with a cause, never as a pass."""
    try:
        for stream in (sys.stdout, sys.stderr):
            if stream is None:
                raise OSError(0, "standard output or standard error is closed")
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
        status = _dispatch(words)
        sys.stdout.flush()
        sys.stderr.flush()
        if patterns := sys.modules.get("gates.patterns"):
            patterns.keep_new()
        return status
    except KeyboardInterrupt:
        _complain("interrupted")
        return INTERRUPTED
    except Exception as error:
        from gates.errors import explain

        _complain(explain(error))
        return COULD_NOT_CHECK


def _dispatch(words: list[str]) -> int:
    name = words.pop(0) if words and words[0] in COMMANDS else None
    if name not in ("hook", "check", "scan"):
        return _run_command(name, words)
    from gates.git.repository import started_early

    with started_early(staged=not _ABOUT_STAGED.isdisjoint(words), refs=name != "scan"):
        return _run_command(name, words)


def _run_command(name: str | None, words: list[str]) -> int:
    if name in _IN_A_HURRY:
        from gates.cli.plain import PlainParser

        module, plain = __import__(f"gates.cli.{name}", fromlist=["run"]), PlainParser()
        module.configure(plain)
        if given := plain.parse(words):
            return int(module.run(given))
    from gates.cli.parsers import command_parser, whole_parser

    try:
        arguments = (command_parser(name) if name else whole_parser()).parse_args(words)
    except SystemExit as ending:  # after help or a usage error, whose output must be flushed like any other
        return int(ending.code or 0)
    return int(arguments.run(arguments))


def _complain(text: str) -> None:
    from contextlib import suppress

    from gates.report.text import error_lines

    with suppress(OSError, AttributeError):
        sys.stdout.flush()
    with suppress(OSError):
        print("\n".join(error_lines(text)), file=sys.stderr, flush=True)
