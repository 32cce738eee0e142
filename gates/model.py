"""The values that pass between the layers: a `Change` goes into the gates and a `Report` comes out.

They are named tuples because importing `dataclasses` would cost a hook a fifth of its time.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, Protocol

from gates.tuples import NamedTuple

Severity = Literal["error", "warning", "info"]
SEVERITY_RANK: dict[str, int] = {"info": 0, "warning": 1, "error": 2}

Verdict = Literal["passed", "blocked", "error"]
EXIT_STATUS: dict[Verdict, int] = {"passed": 0, "blocked": 1, "error": 2}

# "commit": the last commit is not made yet. "push": it is about to leave this clone. "review": a range, or CI.
Stage = Literal["commit", "push", "review"]


class Blobs(Protocol):
    """File contents by id."""

    def read(self, blob: str) -> bytes:
        """The content, cut off just past `limits.MAX_FILE_BYTES`."""

    def stream(self, blobs: Sequence[str]) -> Iterator[bytes]:
        """`read` for many, in order."""

    def reopened(self) -> "Blobs":
        """The same contents through handles of its own, for a worker process."""


class Tree(Protocol):
    """The files of one commit, or of the commit about to be made."""

    def read(self, path: str) -> bytes | None:
        """The file's content, or None where there is no such file."""

    def paths(self) -> Sequence[str]:
        """Every file's path. This lists the whole tree, so ask only when `read` will not do."""


class FileChange(NamedTuple):
    path: str
    new: str | None  # blob id; None for a deletion
    old: tuple[str, ...] = ()  # the blobs it replaces, one for each parent that had the file
    kind: Literal["file", "symlink", "submodule"] = "file"  # a submodule's `new` is no blob and cannot be read


class Commit(NamedTuple):
    id: str | None  # None until it is made
    parents: tuple[str, ...]
    author: str  # "Name <address>"
    committer: str
    time: int
    message: str
    files: tuple[FileChange, ...] = ()  # for a merge, only those that differ from every parent
    agent: str | None = None
    evidence: str | None = None  # the mark that makes it an agent's
    reviewed: bool = False  # it has passed review, so it gets the scan only


class Branch(NamedTuple):
    """All the work since the base branch, of which a commit or a second push is only the latest part."""

    name: str | None
    commits: tuple[Commit, ...]  # parents first; ends with the change's own
    files: tuple[FileChange, ...]  # the net difference from the merge base to the tip
    base: Tree | None  # the base branch's tip; None for all history
    solo: bool = False  # on the base branch with no remote, where nothing marks the start of the work


class Change(NamedTuple):
    """What the gates judge. The two callables run git, once, so a gate calls them only when it must."""

    stage: Stage
    label: str  # how a person would name it: "main..HEAD", "staged changes"
    commits: tuple[Commit, ...]  # parents first
    blobs: Blobs
    tip: Tree
    branch: Callable[[], Branch]
    # For the given merges, by id, every file that differs from any one parent.
    merged_files: Callable[[Sequence[Commit]], Mapping[str | None, Sequence[FileChange]]]


class Finding(NamedTuple):
    """Every text field is safe to show: secrets are masked before a finding is built."""

    gate: str
    rule: str
    category: str
    severity: Severity
    message: str
    remedy: str
    path: str | None = None
    line: int | None = None
    column: int | None = None
    commit: str | None = None
    excerpt: str = ""  # the source line
    details: tuple[str, ...] = ()  # further lines, such as a plan's open tasks


class Waived(NamedTuple):
    finding: Finding
    by: Literal["comment", "trailer", "policy", "override"]
    reason: str


class Skipped(NamedTuple):
    path: str
    reason: str
    fatal: bool = False  # it should have been scanned, so there can be no verdict


class Task(NamedTuple):
    line: int
    state: Literal["open", "done", "skipped"]
    text: str
    phase: str | None = None
    path: str = ""  # the file it stands in; empty for a plan parsed from text


class PlanProgress(NamedTuple):
    path: str
    tasks: tuple[Task, ...]

    def tally(self, state: str) -> int:
        return sum(task.state == state for task in self.tasks)


# "unproven": the commit got the scan only. "none": there is no trailer and none is needed.
TrailerState = Literal["held", "false", "missing", "unproven", "none"]


class CommitResult(NamedTuple):
    id: str | None
    subject: str  # masked
    time: int
    agent: str | None
    evidence: str | None
    trailer: TrailerState
    reviewed: bool


# What a gate yields. A bare string is a note for the reader.
Result = Finding | Waived | Skipped | PlanProgress | str


class Report(NamedTuple):
    label: str
    findings: tuple[Finding, ...] = ()  # most severe first
    waived: tuple[Waived, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    plans: tuple[PlanProgress, ...] = ()
    commits: tuple[CommitResult, ...] = ()
    notes: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()  # why there is no verdict
    files: int = 0  # how many paths the change touches
    policy_id: str = "defaults"
    enforced: bool = True
    retention_days: int | None = None  # the policy's, for the audit trail
    gates: tuple[str, ...] = ()  # those that ran
    repository: str = ""  # the name of its folder, for a report that is read elsewhere

    @property
    def verdict(self) -> Verdict:
        if self.errors:
            return "error"
        # A broken policy would leave everyone unable to check, so it blocks during a roll-out too.
        blocking = (f for f in self.findings if f.severity == "error" and (self.enforced or f.gate == "policy"))
        return "blocked" if any(blocking) else "passed"

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.verdict]
