"""What the audit trail costs: appending to a short and a long one, and summarising and verifying the long one.

python benchmarks/audit_log.py [--entries 1000000]

Exits 1 if the summary misses its budget of 10 seconds a million entries, or its memory grows with the trail.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle

from gates.audit import lines, writer

DAYS = 100
SECONDS_A_MILLION = 10
MEMORY_GROWTH = 1.2

# Timed inside a new process that has loaded what a hook has loaded by then.
FIRST_APPEND = """
import subprocess, time
from gates.checks.runner import Scanner
from gates.policy import Policy
Scanner().mask("")
started = time.perf_counter()
from gates.audit import record
record(".git", Policy(), "verdict", "pre-commit", "staged changes", "passed", "claude", branch="refunds", files=3)
print(time.perf_counter() - started)
"""

FIELDS = ("event", "agent", "action", "target", "outcome")
SAMPLES = (
    (("tool", "claude", "Bash", "pytest -q tests/billing/test_refunds.py -k retry", "passed"), {}),
    (("tool", "claude", "Edit", "src/billing/refunds.py", "passed"), {}),
    (("tool", "codex", "Read", ".env", "denied"), {"rules": ["protected-path"]}),
    (("install", "codex", "npm", "left-pad@1.3.0", "passed"), {}),
    (("verdict", None, "pre-commit", "staged changes", "passed"), {"branch": "refunds", "files": 3}),
    (("commit", "claude", "commit", "Retry refunds", "passed"), {"paths": ["src/billing/refunds.py", "README.md"]}),
)


def build(repository: str, count: int) -> int:
    """A repository whose trail has this many entries over the last days. Returns the trail's size."""
    subprocess.run(["git", "init", "-q", repository], check=True)
    folder = lines.folder_in(os.path.join(repository, ".git"))
    os.makedirs(folder)
    last, size = lines.Link(), 0
    for day in range(1, DAYS + 1):
        moment = writer.timestamp(days_ago=DAYS - day)
        bodies = cycle(
            lines.members({"time": moment, **dict(zip(FIELDS, values, strict=True)), "policy": "5f1c09ab77e2", **more})
            for values, more in SAMPLES
        )
        with open(lines.day_file(folder, moment[:10]), "wb") as file:
            while last.seq < count * day // DAYS:
                line, last = lines.chained(next(bodies), last)
                size += file.write(line)
    with open(os.path.join(folder, lines.HEAD), "wb") as file:
        file.write(lines.head_text(last, moment[:10]))
    return size


def measure(repository: str, count: int, *options: str) -> tuple[float, float]:
    """Runs `gates audit`, which must have read every entry. Returns its seconds and its peak memory in MB."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "gates", "audit", *options]
    with subprocess.Popen(command, cwd=repository, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status or f"{count:,} entries" not in output:
        sys.exit(f"gates audit did not read {count:,} entries:\n{output}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    name = " ".join(("gates audit", *options))
    print(
        f"{name}, {count:,} entries: {seconds:.2f} s ({usage.ru_utime + usage.ru_stime:.2f} s CPU), {megabytes:.0f} MB"
    )
    return seconds, megabytes


def first_append(repository: str) -> float:
    return float(subprocess.check_output([sys.executable, "-c", FIRST_APPEND], cwd=repository))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--entries", type=int, default=1_000_000)
    few, many = 1000, parser.parse_args().entries
    with tempfile.TemporaryDirectory() as scratch:
        short, long = os.path.join(scratch, "short"), os.path.join(scratch, "long")
        build(short, few)
        print(f"{many:,} entries take {build(long, many) / 1e6:.0f} MB in {DAYS} files")
        _, baseline = measure(short, few)
        seconds, megabytes = measure(long, many)
        measure(long, many, "--verify")
        runs = [(first_append(short), first_append(long)) for _ in range(21)]
    for count, times in zip((few, many), zip(*runs, strict=True), strict=True):
        print(f"one append with its imports, after {count:,} entries: {1000 * statistics.median(times):.2f} ms")
    return int(seconds > SECONDS_A_MILLION * max(1, many / 1e6) or megabytes > baseline * MEMORY_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
