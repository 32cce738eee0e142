"""A part is one thing that `gates init` can set up: a module with the three functions of `Part`, listed in `PARTS`."""

from collections.abc import Iterable
from typing import Literal, Protocol

from gates.git import Repository
from gates.tuples import NamedTuple

EXTRA_WORKFLOWS = ("sarif", "history", "reusable")


class Options(NamedTuple):
    """What `gates init` was asked for."""

    source: str | None = None  # URL[@REV], for `source.find_source`
    pre_commit: bool = False
    github: bool = False
    gitlab: bool = False
    workflows: tuple[str, ...] = ()  # of EXTRA_WORKFLOWS
    agents: tuple[str, ...] = ()


class Status(NamedTuple):
    """One line of `gates doctor`. `off` is an optional part that is not set up. Only `problem` fails the command."""

    state: Literal["ok", "off", "warning", "problem"]
    subject: str
    detail: str
    fix: str = ""


class Part(Protocol):
    def install(self, repository: Repository, options: Options) -> Iterable[str]:
        """Does what the options ask of this part, if anything, and gives a line for each change that it made.

        A second run changes nothing. Raises `CannotCheck` rather than overwrite what it cannot read.
        """

    def uninstall(self, repository: Repository) -> Iterable[str]:
        """Removes the gates' own entries and nothing else, and gives a line for each change."""

    def status(self, repository: Repository) -> Iterable[Status]: ...
