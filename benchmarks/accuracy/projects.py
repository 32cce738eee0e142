"""Counts errors per million lines of real projects: python -m benchmarks.accuracy.projects FOLDER… [--list]"""

import argparse
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.accuracy.score import PEERS, peer_findings
from gates.rules.model import SENSITIVE_CATEGORIES, Hit, Unscannable
from gates.rules.scanner import Scanner


def scanned(folder: Path) -> Iterator[tuple[str, int, list[Hit]]]:
    """The path, number of lines and hits of each text file."""
    scanner = Scanner()
    for file in sorted(folder.rglob("*")):
        if file.is_file() and not file.is_symlink() and ".git" not in file.parts:
            path, content = file.relative_to(folder).as_posix(), file.read_bytes()
            try:
                yield path, content.count(b"\n"), scanner.scan(content, path)
            except Unscannable:
                continue


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--list", action="store_true", help="print each error, masked")
    arguments = parser.parse_args()
    peers = list(filter(shutil.which, PEERS))
    columns = ["secret or personal-data errors", "other errors", "warnings", *peers]
    print(f"| project | lines | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 2)}")
    total: Counter[str] = Counter()
    for folder in arguments.folders:
        counts = Counter({peer: len(peer_findings(peer, folder)) for peer in peers})
        for path, lines, hits in scanned(folder):
            counts["lines"] += lines
            for hit in hits:
                counts[columns[2 if hit.severity != "error" else hit.category not in SENSITIVE_CATEGORIES]] += 1
                if arguments.list and hit.severity == "error":
                    print(f"{hit.rule} {folder.name}/{path}:{hit.line}  {hit.excerpt}")
        print(f"| {folder.name} | {counts['lines']:,} | {' | '.join(str(counts[name]) for name in columns)} |")
        total += counts
    rates = " | ".join(f"{total[name] * 1e6 / total['lines']:.1f}" for name in columns)
    print(f"| per million lines | {total['lines']:,} | {rates} |")


if __name__ == "__main__":
    main()
