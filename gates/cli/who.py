from argparse import ArgumentParser, Namespace
from functools import cache
from itertools import chain, islice

from gates.changes.case import governing_policy
from gates.changes.commits import attributed
from gates.git import Repository
from gates.git.history import list_commits
from gates.text import json_text, plural, printable


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "examples:\n  gates who main..HEAD\n  gates who HEAD --format json"
    parser.add_argument("revisions", nargs="*", metavar="REVS", help="as for git rev-list (default: HEAD)")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="what to write to standard output")


def run(arguments: Namespace) -> int:
    revisions = " ".join(arguments.revisions).split() or ["HEAD"]
    with Repository() as repository:
        listing = list_commits(repository.git, revisions)
        first = list(islice(listing, 1))  # rev-list gives the clearest account of a bad revision
        tips, excluded = repository.ends_of(revisions)
        before = repository.tree(excluded[0]) if excluded else None
        policy, _ = governing_policy(before, repository.tree(tips[0] if tips else None), ())
        commits = attributed(chain(first, listing), policy)[::-1]
    if arguments.format == "json":
        entries = [{"id": commit.id, "agent": commit.agent, "evidence": commit.evidence} for commit in commits]
        print(json_text({"schema": 1, "commits": entries}))
        return 0
    described = cache(lambda agent, evidence: printable(f"{agent or 'person':<14}  {evidence or ''}".rstrip()))
    lines = [f"{commit.id:.12}  {described(commit.agent, commit.evidence)}" for commit in commits]
    by_agents = sum(commit.agent is not None for commit in commits)
    print("\n".join([*lines, f"{by_agents:,} of {plural(len(commits), 'commit')} by agents"]))
    return 0
