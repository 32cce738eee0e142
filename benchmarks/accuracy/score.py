"""Scores the rules, and the peers on PATH, on a labelled set: python -m benchmarks.accuracy.score [SET] [--mistakes]"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks.accuracy.cases import Case, flagged, read
from gates.rules.scanner import Scanner

PEERS = {"betterleaks": "fs", "gitleaks": "dir"}


def peer_findings(peer: str, folder: Path) -> list[str]:
    """The path of each finding, relative to the folder."""
    # Neither needs the network, so where Linux can take it away, it does.
    offline = ["unshare", "-n"] if shutil.which("unshare") and os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory() as home:
        report = Path(home, "report.json")
        output = ["--output", report] if peer == "betterleaks" else ["--report-path", report]
        command = [*offline, peer, PEERS[peer], "--no-banner", "--exit-code", "0", *output, "."]
        subprocess.run(
            command, cwd=folder, env={"HOME": home, "PATH": os.environ["PATH"]}, check=True, capture_output=True
        )
        findings = json.loads(report.read_text())
    if peer == "betterleaks":
        return [finding["location"]["path"] for finding in findings["findings"]]
    return [finding["File"] for finding in findings]


def peer_verdicts(peer: str, cases: list[Case]) -> list[bool]:
    with tempfile.TemporaryDirectory() as folder:
        for number, case in enumerate(cases):
            path = Path(folder, str(number), case.path)
            path.parent.mkdir(parents=True)
            path.write_bytes(case.content)
        found = {Path(path).parts[0] for path in peer_findings(peer, Path(folder))}
    return [str(number) in found for number in range(len(cases))]


def row(tool: str, cases: list[Case], verdicts: list[bool]) -> str:
    right = sum(case.positive and verdict for case, verdict in zip(cases, verdicts, strict=True))
    reported, positive = sum(verdicts), sum(case.positive for case in cases)
    figures = (right / max(reported, 1), right / positive, 2 * right / (reported + positive))
    counts = f"{positive} + {len(cases) - positive}"
    return f"| {cases[0].group} | {counts} | {tool} | " + " | ".join(f"{figure:.3f}" for figure in figures) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", nargs="?", default="held-out", help="the name of a .cases file in this folder")
    parser.add_argument("--mistakes", action="store_true", help="list the cases that gates gets wrong")
    arguments = parser.parse_args()
    scanner, every_case = Scanner(), read(arguments.set)
    print("| group | cases (positive + negative) | tool | precision | recall | F1 |\n|---|---|---|---|---|---|")
    for group in dict.fromkeys(case.group for case in every_case):
        cases = [case for case in every_case if case.group == group]
        print(row("gates", cases, [flagged(scanner, case) for case in cases]))
        for peer in filter(shutil.which, PEERS if group == "secrets" else ()):
            print(row(peer, cases, peer_verdicts(peer, cases)))
    for peer in PEERS:
        if not shutil.which(peer):
            print(f"{peer} is not on PATH, and was not scored")
    for case in every_case if arguments.mistakes else ():
        if flagged(scanner, case) != case.positive:
            print("missed" if case.positive else "false ", case.path, "|", case.template)


if __name__ == "__main__":
    main()
