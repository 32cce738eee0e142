"""Seeded random histories. GATES_TEST_HISTORIES=N runs more of them."""

import os
import random
from collections import Counter
from itertools import count

import pytest

import gates
from gates.report import FORMATS
from tests.sandbox import AGENT_SHELL, DONE_PLAN, PLAN, fake_token, leak

HISTORIES = int(os.environ.get("GATES_TEST_HISTORIES", "60"))
PATHS = [f"src/{name}.py" for name in "abcde"]


def text_of(lines):
    """A line is a kind and a number. No two weak hashes share a number; a secret may be copied."""
    forms = {"secret": leak, "hash": "h{0} = hashlib.md5(data{0})\n".format, "plain": "v{0} = {0}\n".format}
    return "".join(forms[kind](number) for kind, number in lines)


def edited(tree, generator, numbers):
    tree = {path: list(lines) for path, lines in tree.items()}
    for _ in range(generator.randint(1, 3)):
        path, other = generator.sample(PATHS, 2)
        lines = tree.setdefault(path, [])
        action = generator.choice(
            ["plain"] * 4 + ["secret", "hash", "hash", "drop", "drop", "move", "copy", "rename", "delete"]
        )
        if action in ("plain", "secret", "hash"):
            lines.insert(generator.randint(0, len(lines)), (action, next(numbers)))
        elif action == "delete":
            del tree[path]
        elif action == "rename":
            tree[other] = tree.pop(path)
        elif lines:
            line = lines.pop(generator.randrange(len(lines)))
            if action == "copy" and line[0] == "secret":
                lines.append(line)
            if action != "drop":
                tree.setdefault(other, []).append(line)
    return tree


def merged(ours, theirs, generator):
    tree = {}
    for path in PATHS:
        mine, yours = ours.get(path, []), theirs.get(path, [])
        if lines := generator.choice([mine, yours, mine + [line for line in yours if line not in mine]]):
            tree[path] = lines
    return tree


def random_history(seed):
    """Commits as (branch, parents, tree), with parents as places in the list."""
    generator, numbers = random.Random(seed), count(seed * 1000)
    commits = [("main", [], edited(edited({}, generator, numbers), generator, numbers))]
    tips = dict.fromkeys(["main", "feature", "side"], 0)
    for branch in [*generator.choices(list(tips), k=generator.randint(1, 9)), "feature"]:
        parents, tree = [tips[branch]], commits[tips[branch]][2]
        other = tips[generator.choice(["main", "side"])]
        if branch != "main" and other != tips[branch] and generator.random() < 0.35:
            parents.append(other)
            tree = merged(tree, commits[other][2], generator)
            if generator.random() < 0.3:
                tree["src/merge.py"] = [(generator.choice(["secret", "hash"]), next(numbers))]
        else:
            tree = edited(tree, generator, numbers)
        tips[branch] = len(commits)
        commits.append((branch, parents, tree))
    return commits, tips


def import_history(repo, commits):
    stream = []
    for place, (branch, parents, tree) in enumerate(commits):
        stream.append(
            f"commit refs/heads/{branch}\nmark :{place + 1}\ncommitter P <p@shop.example> {place + 1} +0000\ndata 0\n"
        )
        stream += [f"{word} :{parent + 1}\n" for word, parent in zip(("from", "merge"), parents, strict=False)]
        stream.append("deleteall\n")
        stream += [
            f"M 644 inline {path}\ndata {len(text_of(lines))}\n{text_of(lines)}\n" for path, lines in tree.items()
        ]
    marks = repo.sandbox.root / "marks"
    repo.git("fast-import", "--quiet", f"--export-marks={marks}", input="".join(stream))
    return {line.split()[1]: int(line.split()[0][1:]) - 1 for line in marks.read_text().splitlines()}


def reference_findings(commits, tips):
    """The design's rule, on whole trees: (commit, kind) of each finding that stands."""

    def ancestors(place):
        return {place}.union(*map(ancestors, commits[place][1]))

    def content(place):
        return Counter(line for lines in commits[place][2].values() for line in lines if line[0] != "plain")

    findings = Counter()
    for place in ancestors(tips["feature"]) - ancestors(tips["main"]):
        parents = [content(parent) for parent in commits[place][1]]
        new = content(place) - parents[0]
        for line in new.elements():
            inherited = len(parents) > 1 and any(line in parent for parent in parents)
            if not inherited and (line[0] == "secret" or line in content(tips["feature"])):
                findings[place, line[0]] += 1
    return findings


@pytest.mark.usefixtures("in_process")
@pytest.mark.parametrize("seed", range(HISTORIES))
def test_a_ranges_findings_are_those_of_the_reference_model(sandbox, seed):
    repo, (commits, tips) = sandbox.repo(), random_history(seed)
    places = import_history(repo, commits)
    report = gates.check(repo.path, "main..feature")
    expected = reference_findings(commits, tips)
    kinds = {"secret": "secret", "crypto": "hash"}
    assert Counter((places[finding.commit], kinds[finding.category]) for finding in report.findings) == expected
    assert report.verdict == ("blocked" if expected else "passed")


@pytest.mark.parametrize("seed", range(HISTORIES // 12))
def test_what_the_hooks_stamp_ci_accepts_also_after_a_rebase_and_no_secret_gets_out(sandbox, repo, seed):
    generator, numbers = random.Random(seed), count()
    cache = sandbox.root / "cache"
    sandbox.env["XDG_CACHE_HOME"] = str(cache)
    repo.gates("init")
    tree = edited(
        edited({PATHS[0]: [("secret", next(numbers)), ("hash", next(numbers))]}, generator, numbers), generator, numbers
    )
    repo.commit({path: text_of(lines) for path, lines in tree.items()})
    repo.git("switch", "-qc", "feature")
    shown = [repo.try_commit({PLAN: DONE_PLAN}, env=AGENT_SHELL).output]
    for _ in range(10):
        attempt = edited(tree, generator, numbers)
        files = dict.fromkeys(tree) | {path: text_of(lines) for path, lines in attempt.items()}
        done = repo.try_commit(files, env=AGENT_SHELL)
        shown.append(done.output)
        tree = attempt if done.returncode == 0 else tree
        repo.git("stash", "-q")
    assert repo.git("rev-list", "--count", "main..") != "1"
    assert repo.errors("check") == []
    repo.git("switch", "-q", "main")
    repo.commit({"src/theirs.py": leak(next(numbers))})
    repo.git("rebase", "-q", "main", "feature")
    assert repo.errors("check") == []

    shown += [repo.gates("scan", "--range", "HEAD", "--format", name).output for name in FORMATS]
    kept = [path for folder in (cache, repo.path / ".git/gates") for path in folder.rglob("*") if path.is_file()]
    everything = "".join(shown).encode() + b"".join(path.read_bytes() for path in kept)
    assert b"SEC-" in everything
    assert [number for number in range(next(numbers)) if fake_token(number)[8:20].encode() in everything] == []
