"""Where each tool keeps its plans. To add a tool, add a row."""

import re
from collections.abc import Iterable
from typing import Literal

from gates.pathset import PathSet
from gates.patterns import compiled
from gates.tuples import NamedTuple


class Layout(NamedTuple):
    tool: str
    folder: str  # at any depth
    # The path below the folder. Files that agree up to the end of the group `name` are one plan.
    files: str
    # "optional": the tool's plans may be prose. "unused": its boxes are not tasks, and nobody ticks them.
    boxes: Literal["required", "optional", "unused"] = "required"
    optional_sections: tuple[str, ...] = ()  # boilerplate that the tool puts in every plan
    tickets: bool = False  # its files are a tracker's, so it is usual to file some while working on another


_ARCHIVE = r"(?P<archive>(?:_?archived?|completed?|done)/(?:[^/]+/)??)"

LAYOUTS = (
    Layout("native", "docs/plan/", rf"{_ARCHIVE}?(?P<name>.+)/(?:plan|checklist)\.md"),
    Layout("native", "docs/plans/", rf"{_ARCHIVE}?(?P<name>.+)/(?:plan|checklist)\.md"),
    Layout("OpenSpec", "openspec/changes/", rf"{_ARCHIVE}?(?P<name>[^/]+)/tasks\.md"),
    Layout("Kiro", ".kiro/specs/", rf"{_ARCHIVE}?(?P<name>.+)/tasks\.md"),
    Layout("Spec Kit", "specs/", rf"{_ARCHIVE}?(?P<name>.+)/tasks\.md"),
    Layout("Conductor", "conductor/", rf"(?:{_ARCHIVE}|tracks/)(?P<name>[^/]+)/plan\.md"),
    Layout(
        "BMAD",
        "implementation-artifacts/",
        rf"(?:stories/)?{_ARCHIVE}?(?P<name>(?:story-)?\d+[-.]\d+[^/]*|(?:tech-)?spec-[^/]+)\.md",
    ),
    Layout("BMAD", "docs/", rf"(?:stories|sprint-artifacts)/{_ARCHIVE}?(?P<name>(?:story-)?\d+[-.]\d+[^/]*)\.md"),
    Layout("Codex ExecPlans", "docs/exec-plans/", rf"(?:{_ARCHIVE}|active/)(?P<name>[^/]+)\.md"),
    Layout("Codex ExecPlans", ".agent/", rf"(?:exec-?)?plans/(?:{_ARCHIVE}|active/)?(?P<name>[^/]+)\.md"),
    Layout("Codex ExecPlans", ".agents/", rf"(?:exec-?)?plans/(?:{_ARCHIVE}|active/)?(?P<name>[^/]+)\.md"),
    Layout("Cursor", ".cursor/plans/", rf"{_ARCHIVE}?(?P<name>[^/]+)\.plan\.md", "optional"),
    Layout(
        "Backlog.md",
        "backlog/",
        rf"(?:{_ARCHIVE}|tasks/)(?P<name>[a-z]+-\d[^/]*)\.md",
        "optional",
        optional_sections=("Definition of Done",),
        tickets=True,
    ),
    Layout("planning-with-files", ".planning/", rf"{_ARCHIVE}?(?P<name>[^/]+)/task_plan\.md"),
    Layout("GSD", ".planning/phases/", r"(?P<name>[^/]+)/[^/]*plan\.md", "unused"),
    Layout("superpowers", "docs/superpowers/plans/", rf"{_ARCHIVE}?(?P<name>[^/]+)\.md", "optional"),
    Layout("docs/plans", "docs/plans/", rf"(?:{_ARCHIVE}|active/)?(?P<name>[^/]+)\.md", "optional"),
    Layout("ai-dev-tasks", "tasks/tasks-", r"(?P<name>[^/]+)\.md"),
    Layout("planning-with-files", "task_plan.md", ""),
)
_MARKDOWN = frozenset((".md", ".MD", ".Md", ".mD"))
_POLICY_LAYOUT = Layout("plan.layouts", "", "")

# What looks like a plan under these folders, or by these names, is a tool's own material or a test's.
_NOT_UNDER = frozenset(("node_modules", "fixtures", "__fixtures__", "testdata", "templates", ".specify", "_bmad"))
_NOT_NAMED = frozenset(("template", "templates", "plan-template", "readme", "index", "plans", "agents", "claude"))


class Place(NamedTuple):
    """The plan that a file is part of."""

    path: str  # the plan's folder, or its file where it has no folder of its own
    name: str
    layout: Layout
    archived: bool = False


def possible_plans(paths: Iterable[str], more: PathSet) -> Iterable[str]:
    """A quick first cut for `locate`, over a whole tree."""
    return paths if more else [path for path in paths if path[-3:] in _MARKDOWN]


def locate(path: str, more: PathSet) -> Place | None:
    """The plan that `path` is part of, if any. `more` are the policy's own plan files."""
    if path[-3:] in _MARKDOWN and (place := _built_in(path)):
        return place
    if more and path in more:
        *folders, file = path.split("/")
        name = file.rpartition(".")[0] or file
        if folders and name.lower() in ("plan", "tasks", "checklist", "todo"):
            name = folders[-1]
        archived = not {"archive", "archived", "completed", "done"}.isdisjoint(map(str.lower, folders))
        return Place(path, name, _POLICY_LAYOUT, archived)
    return None


def _built_in(path: str) -> Place | None:
    # Lowering ASCII alone keeps every character's position.
    lowered = "/" + (path.lower() if path.isascii() else "".join(c.lower() if c.isascii() else c for c in path))
    for layout in LAYOUTS:
        start = lowered.rfind("/" + layout.folder)
        if start < 0 or not _NOT_UNDER.isdisjoint(lowered[:start].split("/")):
            continue
        below = start + len(layout.folder)
        found = compiled(layout.files, re.DOTALL).fullmatch(lowered[below + 1 :])
        if not found:
            continue
        if not layout.files:
            return Place(path, "", layout)
        if found["name"].strip("_.") in _NOT_NAMED or found["name"].endswith(".template"):
            return None
        name_start, name_end = (below + offset for offset in found.span("name"))
        own_folder = path[name_end] == "/"
        archived = bool(found.groupdict().get("archive"))
        return Place(path[:name_end] if own_folder else path, path[name_start:name_end], layout, archived)
    return None


def names_branch(place: Place, branch: str) -> bool:
    """Whether a plan's name is the branch's, with or without its folders such as `feature/`, dates and punctuation."""
    name = _name_words(place.name)
    parts = branch.split("/")
    endings = [_name_words("/".join(parts[start:])) for start in range(len(parts))]
    if place.layout.tool == "Backlog.md":
        task_id = _name_words(place.name.partition(" ")[0])
        return any(
            words[: len(task_id)] == task_id and not "".join(words[len(task_id) :])[:1].isdigit() for words in endings
        )
    return bool(name) and name in endings


def _name_words(name: str) -> list[str]:
    """Less the date, Cursor's hash and the "-plan" that tools add."""
    name = compiled(r"^\d{4}-?\d\d-?\d\d[-_]|_[0-9a-f]{8}$|[-.](?:plan|story)$").sub("", name.casefold())
    return "".join(letter if letter.isalnum() else " " for letter in name).split()
