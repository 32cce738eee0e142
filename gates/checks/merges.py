"""What a merge itself wrote."""

from collections import Counter
from itertools import pairwise

from gates.model import Blobs, Commit, FileChange


def own_files(commit: Commit, blobs: Blobs) -> tuple[FileChange, ...]:
    """The commit's files, less those where a merge only joined its parents' lines."""
    if len(commit.parents) < 2:
        return commit.files
    return tuple(file for file in commit.files if not is_joined(file, blobs))


def is_joined(file: FileChange, blobs: Blobs) -> bool:
    """Whether a merge kept what its parents agree on, and added, repeated and reordered nothing."""
    if file.new is None or file.kind != "file" or len(set(file.old)) < 2:
        return False
    merged, *parents = ([None, *blobs.read(blob).splitlines(), None] for blob in (file.new, *file.old))
    sides = [set(lines) for lines in parents]
    available = Counter(line for lines in parents for line in lines)
    if Counter(merged) - available or not set.intersection(*sides) <= set(merged):
        return False
    # Git leaves a common line between the sides' edits, so any two neighbours were neighbours in some parent. To keep
    # both sides of a conflict makes a seam, but only between lines that no parent has together.
    seams = set(pairwise(merged)).difference(*map(pairwise, parents))
    return not any(first in side and second in side for first, second in seams for side in sides)
