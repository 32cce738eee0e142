"""What a merge itself wrote."""

from gates.model import Blobs, Commit, FileChange


def own_files(commit: Commit, blobs: Blobs) -> tuple[FileChange, ...]:
    """The commit's files, less those where a merge only joined its parents' lines."""
    if len(commit.parents) < 2:
        return commit.files
    return tuple(file for file in commit.files if not _joined(file, blobs))


def _joined(file: FileChange, blobs: Blobs) -> bool:
    if file.new is None or file.kind != "file" or not file.old:
        return False
    merged = set(blobs.read(file.new).splitlines())
    parents = [set(blobs.read(blob).splitlines()) for blob in file.old]
    return set.intersection(*parents) <= merged <= set.union(*parents)
