import os
import shlex
from argparse import ArgumentParser, Namespace

from gates.cli.doctor import show
from gates.git import Repository
from gates.git.setup import uncommitted_paths
from gates.guard.clients import CLIENTS
from gates.install import hooks, policy
from gates.install.part import EXTRA_WORKFLOWS, Options
from gates.install.parts import PARTS
from gates.policy import POLICY_FILE
from gates.text import printable


def configure(parser: ArgumentParser) -> None:
    parser.epilog = (
        "It never asks, keeps existing hooks and settings, and can be run again.\n\n"
        "examples:\n  gates init\n  gates init --pre-commit --github --agent claude"
    )
    parser.add_argument("--pre-commit", action="store_true", help="run the gates through pre-commit or prek")
    agent = f"run the guard in a coding agent: {', '.join(CLIENTS)}; may be repeated"
    parser.add_argument("--agent", action="append", default=[], choices=CLIENTS, metavar="NAME", help=agent)
    parser.add_argument("--github", action="store_true", help="write the workflow of the required check")
    parser.add_argument("--workflow", action="append", choices=EXTRA_WORKFLOWS, help="write this GitHub workflow too")
    parser.add_argument("--gitlab", action="store_true", help="add the check's job to .gitlab-ci.yml")
    parser.add_argument("--source", metavar="URL[@REV]", help="the git repository that others install git-gates from")


def run(arguments: Namespace) -> int:
    options = Options(
        source=arguments.source,
        github=arguments.github,
        gitlab=arguments.gitlab,
        workflows=tuple(arguments.workflow or ()),
        agents=tuple(arguments.agent),
        pre_commit=arguments.pre_commit,
    )
    with Repository() as repository:
        before = uncommitted_paths(repository)
        for part in PARTS:
            for line in part.install(repository, options):
                print(printable(line))
        written = sorted(uncommitted_paths(repository) - before)
        statuses = {part: list(part.status(repository)) for part in PARTS}
    for part, found in statuses.items():
        # That a new policy is not committed is said below, with the other files.
        expected = part is policy and POLICY_FILE in written
        for status in found:
            if status.state in ("warning", "problem") and not expected:
                show(status)
    failed = any(status.state == "problem" for status in statuses[hooks])
    print("the gates are not fully on" if failed else "the gates are on in this clone; `gates doctor` shows how")
    if paths := [os.path.relpath(os.path.join(repository.root, path)) for path in written]:
        print(printable(f"next: git add {shlex.join(paths)} && git commit"))
    return int(failed)
