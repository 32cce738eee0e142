"""What the decisions about one call share: where it is made, the policy there, and what to tell the user."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

from gates.errors import explain
from gates.git import Repository
from gates.guard.memory import Memory
from gates.guard.model import Call
from gates.guard.places import Places, git_folder_of, is_within, top_of
from gates.limits import MAX_FILE_BYTES
from gates.policy import Policy, load_policy


class Workspace:
    """One working tree. Where git or the policy fails, it still serves, with the defaults."""

    def __init__(self, top: str) -> None:
        self.top = top
        self.repository: Repository | None = None
        self.policy = Policy()
        self.is_sound = False  # its policy has been read

    @property
    def has_policy(self) -> bool:
        """A broken one counts."""
        return not self.is_sound or self.policy.id != Policy().id

    def open(self) -> None:
        if os.path.lexists(os.path.join(self.top, ".git")):
            self.repository = Repository(self.top)
            self.policy = load_policy(self.repository.tree(self.repository.head).read)
        self.is_sound = True

    def committed(self, path: str) -> bytes | None:
        return self.repository.tree(self.repository.head).read(path) if self.repository else None

    def on_disk(self, path: str) -> bytes | None:
        """Also for an absolute path. A pipe or a device is no file: reading it could block."""
        path = os.path.join(self.top, path)
        if os.path.isfile(path):
            with suppress(OSError), open(path, "rb") as file:
                return file.read(min(os.fstat(file.fileno()).st_size, MAX_FILE_BYTES + 1))
        return None


class Session:
    def __init__(self, call: Call) -> None:
        self.call = call
        self.places = Places(_top(call), call.client)
        self.notices: list[str] = []
        self._workspaces: dict[str, Workspace] = {}

    def close(self) -> None:
        for workspace in self._workspaces.values():
            if workspace.repository:
                workspace.repository.close()

    @property
    def home(self) -> Workspace:
        return self.workspace(self.places.top)

    def workspace(self, top: str) -> Workspace:
        if top not in self._workspaces:
            self._workspaces[top] = Workspace(top)
            with self.despite_failure("only its built-in rules apply"):
                self._workspaces[top].open()
        return self._workspaces[top]

    def workspace_at(self, folder: str) -> Workspace | None:
        """The one that git would use in a folder, if that is a working tree of this repository."""
        folder = os.path.realpath(folder)
        place = self.places.locate(folder)
        ours = place.kind == "tree" and os.path.isdir(folder) and top_of(folder) == place.top
        return self.workspace(place.top) if ours else None

    @cached_property
    def memory(self) -> Memory:
        return Memory(self.places.git_folder, self.call.client, self.call.conversation)

    @contextmanager
    def despite_failure(self, consequence: str) -> Iterator[None]:
        """A fault must neither lock the agent out nor go unseen."""
        try:
            yield
        except Exception as error:
            self.notices.append(f"gates guard: {consequence}: {explain(error)}")

    def mask(self, text: str) -> str:
        from gates.rules.scanner import Scanner

        return Scanner(self.home.policy.scan_rules).mask(text)


def _top(call: Call) -> str:
    """The repository is the one that the call is made in. An agent that has wandered off is held to its project's."""
    folder = os.path.realpath(call.folder)
    top, project = top_of(folder), top_of(os.path.realpath(call.project or "."))
    if project and top and top != project and call.project:
        is_submodule = is_within(top, project) and git_folder_of(top) != git_folder_of(project)
        return project if is_submodule else top
    return top or project or os.path.realpath(call.project or folder)
