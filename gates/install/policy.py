"""The part that is `.gates.yaml`."""

import os
from collections.abc import Iterator

from gates.git import Repository
from gates.git.status import ignored
from gates.install.files import read_file, write_file
from gates.install.part import Options, Status
from gates.policy import POLICY_FILE, PolicyError, load_policy

STARTER = """\
# The policy of git-gates. Every key is optional, and a change to it applies once it is on the base branch.
version: 1

# enforce: false           # report without blocking, for a roll-out
# branches: [develop]      # shared branches besides the default one
# applies_to: everyone     # hold people's commits to the plan and trailer gates too

# scan:                    # `gates rules` lists the rules
#   exclude: [vendor/]
#   severity: {LOG-001: error}
#   allow: [{rule: CRY-001, paths: [cache/], reason: cache keys only}]

# paths:
#   protect: [infra/prod/] # more files that agents may not touch

# plan:
#   paths: [src/]          # where source needs a plan; everywhere if absent
"""
_NEAR_MISSES = (POLICY_FILE, ".gates.yml", ".git-gates.yaml", ".git-gates.yml")


def install(repository: Repository, options: Options) -> Iterator[str]:
    path = os.path.join(repository.root, POLICY_FILE)
    # A starter beside a misnamed policy would hide the mistake.
    if repository.has_work_tree and not os.path.lexists(path) and not _misnamed(repository):
        write_file(path, STARTER)
        yield f"wrote {POLICY_FILE}"


def uninstall(repository: Repository) -> Iterator[str]:
    path = os.path.join(repository.root, POLICY_FILE)
    content = read_file(path)
    if content == STARTER.encode() and repository.tree(repository.head).read(POLICY_FILE) is None:
        os.unlink(path)
        yield f"removed {POLICY_FILE}"
    elif content is not None:
        yield f"kept {POLICY_FILE}, which is the team's own"


def status(repository: Repository) -> Iterator[Status]:
    def on_disk(path: str) -> bytes | None:
        return read_file(os.path.join(repository.root, path))

    committed = repository.tree(repository.head).read
    read = on_disk if repository.has_work_tree else committed
    if misnamed := _misnamed(repository):
        fix = f"move its settings to {POLICY_FILE}" if read(POLICY_FILE) else f"mv {misnamed} {POLICY_FILE}"
        yield Status("problem", "policy", f"{misnamed} is never read: the policy's name is {POLICY_FILE}", fix)
        return
    if read(POLICY_FILE) is None and committed(POLICY_FILE) is None:
        fix = "gates init" if repository.has_work_tree else ""
        yield Status("off", "policy", f"there is no {POLICY_FILE}, so the defaults apply", fix)
        return
    try:
        policy = load_policy(read)
    except PolicyError as error:
        yield Status("problem", "policy", error.cause, f"correct {error.path}")
        return
    files = (POLICY_FILE, *policy.scan_rule_files)
    pending = [path for path in files if _lines(read(path)) != _lines(committed(path))]
    if pending:
        force = "-f " * bool(ignored(repository.git, pending[:1]))
        detail = f"{pending[0]} is not committed as it stands, and applies only once it is"
        yield Status("warning", "policy", detail, f"git add {force}{pending[0]} && git commit")
    elif not policy.enforce:
        yield Status("warning", "policy", "`enforce: false`: nothing is blocked", f"remove that line of {POLICY_FILE}")
    else:
        yield Status("ok", "policy", f"{POLICY_FILE} is valid")


def _lines(content: bytes | None) -> list[bytes] | None:
    return None if content is None else content.splitlines()  # a checkout may convert line ends


def _misnamed(repository: Repository) -> str | None:
    names = os.listdir(repository.root) if repository.has_work_tree else []
    return next((name for name in sorted(names) if name != POLICY_FILE and name.lower() in _NEAR_MISSES), None)
