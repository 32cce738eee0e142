"""Running contenders in turn on the same input, in an environment built from nothing."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Step:
    """One process. Its output must hold `expect`, which shows that it found what was planted."""

    command: Sequence[str | Path]
    expect: str = ""
    statuses: Sequence[int] = (0,)
    stdin: str = ""
    env: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Contender:
    name: str
    steps: Sequence[Step]
    before_each: Callable[[], object] = lambda: None

    @property
    def missing(self) -> list[str]:
        return [str(step.command[0]) for step in self.steps if not shutil.which(step.command[0])]


@dataclass(frozen=True)
class Timing:
    seconds: list[float]
    megabytes: float  # the largest single process

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    def times_faster_than(self, other: "Timing") -> float:
        """The median of the ratios within each round, which cancels a machine's drift."""
        return statistics.median(theirs / ours for ours, theirs in zip(self.seconds, other.seconds, strict=True))


# A child's peak memory starts from its parent's, so a small process starts the command and reports on it.
_STOPWATCH = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
seconds = time.perf_counter() - started
os.write(int(sys.argv[1]), f"{seconds} {usage.ru_maxrss} {os.waitstatus_to_exitcode(status)}".encode())
"""


class Bench:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        (scratch / "home").mkdir()
        (scratch / "home/.gitconfig").write_text(
            "[user]\nname = Bench\nemail = bench@shop.example\n[gc]\nauto = 0\n[safe]\ndirectory = *\n"
        )
        self.env = {"HOME": str(scratch / "home"), "PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}

    def run(self, folder: Path, *command: str | Path, stdin: str = "") -> str:
        """For setting up; it must succeed."""
        done = subprocess.run(command, cwd=folder, env=self.env, input=stdin, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{command} failed:\n{done.stdout}{done.stderr}")
        return done.stdout.strip()

    def race(self, folder: Path, contenders: Sequence[Contender], rounds: int) -> dict[str, Timing]:
        """The first round warms the caches and is not counted."""
        laps: dict[str, list[tuple[float, float]]] = {contender.name: [] for contender in contenders}
        for _ in range(rounds + 1):
            for contender in contenders:
                contender.before_each()
                seconds, megabytes = zip(*(self._time(folder, step) for step in contender.steps), strict=True)
                laps[contender.name].append((sum(seconds), max(megabytes)))
        return {name: Timing([s for s, _ in runs[1:]], max(m for _, m in runs[1:])) for name, runs in laps.items()}

    def _time(self, folder: Path, step: Step) -> tuple[float, float]:
        with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as lap:
            stdin.write(step.stdin.encode())
            stdin.seek(0)
            command = [sys.executable, "-IS", "-c", _STOPWATCH, str(lap.fileno()), *step.command]
            streams = {"stdin": stdin, "stdout": output, "stderr": output, "pass_fds": [lap.fileno()]}
            subprocess.run(command, cwd=folder, env={**self.env, **step.env}, check=True, **streams)
            lap.seek(0)
            seconds, peak, status = map(float, lap.read().split())
            output.seek(0)
            found = not step.expect or any(step.expect.encode() in line for line in output)
            if status not in step.statuses or not found:
                output.seek(0)
                problem = f"exited {status:.0f}" if found else f"did not report {step.expect!r}"
                raise SystemExit(f"{step.command} {problem}:\n{output.read(3000).decode(errors='replace')}")
        return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)
