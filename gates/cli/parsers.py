"""The argument parsers: one command's, or all of them for `--help` and completion."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from functools import partial
from importlib import import_module

from gates import __version__
from gates.cli import COMMANDS

# Without a width, argparse imports shutil to ask the terminal for one.
_FORMATTER = partial(RawDescriptionHelpFormatter, width=100)


def command_parser(name: str) -> ArgumentParser:
    return _configured(ArgumentParser(f"gates {name}", formatter_class=_FORMATTER), name)


def whole_parser() -> ArgumentParser:
    parser = ArgumentParser(
        "gates",
        description="Holds agent-authored commits to a finished plan, a clean scan and a trailer that CI proves true.",
        epilog="Start with `gates init`. Exit status: 0 passed, 1 blocked, 2 could not check.",
        formatter_class=_FORMATTER,
    )
    parser.add_argument("--version", action="version", version=f"gates {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        _configured(commands.add_parser(name, help=summary, formatter_class=_FORMATTER), name)
    return parser


def _configured(parser: ArgumentParser, name: str) -> ArgumentParser:
    module = import_module(f"gates.cli.{name}")
    summary = COMMANDS[name]
    parser.description = f"{summary[0].upper()}{summary[1:]}."
    parser.set_defaults(run=module.run)
    module.configure(parser)
    return parser
