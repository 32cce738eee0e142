"""What the catalogue's size costs, in processor time: python -m benchmarks.accuracy.catalogue_cost FOLDER

Compares the whole catalogue with a core of it: the nine general rules, private keys and six vendors.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import gates
from gates.rules import catalogue

CORE = ("PII-001", "PII-002", "PII-003", "LOG-001", "LOG-002", "CRY-001", "CRY-002", "AUTH-001", "AUTH-002")
CORE_TOKENS = ("SEC-PRIVATE-KEY", "SEC-GITHUB", "SEC-AWS", "SEC-OPENAI", "SEC-ANTHROPIC", "SEC-SLACK", "SEC-STRIPE")
RUNS = 9

# Run in a process of its own, from a copy of the package. It prints the time of the rules, and of the whole process.
PROBE = """
import json, os, subprocess, sys, time, hyperscan
files = [(path, open(os.path.join(sys.argv[1], path), "rb").read()) for path in json.load(sys.stdin)]
start = time.process_time()
from gates.rules.model import Unscannable
from gates.rules.scanner import Scanner
scanner = Scanner()
for path, content in files:
    try:
        scanner.scan(content, path)
    except Unscannable:
        pass
print(json.dumps([time.process_time() - start, time.process_time()]))
"""


def copy_package(target: Path, core_only: bool) -> None:
    shutil.copytree(Path(gates.__file__).parent, target / "gates")
    dropped = [rule for rule in catalogue.rule_ids() if core_only and not rule.startswith(CORE + CORE_TOKENS)]
    for file in (target / "gates/rules/data").glob("*.toml"):
        tables = file.read_text(encoding="utf-8").split("\n[")
        kept = [table for table in tables if table.lstrip("[").partition("]")[0].removesuffix(".form") not in dropped]
        file.write_text("\n[".join(kept), encoding="utf-8")


def probe(package: Path, folder: Path, paths: list[str], cold: bool) -> list[float]:
    if cold:
        shutil.rmtree(package / "cache", ignore_errors=True)
    done = subprocess.run(
        [sys.executable, "-c", PROBE, folder],
        cwd=package,
        env={"XDG_CACHE_HOME": str(package / "cache"), "PATH": os.defpath},
        input=json.dumps(paths).encode(),
        capture_output=True,
        check=True,
    )
    return json.loads(done.stdout)


def main() -> None:
    folder = Path(sys.argv[1]).resolve()
    tree = sorted(str(file.relative_to(folder)) for file in folder.rglob("*") if file.is_file())
    small = [path for path in tree if path.endswith(".py") and 1000 < (folder / path).stat().st_size < 4000]
    five = small[:: max(1, len(small) // 5)][:5]
    print("| job | core: rules | core: process | whole: rules | whole: process |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        packages = [Path(scratch, "core"), Path(scratch, "whole")]
        for package in packages:
            copy_package(package, package.name == "core")
        for job, paths, cold in (("five files, cold", five, True), ("five files", five, False), ("tree", tree, False)):
            runs = [[time for package in packages for time in probe(package, folder, paths, cold)] for _ in range(RUNS)]
            medians = (f"{statistics.median(column) * 1000:.1f} ms" for column in zip(*runs, strict=True))
            print(f"| {job} | {' | '.join(medians)} |")


if __name__ == "__main__":
    main()
