"""A trail read as an outside tool would read it."""

import json


def folder(repo):
    return repo.path / ".git" / "gates" / "audit"


def day_files(repo):
    return sorted(folder(repo).glob("*.jsonl"))


def entries(repo):
    lines = (line for path in day_files(repo) for line in path.read_text().splitlines())
    return [json.loads(line) for line in lines if not line.endswith("#torn")]


def verify(repo, *options):
    return repo.gates("audit", "--verify", *options)
