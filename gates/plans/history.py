"""Plans compared with their earlier selves."""

from collections.abc import Iterable, Sequence

from gates.model import Blobs, Branch, Commit, FileChange, Task
from gates.plans.catalog import StoredPlan, read_file
from gates.plans.layouts import Place
from gates.plans.matching import match_tasks, same_tasks
from gates.plans.scaffold import PLACEHOLDER
from gates.plans.source import Edit, is_governed
from gates.plans.written import changed_plan_files, plan_files
from gates.policy.model import Policy
from gates.tuples import NamedTuple


class Dropped(NamedTuple):
    task: Task  # as it last stood
    commit: str | None
    place: Place


class History:
    """The versions of the plan files that a branch touches, each parsed once."""

    def __init__(self, branch: Branch, blobs: Blobs, policy: Policy) -> None:
        self._branch, self._blobs, self._policy = branch, blobs, policy
        self._parsed: dict[tuple[str, str], tuple[Task, ...]] = {}
        self._net = changed_plan_files(branch, policy)

    def newly_done(self, plans: Sequence[StoredPlan]) -> set[Task]:
        """The tasks of these plans that are ticked now and were not at the merge base."""
        changed = {file.path for file, _ in self._net}
        now = [task for plan in plans for task in plan.content.tasks if task.path in changed]
        before = [task for file, _ in self._net for task in self._before(file)]
        successors = match_tasks(before, now).successors
        already = {new for old, new in successors.items() if before[old].state == "done"}
        return {task for position, task in enumerate(now) if task.state == "done" and position not in already}

    def dropped(self, edits: Sequence[Edit]) -> list[Dropped]:
        """The open tasks that a governed commit took out of the plans, and that nobody has put back since."""
        lost: list[Dropped] = []
        building = False
        for commit in self._branch.commits:
            building = building or (bool(edits) and commit.id == edits[0].commit)
            if not commit.reviewed:
                lost = self._after(commit, lost, building=building)
        # A task can also move by being copied first and deleted later.
        for file, _ in self._net:
            elsewhere = [entry for entry in lost if entry.task.path != file.path]
            if elsewhere and file.new:
                now = self._tasks(file.path, file.new)
                kept = set(same_tasks(self._before(file), now).values())
                added = [task for position, task in enumerate(now) if position not in kept]
                moved = {elsewhere[old] for old in same_tasks([entry.task for entry in elsewhere], added)}
                lost = [entry for entry in lost if entry not in moved]
        return lost

    def archived_open(self) -> list[Dropped]:
        """The open tasks that a governed commit put in an archive."""
        history = {task.text for file, place in self._net if place.archived for task in self._before(file)}
        dropped: list[Dropped] = []
        for file, place in self._net:
            if not (file.new and place.archived):
                continue
            tasks = [t for t in self._tasks(file.path, file.new) if t.state == "open" and t.text not in history]
            writers = [c for c in self._branch.commits if tasks and any(f.path == file.path for f in c.files)]
            # Whoever archived it answers for it; for a file that was there before, whoever wrote in it last.
            if writers and is_governed(writer := writers[-1 if file.old else 0], self._policy):
                dropped += (Dropped(task, writer.id, place) for task in tasks)
        return dropped

    def _was_on_base(self, place: Place) -> bool:
        return any(file.old and other == place for file, other in self._net)

    def _after(self, commit: Commit, lost: list[Dropped], *, building: bool) -> list[Dropped]:
        governed = is_governed(commit, self._policy)
        files = [file for file, _ in plan_files(commit.files, self._policy)]
        if not files or not (governed or lost):
            return lost
        before = [task for file in files for task in self._before(file)]
        after = [task for file in files if file.new for task in self._tasks(file.path, file.new)]
        succession = match_tasks(before, after)
        if lost:
            taken = set(succession.successors.values())
            added = [task for position, task in enumerate(after) if position not in taken]
            lost = [lost[position] for position in match_tasks([entry.task for entry in lost], added).lost]
        if not governed:
            return lost
        places = {file.path: place for file, place in plan_files(files, self._policy)}
        begun = {places[task.path] for task in before if task.state == "done"}
        # A draft binds nobody: it was never merged, has no tick, and no source has been written for it.
        binding = {
            place
            for place in places.values()
            if (not place.archived if self._was_on_base(place) else building or place in begun)
        }
        tasks = self._open_in_every_parent((before[position] for position in succession.lost), files)
        return lost + [Dropped(task, commit.id, places[task.path]) for task in tasks if places[task.path] in binding]

    def _open_in_every_parent(self, tasks: Iterable[Task], files: list[FileChange]) -> list[Task]:
        """A merge does not drop a task that one side had removed or finished already."""
        open_tasks = [task for task in tasks if task.state == "open" and task.text != PLACEHOLDER]
        for file in files:
            for blob in file.old[1:]:
                still_open = {task.text for task in self._tasks(file.path, blob) if task.state == "open"}
                open_tasks = [task for task in open_tasks if task.path != file.path or task.text in still_open]
        return open_tasks

    def _before(self, file: FileChange) -> tuple[Task, ...]:
        return self._tasks(file.path, file.old[0]) if file.old else ()

    def _tasks(self, path: str, blob: str) -> tuple[Task, ...]:
        if (path, blob) not in self._parsed:
            self._parsed[path, blob] = read_file(path, self._blobs.read(blob), self._policy).tasks
        return self._parsed[path, blob]
