"""The `gates` command. Each subcommand is a module with `configure(parser)` and `run(arguments) -> int`.

Start-up is most of a hook's time, so only the module that is asked for is imported, and only its parser is built.
"""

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
}

COULD_NOT_CHECK = 2
INTERRUPTED = 130


def main() -> int:
    """The one error boundary: whatever goes wrong ends as could-not-check with a cause, never as a pass."""
    try:
        for stream in (sys.stdout, sys.stderr):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
        status = _dispatch(sys.argv[1:])
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        _complain("interrupted")
        return INTERRUPTED
    except Exception as error:
        from gates.errors import explain

        _complain(explain(error))
        return COULD_NOT_CHECK


def _dispatch(words: list[str]) -> int:
    from gates.cli.parsers import command_parser, whole_parser

    parser = command_parser(words.pop(0)) if words and words[0] in COMMANDS else whole_parser()
    arguments = parser.parse_args(words)
    status: int = arguments.run(arguments)
    return status


def _complain(text: str) -> None:
    from gates.report.text import error_lines

    try:
        sys.stdout.flush()
    except (OSError, AttributeError):
        # Or Python would try again on exit, and report that with a status of its own.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    try:
        print("\n".join(error_lines(text)), file=sys.stderr, flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
