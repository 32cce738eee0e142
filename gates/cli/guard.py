import json
import sys
from typing import TYPE_CHECKING

from gates.guard.clients import CLIENTS
from gates.limits import MAX_GUARD_PAYLOAD_BYTES

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def configure(parser: "ArgumentParser") -> None:
    parser.epilog = "The client runs this, with its payload on standard input. `gates init --agent CLIENT` sets it up."
    parser.add_argument("client", choices=CLIENTS, metavar="CLIENT", help=", ".join(CLIENTS))


def run(arguments: "Namespace") -> int:
    """Always 0, with any denial in the reply: another status then means that the guard itself did not start."""
    from gates.guard.dispatch import respond

    reply, notice = respond(arguments.client, sys.stdin.buffer.read(MAX_GUARD_PAYLOAD_BYTES + 1))
    if reply:
        print(json.dumps(reply))
    if notice:
        print(notice, file=sys.stderr)
    return 0
