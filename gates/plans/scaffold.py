"""Starts a plan in the native layout."""

import os

from gates.errors import CannotCheck
from gates.pathset import PathSet
from gates.plans.layouts import locate

PLACEHOLDER = "Replace this line with the steps, one box each"

_PLAN = f"""# {{name}}

## Goal

<!-- What changes for whom, and how you will know that it works. -->

## Steps

<!--
Tick a box when its step is done. Do not delete an open one: end it with "(deferred: reason)",
or start it with "POST-MERGE:", and the reviewer will see that.
To spread the work over several pull requests, group the steps under "## Phase 1", "## Phase 2"
and add the line "Delivery: phased".
-->

- [ ] {PLACEHOLDER}
"""
_CHECKLIST = """# {name}: checklist

## Required

- [ ] Tests cover the change
- [ ] The test suite passes

## Optional (if applicable)

- [ ] The documentation is up to date
"""


def create_plan(root: str, name: str) -> list[str]:
    """Writes the plan's two files under the repository's root and returns their paths, or writes nothing."""
    folder = f"docs/plan/{name}"
    files = {f"{folder}/plan.md": _PLAN, f"{folder}/checklist.md": _CHECKLIST}
    place = locate(f"{folder}/plan.md", PathSet())
    odd_part = any(part.strip().lower() in ("", ".", "..", ".git") for part in name.split("/"))
    if odd_part or "\\" in name or not name.isprintable() or place is None or place.archived:
        raise CannotCheck(f"{name!r} cannot be a plan's name", "name it after the work or its branch, such as refunds")
    if not os.path.realpath(os.path.join(root, folder)).startswith(os.path.join(os.path.realpath(root), "")):
        raise CannotCheck(f"{folder} leads out of the repository through a link", "make it a real folder")
    for path in files:
        if os.path.lexists(os.path.join(root, path)):
            raise CannotCheck(f"{path} already exists, and was left as it is", "edit that plan, or choose another name")
    os.makedirs(os.path.join(root, folder), exist_ok=True)
    for path, template in files.items():
        with open(os.path.join(root, path), "x", encoding="utf-8") as file:
            file.write(template.format(name=name))
    return list(files)
