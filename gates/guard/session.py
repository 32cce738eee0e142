"""What the decisions about one call share: where it is made, the policy there, and what to tell the user."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from gates.errors import explain
from gates.guard.memory import Memory
from gates.guard.model import Call
from gates.guard.places import Places, git_folder_of, is_within, top_of
from gates.guard.workspace import Workspace


class Session:
    def __init__(self, call: Call) -> None:
        self.call = call
        self.places = Places(_top(call), call.client)
        self.notices: list[str] = []
        self._workspaces: dict[str, Workspace] = {}

    def close(self) -> None:
        for workspace in self._workspaces.values():
            workspace.close()

    @property
    def home(self) -> Workspace:
        return self.workspace(self.places.top)

    def workspace(self, top: str) -> Workspace:
        if top not in self._workspaces:
            self._workspaces[top] = Workspace(top)
            with self.despite_failure("only its built-in rules apply"):
                self._workspaces[top].open()
            with self.despite_failure("the uncommitted policy was left aside"):
                self._workspaces[top].tighten()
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
    if found := top or project:
        return found
    # With no repository the folder stands in for one, unless that would put all of the user's files inside.
    folder = os.path.realpath(call.project or folder)
    return os.devnull if is_within(os.path.realpath(os.path.expanduser("~")), folder) else folder
