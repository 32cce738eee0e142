import os
import sys
from argparse import ArgumentParser, Namespace
from functools import partial

from gates.changes.files import policy_on_disk
from gates.limits import MEBIBYTE
from gates.rules.scanner import Scanner
from gates.rules.stream import masked


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "examples:\n  gates mask < app.log > shareable.log\n  kubectl logs -f deploy/api | gates mask"


def run(arguments: Namespace) -> int:
    mask = partial(Scanner(policy_on_disk().scan_rules).mask, emails=True)
    for lines in masked(iter(partial(os.read, sys.stdin.fileno(), MEBIBYTE), b""), mask):
        sys.stdout.buffer.write(lines)
        sys.stdout.buffer.flush()
    return 0
