"""Replays a repository's merged pull requests through the plan gate, as if its policy said `applies_to: everyone`.

    python benchmarks/replay_plans.py [--show] REPOSITORY...

A pull request is a first-parent commit of HEAD that GitHub made: a merge, whose own commits are judged, or a squash.
It carries a plan if it touches a plan file or a plan bears its branch's name. `--show` prints each of those that is
blocked, to be read: no script can tell a fair block from an unfair one.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator

from gates.changes.ranges import branch_case
from gates.checks import plan
from gates.checks.runner import judge
from gates.git import Repository
from gates.git.history import list_commits
from gates.model import Commit, Report
from gates.plans.written import plan_files
from gates.policy import Policy
from gates.report import render

POLICY = Policy(applies_to="everyone")


def pull_requests(repository: Repository) -> Iterator[tuple[str, Commit, str | None]]:
    """Each one's number, the commit that merged it, and its branch where that is recorded."""
    for commit in list_commits(repository.git, ["--first-parent", "HEAD"]):
        subject = commit.message.partition("\n")[0]
        if commit.parents and (merge := re.match(r"Merge pull request (#\d+) from [^/]+/(\S+)", subject)):
            yield merge[1], commit, merge[2]
        elif commit.parents and (squash := re.search(r"\((#\d+)\)$", subject)):
            yield squash[1], commit, None


def replay(repository: Repository, number: str, merged: Commit, branch: str | None) -> Report | None:
    """The gate's report, if the pull request carries a plan."""
    base, *tips = repository.git.start("rev-parse", f"{merged.id}^@").records()
    change = branch_case(repository, number, tips[0] if tips else merged.id, base, name=branch).change
    report = judge(change, POLICY, gates={"plan": plan.check})
    touched = any(plan_files((file for commit in change.commits for file in commit.files), POLICY))
    return report if touched or report.plans else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repositories", nargs="+", metavar="REPOSITORY")
    parser.add_argument("--show", action="store_true", help="print the errors of each blocked pull request")
    arguments = parser.parse_args()
    for path in arguments.repositories:
        counts: Counter[str] = Counter()
        with Repository(path) as repository:
            for number, merged, branch in pull_requests(repository):
                counts["pull requests"] += 1
                if (report := replay(repository, number, merged, branch)) is None:
                    continue
                errors = tuple(finding for finding in report.findings if finding.severity == "error")
                counts.update(["with a plan", *(["blocked"] if errors else []), *{f.rule for f in report.findings}])
                if errors and arguments.show:
                    print(f"== {number} {merged.id:.10}\n{render(Report(number, errors), 'text')}")
        print(f"{path}: " + ", ".join(f"{count} {name}" for name, count in counts.items()))


if __name__ == "__main__":
    main()
