"""The installed `gates` on generated input of a usual size and of ten times that: `python -m benchmarks.scale`."""

import argparse
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path

from benchmarks.timing import Bench, Contender, Step
from gates.report import FORMATS
from tests.sandbox import AGENT_SHELL, CO_AUTHOR, OPEN_PLAN, WEAK_HASH, leak

PLANTED = "planted_credential.py"
# Real code, so that the rules' triggers fire as often as they do in a project.
SOURCES = [path.read_text() for path in sorted(Path(sysconfig.get_path("stdlib")).glob("[a-z]*.py"))]
LINES_A_FILE = 200

Work = Callable[[Bench, Path, int], Iterator[tuple[str, Contender]]]


def source_files(count: int) -> Iterator[tuple[str, str]]:
    lines = cycle("".join(SOURCES).splitlines(keepends=True))
    for number in range(count):
        yield f"src/p{number // 100}/m{number}.py", f"# {number}\n" + "".join(next(lines) for _ in range(LINES_A_FILE))


def write(folder: Path, files: Iterator[tuple[str, str]]) -> None:
    for name, text in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def import_commits(bench: Bench, folder: Path, branch: str, message: str, files: Iterator[tuple[str, str]]) -> None:
    with tempfile.NamedTemporaryFile("w") as stream:
        stream.write(f"reset refs/heads/{branch}\nfrom refs/heads/main^0\n")
        for name, text in files:
            stream.write(f"commit refs/heads/{branch}\ncommitter Bench <bench@shop.example> 1700000000 +0000\n")
            stream.write(f"data {len(message)}\n{message}\nM 644 inline {name}\ndata {len(text.encode())}\n{text}\n")
        stream.flush()
        bench.run(folder, "sh", "-c", 'git fast-import --quiet < "$0"', stream.name)


def gates(*arguments: str, expect: str = "", **options: object) -> Contender:
    return Contender("gates", [Step(["gates", *arguments], expect, (0, 1), **options)])


def history(bench: Bench, folder: Path, scale: int) -> Iterator[tuple[str, Contender]]:
    edits = ((f"src/p{n % 30}/m{n % 900}.py", text) for n, (_, text) in enumerate(source_files(3000 * scale)))
    import_commits(bench, folder, "work", "Change", iter([*edits, (PLANTED, leak())]))
    yield "`scan --range`, 3,000 commits", gates("scan", "--range", "work", "--format", "json", expect=PLANTED)
    yield "`who`, 3,000 commits", gates("who", "work")


def tree(bench: Bench, folder: Path, scale: int) -> Iterator[tuple[str, Contender]]:
    write(folder, iter([*source_files(1_000_000 * scale // LINES_A_FILE), (PLANTED, leak())]))
    yield "`scan .`, a million lines", gates("scan", "--format", "json", expect=PLANTED)
    call = "import gates; print([finding.path for finding in gates.scan('.').findings])"
    yield "`gates.scan()`, the same", Contender("gates", [Step([sys.executable, "-c", call], PLANTED)])


def staged(bench: Bench, folder: Path, scale: int) -> Iterator[tuple[str, Contender]]:
    write(folder, iter([*source_files(500 * scale), (PLANTED, leak())]))
    bench.run(folder, "git", "add", "-A")
    yield "pre-commit hook, 500 staged files", gates("hook", "pre-commit", expect=PLANTED, env=AGENT_SHELL)
    if shutil.which("pre-commit"):
        bench.run(folder, "gates", "init", "--pre-commit")
        config = "repos: [{repo: local, hooks: [{id: gates, name: gates, language: system, entry: %s}]}]"
        (folder / ".pre-commit-config.yaml").write_text(config % "gates hook pre-commit, require_serial: true")
        bench.run(folder, "git", "add", "-A")
        hook = Step(
            [folder / ".git/hooks/pre-commit"], PLANTED, (1,), env=AGENT_SHELL | {"GIT_INDEX_FILE": ".git/index"}
        )
        yield "the same under pre-commit", Contender("gates", [hook])


def plans(bench: Bench, folder: Path, scale: int) -> Iterator[tuple[str, Contender]]:
    write(folder, ((f"docs/plan/task-{number}/plan.md", OPEN_PLAN * 15) for number in range(50 * scale)))
    yield "`plan status`, 50 plans", gates("plan", "status", expect="task-49")


def stamp(bench: Bench, folder: Path, scale: int) -> Iterator[tuple[str, Contender]]:
    notes = ((f"notes/{number}.md", f"{number}\n") for number in range(100 * scale))
    import_commits(bench, folder, "unstamped", f"Note\n\n{CO_AUTHOR}\n", notes)

    def unstamp() -> None:
        bench.run(folder, "git", "branch", "-f", "work", "unstamped")

    yield "`stamp`, 100 commits", Contender("gates", [Step(["gates", "stamp", "main..work"], "stamped")], unstamp)


def formats(bench: Bench, folder: Path, scale: int) -> Iterator[tuple[str, Contender]]:
    import_commits(bench, folder, "work", "Hash", ((f"m{number}.py", WEAK_HASH * 100) for number in range(20 * scale)))
    for name in FORMATS:
        yield (
            f"`check --format {name}`, 2,000 findings",
            gates("check", "main..work", "--format", name, expect="CRY-001"),
        )


def mask(bench: Bench, folder: Path, scale: int) -> Iterator[tuple[str, Contender]]:
    text = "".join(text for _, text in source_files(500 * scale)) + leak()
    yield "`mask`, 100,000 lines", gates("mask", expect="••••", stdin=text)


WORKS: tuple[Work, ...] = (history, tree, staged, plans, stamp, formats, mask)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("works", nargs="*", help=", ".join(work.__name__ for work in WORKS))
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    print("| work | as stated | ten times that | growth |\n|---|---|---|---|")
    for work in (work for work in WORKS if work.__name__ in (arguments.works or [work.__name__])):
        timings = {}
        for scale in (1, 10):
            with tempfile.TemporaryDirectory() as scratch:
                bench, folder = Bench(Path(scratch)), Path(scratch, "project")
                bench.run(bench.scratch, "git", "init", "-q", "--initial-branch=main", folder)
                bench.run(folder, "git", "commit", "-q", "--allow-empty", "-m", "Start")
                for title, contender in work(bench, folder, scale):
                    timings.setdefault(title, []).append(bench.race(folder, [contender], arguments.rounds)["gates"])
        for title, (small, large) in timings.items():
            cells = " | ".join(f"{timing.median:.2f} s, {timing.megabytes:.0f} MB" for timing in (small, large))
            print(f"| {title} | {cells} | {large.median / small.median:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
