import os
import shlex
import sys
from argparse import ArgumentParser, Namespace

from gates.errors import CannotCheck


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "An agent's client starts this command; `gates init --agent NAME` registers it."
    parser.add_argument("folder", nargs="?", metavar="FOLDER", help="the repository (default: the one around here)")


def run(arguments: Namespace) -> int:
    if arguments.folder is not None and not os.path.isdir(arguments.folder):
        raise CannotCheck(f"{arguments.folder} is not a folder", "give the repository's folder")
    try:
        from gates.mcp.server import serve
    except ImportError as error:  # also from version 1 of the SDK, which lacks these modules
        raise CannotCheck(
            f"`gates mcp` needs the extra `mcp`, with version 2 of the SDK ({error})", _remedy()
        ) from None
    serve(arguments.folder)
    return 0


def _remedy() -> str:
    from gates.install.source import find_source

    source = find_source(None)
    requirement = f"git-gates[mcp] @ {source.requirement}" if source else "/path/to/git-gates[mcp]"
    return f"run `{shlex.join([sys.executable, '-m', 'pip', 'install', requirement])}`"
