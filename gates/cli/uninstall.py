from argparse import ArgumentParser, Namespace

from gates.git import Repository
from gates.install.parts import PARTS
from gates.text import printable


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "A policy that has been edited or committed is kept."


def run(arguments: Namespace) -> int:
    changed = False
    with Repository() as repository:
        for part in reversed(PARTS):
            for line in part.uninstall(repository):
                print(printable(line))
                changed = True
    if not changed:
        print("the gates are not installed here")
    return 0
