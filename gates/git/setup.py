"""What `init`, `doctor` and the hooks under pre-commit ask of git."""

from gates.git.repository import Repository
from gates.tuples import NamedTuple


class Setting(NamedTuple):
    scope: str  # system, global, local, worktree, or command for `-c` and GIT_CONFIG_* variables
    value: str


def path_settings(repository: Repository, key: str) -> list[Setting]:
    """Each value of a key, with `~` expanded. The last one is in force."""
    call = repository.git.start("config", "-z", "--show-scope", "--type=path", "--get-all", key)
    fields = call.records("\0", accept=(0, 1))
    return [Setting(*pair) for pair in zip(fields[::2], fields[1::2], strict=True)]


def version(repository: Repository) -> tuple[int, ...]:
    number = "".join(repository.git.start("version").records()).split()[2]
    return tuple(int(part) for part in number.split(".")[:3] if part.isdecimal())


def remote_holding_head(repository: Repository) -> str | None:
    """The URL of a remote from which the checked-out commit can be fetched, `origin` for choice."""
    listing = repository.git.start("for-each-ref", "--contains=HEAD", "--format=%(refname:lstrip=2)", "refs/remotes")
    for name in sorted({ref.partition("/")[0] for ref in listing.records()}, key=lambda name: (name != "origin", name)):
        if urls := repository.git.start("config", f"remote.{name}.url").records(accept=(0, 1)):
            return urls[0]
    return None


def tracked_paths(repository: Repository) -> list[str]:
    return repository.git.start("ls-files", "-z", "--deduplicate").records("\0")


def staged_paths(repository: Repository) -> set[str]:
    base = repository.head or repository.empty_tree
    return set(repository.git.start("diff-index", "--cached", "--name-only", "-z", base, "--").records("\0"))


def unstaged_paths(repository: Repository) -> set[str]:
    # Not diff-files, which also lists a file that was only touched.
    return set(repository.git.start("diff", "--name-only", "--no-renames", "-z", "--").records("\0"))


def local_refs(repository: Repository) -> dict[str, str]:
    """The ids of the branches and tags."""
    lines = repository.git.start("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/tags")
    return dict(line.partition(" ")[::2] for line in lines.records())


def uncommitted_paths(repository: Repository) -> set[str]:
    if not repository.has_work_tree:
        return set()
    listing = repository.git.start("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    return {entry[3:] for entry in listing.records("\0")}
