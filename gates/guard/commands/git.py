"""A git command line, and the ways in which one loses work or gets round the hooks."""

import os
from collections.abc import Callable, Mapping, Sequence

from gates.guard.model import Denial
from gates.guard.shell.model import Command, is_known
from gates.guard.shell.options import Options
from gates.tuples import NamedTuple

_GLOBAL_VALUES = "-C -c --git-dir --work-tree --namespace --config-env --attr-source"
# By subcommand: the options that take a value, and those whose value is attached if there is one.
_VALUES = {
    "commit": (
        "-m -F -C -c -t --message --file --reuse-message --reedit-message --template --author --date --fixup "
        "--squash --cleanup --trailer --pathspec-from-file",
        "-u -S",
    ),
    "merge": ("-m -F -s -X --message --file --strategy --strategy-option", "-S"),
    "push": ("-o --push-option --repo --receive-pack --exec", ""),
    "rebase": ("-x -s -X --exec --onto --strategy --strategy-option", "-S"),
    "am": ("-C -p --directory --exclude --include", "-S"),
    "clean": ("-e --exclude", ""),
    "checkout": ("-b -B --orphan", ""),
    "switch": ("-c -C --create --force-create --orphan", ""),
    "restore": ("-s --source", ""),
    "branch": ("-u --sort --format --set-upstream-to", ""),
    "stash": ("-m --message", ""),
    "config": ("-f --file --type --default --comment", ""),
    "grep": ("-e -f -A -B -C -m", ""),
    "log": ("-n -S -G --grep --author", ""),
}
_LOCATING_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_COMMITS = frozenset(("commit", "merge", "cherry-pick", "revert", "am", "commit-tree"))
_RUNS_HOOKS = _COMMITS | {"push", "rebase", "pull"}
# The variables that tell a hook manager to stand down, and the values that do so (any, if none is given).
_SKIP_VARIABLES = {
    **dict.fromkeys(("SKIP", "PREK_SKIP", "LEFTHOOK_EXCLUDE", "PRE_COMMIT_ALLOW_NO_CONFIG"), ()),
    **dict.fromkeys(("HUSKY", "LEFTHOOK"), ("0", "false")),
    **dict.fromkeys(("HUSKY_SKIP_HOOKS", "OVERCOMMIT_DISABLE", "SKIP_SIMPLE_GIT_HOOKS"), ("1", "true")),
}
_STASH_FIRST = "keep the work with `git stash push -u`, or ask the user to run this"
_STASH_PATHS = "`git stash push -- PATH` undoes the changes and keeps a copy; or edit the files back"
_ASK = "leave it in place, or ask the user to run this"
FIX_THE_CAUSE = "run `gates check --staged`, fix what it or the hook reports, and use plain git; CI checks again anyway"

# Given a folder and pathspecs: git's two-letter status of each tracked file with changes. None if that is not known.
Status = Callable[[str, Sequence[str]], list[str] | None]


class GitCall(NamedTuple):
    command: Command  # its folder is the one after `-C`
    name: str
    arguments: tuple[str, ...]
    options: Options
    settings: Mapping[str, str]  # given with `-c`, by lower-case key
    is_redirected: bool  # it is told to use another git folder, working tree or index than its folder's

    @property
    def is_dry_run(self) -> bool:
        return self.options.has("--dry|-run" + " -n" * (self.name in ("push", "clean", "prune", "reflog", "rm", "add")))


def parse(command: Command) -> GitCall | None:
    """None for another program, and for a git that only shows help."""
    if command.program.startswith("git-"):
        command = command._replace(words=("git", command.program[4:], *command.arguments))
    if command.program not in ("git", "hub"):
        return None
    general = Options(command.arguments, _GLOBAL_VALUES, first=True)
    for folder in general.values("-C"):
        command = command._replace(folder=command.path(folder))
    pairs = (setting.partition("=") for setting in general.values("-c --config-env"))
    name, *arguments = general.operands or [""]
    options = Options(arguments, *_VALUES.get(name, ("", "")))
    if not name or general.has("--help --version") or options.has("--help") or arguments == ["-h"]:
        return None
    settings = {key.lower(): value for key, _, value in pairs}
    redirected = general.has("--git-dir --work-tree") or any(map(command.env.get, _LOCATING_VARIABLES))
    return GitCall(command, name, tuple(arguments), options, settings, redirected)


def commits(git: GitCall) -> bool:
    stops_short = git.options.has("--abort --quit --no-commit --ff-only --show-current-patch") or git.is_dry_run
    stops_short |= git.options.has({"merge": "--squash", "cherry-pick": "-n", "revert": "-n"}.get(git.name, ""))
    return git.name in _COMMITS and not stops_short


def pushes(git: GitCall) -> bool:
    return git.name == "push" and not git.is_dry_run


def scripts_in(git: GitCall) -> list[str]:
    """Shell text that git runs in its turn."""
    if git.name == "rebase":
        return git.options.values("-x --exec")
    verb = {"submodule": "foreach", "bisect": "run"}.get(git.name)
    if verb in git.arguments:
        return [" ".join(Options(git.arguments[git.arguments.index(verb) + 1 :], first=True).operands)]
    return []


def skips_hooks(git: GitCall) -> Denial | None:
    options, env = git.options, git.command.env
    if git.name == "config":
        words = [word.lower() for word in options.operands]
        removes = options.has("--unset --unset-all") or words[:1] == ["unset"]
        sets = "core.hookspath" in words[:-1] and words[0] != "get" and not options.has("--get --get-all --get-regexp")
        drops_section = options.has("--remove-section") or words[:1] == ["remove-section"]
        if sets or (removes and "core.hookspath" in words) or (drops_section and "core" in words):
            return Denial("skip-hooks", "changing core.hooksPath turns the repository's hooks off", FIX_THE_CAUSE)
    if git.name not in _RUNS_HOOKS or git.is_dry_run:
        return None
    how = None
    verifying = [name for name, _ in options.given if name == "--verify" or _means_no_verify(git.name, name)]
    in_environment = (value for name, value in env.items() if name.startswith("GIT_CONFIG_") and value)
    if verifying and verifying[-1] != "--verify":
        how = f"`{verifying[-1]}`"
    elif "core.hookspath" in git.settings or any("core.hookspath" in value.lower() for value in in_environment):
        how = "setting core.hooksPath"
    elif git.name == "commit-tree":
        how = "`git commit-tree`"
    for name, values in _SKIP_VARIABLES.items():
        if (value := env.get(name)) and (not values or value.lower() in values):
            how = f"setting {name}"
    return Denial("skip-hooks", f"{how} skips the hooks that run the gates", FIX_THE_CAUSE) if how else None


def _means_no_verify(subcommand: str, option: str) -> bool:
    return (option == "-n" and subcommand in ("commit", "am")) or (len(option) > 6 and "--no-verify".startswith(option))


def loses_work(git: GitCall, status: Status) -> Denial | None:
    loss = None if git.is_dry_run else _uncommitted(git, status) or _history(git)
    return Denial("git-destructive", *loss) if loss else None


def _uncommitted(git: GitCall, status: Status) -> tuple[str, str] | None:
    name, options = git.name, git.options
    verb, forced = options.operands[:1], options.has("-f --f|orce")
    if name == "reset" and options.has("--h|ard"):
        return "`git reset --hard` discards uncommitted work", f"`git reset --keep` is safe; otherwise {_STASH_FIRST}"
    if name == "clean" and (forced or "clean.requireforce" in git.settings) and not options.has("-i --interactive"):
        return "`git clean` deletes untracked files for good", "list them with `git clean -n` and delete yours by name"
    if name in ("checkout", "switch") and (forced or options.has("--di|scard-changes")):
        return f"a forced `git {name}` discards uncommitted work", _STASH_FIRST
    if name in ("checkout", "restore") and _overwrites(git, status):
        return f"`git {name}` would overwrite uncommitted work in these paths", _STASH_PATHS
    if name == "rm" and forced and not options.has("--cached") and _at_risk(git, options.operands, status):
        return "`git rm --force` deletes files that have uncommitted work", _STASH_FIRST
    if (name == "checkout-index" and forced) or (name == "read-tree" and options.has("--reset") and options.has("-u")):
        return f"`git {name}` would overwrite uncommitted work", _STASH_FIRST
    if name == "stash" and verb in (["drop"], ["clear"]):
        return f"`git stash {verb[0]}` deletes stashed work", f"`git stash pop` drops only what it applied; else {_ASK}"
    if forced and (name, *verb) in (("worktree", "remove"), ("submodule", "deinit"), ("submodule", "update")):
        return f"a forced `git {name} {verb[0]}` discards uncommitted work", "commit or stash it, then do not force"
    return None


def _history(git: GitCall) -> tuple[str, str] | None:
    name, options = git.name, git.options
    operands = options.operands
    if name == "push":
        leased = options.has("--force-w|ith-lease")
        if options.has("-f --force --m|irror") or any(refspec.startswith("+") for refspec in operands):
            return "a forced push overwrites others' commits", "use `git push --force-with-lease`, or pull and merge"
        if not leased and (options.has("-d --de|lete --pru|ne") or any(r[:1] == ":" and r[1:] for r in operands)):
            return "this push deletes a branch or tag on the remote", _ASK
    forced_delete = options.has("-D") or (options.has("-d --d|elete") and options.has("-f --forc|e"))
    if name == "branch" and forced_delete and not options.has("-r --remotes"):
        return "`git branch -D` deletes commits that are merged nowhere", f"use `git branch -d`; if it refuses, {_ASK}"
    if name == "branch" and options.has("-f --forc|e") and any(sign in "".join(operands[1:]) for sign in "~^"):
        return "this moves a branch back and drops its commits", "use `git revert`, or start a new branch there"
    if name in ("filter-branch", "filter-repo") and not options.has("--analyze --version"):
        return f"`git {name}` rewrites all history", "make a new commit, or ask the user to run this"
    if name == "update-ref" and options.has("-d"):
        return "`git update-ref -d` deletes a ref with no check", f"use `git branch -d`; if it refuses, {_ASK}"
    prunes = name == "prune" or (name == "gc" and options.value("--prune") in ("now", "all"))
    if prunes or (name == "reflog" and operands[:1] in (["expire"], ["delete"], ["drop"])):
        return f"this `git {name}` removes the last way to recover lost commits", "git tidies up by itself in time"
    return None


def restored_paths(git: GitCall) -> tuple[str | None, list[str]]:
    """Where `checkout` or `restore` takes files from (None for the index), and which it puts in the working tree."""
    options, operands = git.options, git.options.operands
    if git.name == "restore":
        index_only = options.has("-S --st|aged") and not options.has("-W --w|orktree")
        return options.value("-s --source"), [] if index_only else operands
    if not operands or options.has("-b -B --orphan --detach -t --track"):
        return None, []
    if options.separator is not None:
        return operands[0] if options.separator else None, operands[options.separator :]
    # With no `--`, the first operand may name a commit, and a branch may share its name with a folder.
    if _is_everything(git, operands[0]) or operands[0].endswith("/") or os.path.isfile(git.command.path(operands[0])):
        return None, operands
    return operands[0], operands[1:]


def _overwrites(git: GitCall, status: Status) -> bool:
    source, paths = restored_paths(git)
    if not paths or git.options.has("-p --patch --ours --theirs -m --merge --conflict"):
        return False
    if source not in (None, "HEAD", "@"):
        return _at_risk(git, paths, status)
    # This has no use but to undo changes, and only the undoing of a deletion loses nothing.
    changes = status(git.command.folder, paths)
    return not changes or any(change.strip() != "D" for change in changes)


def _at_risk(git: GitCall, paths: Sequence[str], status: Status) -> bool:
    if any(_is_everything(git, path) for path in paths):
        return True
    return all(map(is_known, paths)) and bool(status(git.command.folder, paths))


def _is_everything(git: GitCall, pathspec: str) -> bool:
    whole = os.path.normpath(pathspec).strip("./*") in ("", ":")
    return whole or os.path.exists(os.path.join(git.command.path(pathspec), ".git"))
