"""`guard.after_edit`: pre-commit's hooks on the files just edited."""

import os
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from tempfile import NamedTemporaryFile

from gates.errors import CannotCheck
from gates.guard.session import Session
from gates.guard.wording import shortened
from gates.guard.workspace import Workspace
from gates.limits import MAX_AFTER_EDIT_SECONDS
from gates.text import printable

_CONFIGURATION = ".pre-commit-config.yaml"
_LONGEST_OUTPUT = 1500


def run_hooks(session: Session, workspace: Workspace, paths: list[str]) -> Iterator[str]:
    """What the agent should know of each. They run with no permission prompt, so as HEAD configures them."""
    committed = workspace.committed(_CONFIGURATION)
    if committed is None:
        raise CannotCheck(f"{_CONFIGURATION} is not committed", "commit it, or take guard.after_edit out of the policy")
    program = [sys.executable, "-P", "-m", "pre_commit"] if find_spec("pre_commit") else ["pre-commit"]
    with NamedTemporaryFile(suffix=".yaml") as configuration:
        configuration.write(committed)
        configuration.flush()
        for hook in workspace.policy.guard_after_edit:
            before = {path: workspace.on_disk(path) for path in paths}
            files = (os.path.join(".", path) for path in paths)
            done = _run([*program, "run", hook, "--config", configuration.name, "--files", *files], workspace.top, hook)
            output = "\n".join(map(printable, session.mask(done.stdout.decode(errors="replace")).strip().splitlines()))
            if changed := [printable(path) for path in paths if workspace.on_disk(path) != before[path]]:
                yield f"git-gates: the {hook} hook rewrote {', '.join(changed)}, so read it again before the next edit."
            elif done.returncode and "- hook id:" not in output:
                raise CannotCheck(shortened(output, _LONGEST_OUTPUT), f"make `pre-commit run {hook}` work")
            elif done.returncode:
                yield f"git-gates: the {hook} hook failed on the edit.\n{shortened(output, _LONGEST_OUTPUT)}"


def _run(command: list[str], folder: str, hook: str) -> "subprocess.CompletedProcess[bytes]":
    try:
        return subprocess.run(
            command,
            cwd=folder,
            input=b"",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=MAX_AFTER_EDIT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        remedy = "run `pre-commit install-hooks` once, so that it has nothing left to set up"
        raise CannotCheck(f"{hook} took more than {MAX_AFTER_EDIT_SECONDS} seconds", remedy) from None
