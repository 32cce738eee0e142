from argparse import ArgumentParser, Namespace

from gates.git import Repository
from gates.install.part import Status
from gates.install.parts import PARTS
from gates.text import printable


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 if the gates run as they are set up, 1 if there is a problem."


def run(arguments: Namespace) -> int:
    with Repository() as repository:
        statuses = [status for part in PARTS for status in part.status(repository)]
    for status in statuses:
        show(status)
    return int(any(status.state == "problem" for status in statuses))


def show(status: Status) -> None:
    print(printable(f"{status.state:<8} {status.subject}: {status.detail}"))
    if status.fix:
        print(printable(f"{'':<8} {'add' if status.state == 'off' else 'fix'}: {status.fix}"))
