"""The installed `gates` against the peers on PATH. docs/performance.md has the command and the current figures."""

import argparse
import bisect
import json
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.timing import Bench, Contender, Step, Timing
from gates.rules.filetypes import is_source
from tests.sandbox import AGENT_SHELL, CO_AUTHOR, DONE_PLAN, PLAN, TRAILER, leak

PLANTED = "planted_credential.py"
HISTORY_LENGTH = 3000
FOUND = (1,)  # the status of a scanner with a finding


@dataclass(frozen=True)
class Row:
    work: str
    goal: float
    folder: Path
    ours: Contender
    peers: Sequence[Contender]
    quick: bool = True


def one(name: str, *command: str, **options: object) -> Contender:
    return Contender(name, [Step([name, *command], **options)])


def ours(*command: str) -> Contender:
    return one("gates", *command, expect=PLANTED, statuses=FOUND)


def betterleaks(*command: str) -> Contender:
    return one("betterleaks", *command, "--no-banner", ".", expect=PLANTED, statuses=FOUND)


class Project:
    """A clone of a real repository that has adopted the gates, where an agent works on a branch."""

    def __init__(self, bench: Bench, source: Path) -> None:
        self.bench, self.folder = bench, bench.scratch / "project"
        bench.run(bench.scratch, "git", "clone", "-q", source, self.folder)
        self.git("checkout", "-qB", "main")
        bench.run(self.folder, "gates", "init")
        self.commit("Adopt the gates")
        self.git("update-ref", "refs/remotes/origin/main", "main")
        self.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
        self.git("switch", "-qc", "refunds")
        sources = [self.folder / path for path in self.git("ls-files", "-z").split("\0") if is_source(path)]
        self._sources = [path for path in sources if not path.is_symlink() and 2000 < path.stat().st_size < 40_000]
        self._edits = 0

    def git(self, *arguments: str) -> str:
        return self.bench.run(self.folder, "git", *arguments)

    def edit(self, files: int) -> None:
        """Adds 40 lines to each of some real source files, spread over the tree."""
        for _ in range(files):
            self._edits += 1
            with self._sources[self._edits * 97 % len(self._sources)].open("a") as file:
                file.writelines(f"total_{self._edits}_{line} = subtotal + {line}\n" for line in range(40))

    def write(self, path: str, text: str) -> None:
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(text)

    def commit(self, message: str) -> None:
        self.git("add", "-A")
        self.git("commit", "-q", "--no-verify", "-m", message)


def staged_rows(project: Project) -> Iterator[Row]:
    folder = project.folder
    project.write(PLAN, DONE_PLAN)
    project.commit(f"Plan refunds\n\n{CO_AUTHOR}\n{TRAILER}")
    project.edit(4)
    project.write(PLANTED, leak())
    project.git("add", "-A")
    yield Row("`gates scan --staged`, 5 files", 2, folder, ours("scan", "--staged"), [betterleaks("git", "--staged")])

    # The hooks are timed on a commit that passes, which is the one that runs both and is stamped.
    project.git("rm", "-qf", PLANTED)
    project.edit(1)
    project.git("add", "-A")
    message = folder / ".git/COMMIT_EDITMSG"
    env = AGENT_SHELL | {"GIT_EDITOR": ":", "GIT_INDEX_FILE": ".git/index"}

    def draft() -> None:
        message.write_text(f"feat: add refunds\n\n{CO_AUTHOR}\n")

    hooks = [
        Step([folder / ".git/hooks/pre-commit"], env=env),
        Step([folder / ".git/hooks/commit-msg", message], env=env),
    ]
    pair = [
        Step(["betterleaks", "git", "--staged", "--no-banner", "."]),
        Step(["commit-check", "-m", "--ai-attribution", "forbid", message], statuses=FOUND),
    ]
    peers = [Contender("betterleaks + commit-check", pair, draft)]
    yield Row("pre-commit and commit-msg, one agent commit", 2, folder, Contender("gates", hooks, draft), peers)


def guard_rows(project: Project) -> Iterator[Row]:
    source = project.folder / project.git("diff", "--cached", "--name-only").split("\n")[0]
    last_line = source.read_text().splitlines()[-1]
    calls = {
        "a shell call": ("Bash", {"command": "git status --short && python -m pytest -q tests | tail -20"}),
        "an edit": ("Edit", {"file_path": str(source), "old_string": last_line, "new_string": "total = 1"}),
    }
    for work, (tool, arguments) in calls.items():
        event = {"session_id": "s1", "cwd": str(project.folder), "hook_event_name": "PreToolUse", "tool_use_id": "t1"}
        payload = json.dumps(event | {"transcript_path": "t.jsonl", "tool_name": tool, "tool_input": arguments})
        peers = [one("nah", "_claude-hook", stdin=payload), one("cc-safety-net", "hook", "--coding-cli", stdin=payload)]
        yield Row(f"`gates guard`, {work}", 2, project.folder, one("gates", "guard", "claude", stdin=payload), peers)


def range_rows(project: Project) -> Iterator[Row]:
    folder = project.folder
    for number in range(19):
        project.edit(3)
        if number == 10:
            project.write(PLANTED, leak())
        project.commit(f"Refunds, step {number}\n\n{CO_AUTHOR}\n{TRAILER}")
    base, tip = project.git("rev-parse", "main", "HEAD").split()
    scanner = [betterleaks("git", "--log-opts=main..HEAD")]
    yield Row("`gates check`, 20 commits", 2, folder, ours("check"), scanner)

    update = f"refs/heads/refunds {tip} refs/heads/refunds {'0' * len(tip)}\n"
    push = Step([folder / ".git/hooks/pre-push", "origin", "url"], PLANTED, FOUND, update)
    yield Row("pre-push, 20 commits", 2, folder, Contender("gates", [push]), scanner)

    event, cache = project.bench.scratch / "event.json", project.bench.scratch / "empty-cache"
    request = {"number": 1, "base": {"ref": "main", "sha": base}, "head": {"ref": "refunds", "sha": tip}}
    event.write_text(json.dumps({"pull_request": request, "repository": {"default_branch": "main"}}))
    env = {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": "pull_request", "GITHUB_EVENT_PATH": str(event)}
    env |= {"GITHUB_STEP_SUMMARY": f"{event}.md", "XDG_CACHE_HOME": str(cache)}
    cold = Contender("gates", [Step(["gates", "ci"], PLANTED, FOUND, env=env)], lambda: shutil.rmtree(cache, True))
    gitleaks = one("gitleaks", "git", "--log-opts=main..HEAD", "--no-banner", "-v", ".", expect=PLANTED, statuses=FOUND)
    yield Row("`gates ci`, empty cache, 20 commits", 2, folder, cold, [gitleaks])


def tree_rows(project: Project) -> Iterator[Row]:
    options = ("--no-validate", "--no-update-check", "-q", "--git-history", "none", "--exclude", ".git")
    peers = [betterleaks("fs"), one("kingfisher", "scan", ".", *options, expect=PLANTED, statuses=(200,))]
    yield Row("`gates scan .`, the whole tree", 4, project.folder, ours("scan", "."), peers, quick=False)


def history_rows(bench: Bench, source: Path) -> Iterator[Row]:
    folder = bench.scratch / "history"
    bench.run(bench.scratch, "git", "clone", "-q", "--no-checkout", source, folder)

    def git(*arguments: str) -> str:
        return bench.run(folder, "git", *arguments)

    line = git("rev-list", "--first-parent", "--reverse", "HEAD").split()
    end = bisect.bisect(line, HISTORY_LENGTH, hi=len(line) - 1, key=lambda tip: int(git("rev-list", "--count", tip)))
    git("checkout", "-qfB", "benchmark", line[end])
    (folder / PLANTED).write_text(leak())
    git("add", PLANTED)
    git("commit", "-qm", "Plant a credential")
    size = f"{int(git('rev-list', '--count', 'HEAD')):,} commits"
    scan = one("gates", "scan", "--range", "HEAD", "--format", "json", expect=PLANTED, statuses=FOUND)
    yield Row(f"`gates scan --range HEAD`, {size}", 2, folder, scan, [betterleaks("git", "--log-opts=HEAD")], False)
    peers = [one("git", "log"), Contender(START_UP, [Step(["gates", "who", "HEAD~1..HEAD"])])]
    yield Row(f"`gates who`, {size}, start-up aside", 0.5, folder, one("gates", "who", "HEAD"), peers)


START_UP = "start-up"


def report(bench: Bench, row: Row, rounds: int) -> None:
    for peer in row.peers:
        if peer.missing:
            print(f"| {row.work} | | {peer.name}: {', '.join(peer.missing)} is not on PATH | | |")
    contenders = [row.ours, *(peer for peer in row.peers if not peer.missing)]
    timings = bench.race(row.folder, contenders, rounds if row.quick else max(3, rounds // 4))
    gates = timings.pop("gates")
    if start_up := timings.pop(START_UP, None):
        gates = Timing(
            [whole - part for whole, part in zip(gates.seconds, start_up.seconds, strict=True)], gates.megabytes
        )
    for name, peer in timings.items():
        cells = [f"{timing.median * 1000:,.0f} ms, {timing.megabytes:.0f} MB" for timing in (gates, peer)]
        ratio = f"{gates.times_faster_than(peer):.2f}x"
        print(f"| {row.work} | {cells[0]} | {name}: {cells[1]} | {ratio} | {row.goal:g}x |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tree", type=Path, help="a repository of about 7,000 files and a million lines")
    parser.add_argument("--history", type=Path, help="a repository of at least 3,000 commits")
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--only", default="", help="only the rows whose title holds this text")
    parser.add_argument("--keep", type=Path, help="build the inputs in this new folder and leave them, for profiling")
    arguments = parser.parse_args()
    if not (arguments.tree or arguments.history):
        parser.error("give --tree, --history or both")
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.keep:
            arguments.keep.mkdir()
        bench = Bench((arguments.keep or Path(scratch)).resolve())
        groups: list[Iterator[Row]] = []
        if arguments.tree:
            project = Project(bench, arguments.tree.resolve())
            groups += [rows(project) for rows in (staged_rows, guard_rows, range_rows, tree_rows)]
        if arguments.history:
            groups.append(history_rows(bench, arguments.history.resolve()))
        print("| work | gates | peer | ratio | goal |\n|---|---|---|---|---|")
        for row in (row for group in groups for row in group if arguments.only in row.work):
            report(bench, row, arguments.rounds)


if __name__ == "__main__":
    main()
