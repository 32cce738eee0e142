"""The part that is the guard in each coding agent: its hooks, the MCP server and a few lines of instructions."""

import codecs
import os
import shlex
import shutil
import time
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec

from gates.errors import CannotCheck
from gates.git import Repository
from gates.git.status import ignored
from gates.guard.briefing import workflow
from gates.guard.clients import CLIENTS, adapter
from gates.guard.memory import last_fired
from gates.guard.places import top_of
from gates.install import agent_files as files
from gates.install import agent_settings as settings
from gates.install.agent_settings import CODEX_SERVER_FILE, HOOK_FILES, SERVER_FILES
from gates.install.files import read_file, remove_file, write_file
from gates.install.part import Options, Status
from gates.install.scripts import LAUNCHER, launcher
from gates.policy import Policy
from gates.protection.wiring import codex_hooks_switch
from gates.text import plural

_INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
_NOT_SHARED = "git ignores {}, so other clones and working trees go without"
_NEEDS_TRUST = {
    "claude": "start Claude Code here and trust the folder",
    "codex": "start Codex here, trust the project and approve the hooks in /hooks; it skips them silently until then",
    "gemini": "start Gemini CLI here and trust the folder",
}


class _Drafts:
    """The files as they are to become. Nothing is written until all of them could be read and changed."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._texts: dict[str, str] = {}
        self.named: dict[str, None] = {}  # each path that was given a text, changed or not

    def __getitem__(self, path: str) -> str:
        return self._texts.get(self._real(path), self._saved(self._real(path))[0])

    def __setitem__(self, path: str, text: str) -> None:
        self.named[path] = None
        if text != self[path]:
            self._texts[self._real(path)] = text

    def save(self) -> Iterator[str]:
        for path, text in self._texts.items():
            name, (old, encoding) = os.path.relpath(path, self._root), self._saved(path)
            if not text:
                remove_file(path, self._root)
                yield f"removed {name}"
            elif write_file(path, text.encode(encoding, "surrogateescape")):
                yield f"{'updated' if old else 'wrote'} {name}"

    def _real(self, path: str) -> str:
        return os.path.realpath(os.path.join(self._root, path))  # CLAUDE.md is often a link to AGENTS.md

    @staticmethod
    def _saved(path: str) -> tuple[str, str]:
        data = read_file(path) or b""
        is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        encoding = "utf-16" if is_wide else "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
        return data.decode(encoding, "surrogateescape"), encoding


def install(repository: Repository, options: Options) -> Iterator[str]:
    if options.agents and not repository.has_work_tree:
        raise CannotCheck("a bare repository has no agent to guard", "run `gates init --agent` in a clone")
    drafts = _Drafts(repository.root)
    for client in options.agents:
        _add(client, drafts)
    yield from drafts.save()
    # Also for settings that a colleague has committed.
    if any(_is_set_up(client, drafts) for client in CLIENTS):
        path = os.path.join(repository.common_dir, LAUNCHER)
        if write_file(path, launcher(), executable=True):
            yield "wrote the launcher that agents use where `gates` is not on PATH"
    if hidden := _ignored(repository, drafts.named):
        yield f"warning: {_NOT_SHARED.format(', '.join(hidden))}: run `git add -f {shlex.join(hidden)}`"
    for client in dict.fromkeys(options.agents):
        if client in _NEEDS_TRUST and not last_fired(repository.common_dir, client, "before"):
            yield f"next: {_NEEDS_TRUST[client]}"


def _ignored(repository: Repository, paths: Iterable[str]) -> list[str]:
    """git refuses to answer for a path that runs through a link, so each is named by where it really is."""
    root = os.path.realpath(repository.root)
    real = dict.fromkeys(os.path.relpath(os.path.realpath(os.path.join(root, path)), root) for path in paths)
    own = [path for path in real if top_of(os.path.join(root, path)) == root]
    return ignored(repository.git, own) if own else []


def _add(client: str, drafts: _Drafts) -> None:
    path = HOOK_FILES[client]
    if client != "opencode":
        drafts[path] = files.with_hooks(path, drafts[path], settings.hook_entries(client), client in settings.VERSIONED)
    elif drafts[path] and not _is_set_up(client, drafts):
        raise CannotCheck(f"{path} exists and is not the gates' plugin", "rename it and run this again")
    else:
        drafts[path] = settings.opencode_plugin()
    if client in SERVER_FILES:
        drafts[SERVER_FILES[client]] = files.with_server(SERVER_FILES[client], drafts[SERVER_FILES[client]])
    if client == "codex":
        drafts[CODEX_SERVER_FILE] = _with_codex_server(drafts[CODEX_SERVER_FILE])
    facts = "".join(f"- {fact}\n" for fact in workflow(Policy()))
    for path in _instruction_files(client, drafts):
        drafts[path] = files.with_block(path, drafts[path], f"## Working with git-gates\n\n{facts}")


def _with_codex_server(text: str) -> str:
    try:
        if "gates" in tomllib.loads(files.without_block(CODEX_SERVER_FILE, text)).get("mcp_servers", {}):
            return text
        tomllib.loads(text := files.with_block(CODEX_SERVER_FILE, text, settings.codex_server()))
    except tomllib.TOMLDecodeError as error:
        remedy = "correct it, with each server in a [mcp_servers.NAME] table, and run this again"
        raise CannotCheck(f"{CODEX_SERVER_FILE} cannot be added to, so it was left as it is: {error}", remedy) from None
    return text


def _instruction_files(client: str, drafts: _Drafts) -> list[str]:
    if client == "claude":
        return ["AGENTS.md" if "@AGENTS.md" in drafts["CLAUDE.md"] else "CLAUDE.md"]
    if client == "opencode" and drafts["CLAUDE.md"] and not drafts["AGENTS.md"]:
        return ["CLAUDE.md"]  # which opencode would stop reading once there is an AGENTS.md
    return ["AGENTS.md", "GEMINI.md"] if client == "gemini" and drafts["GEMINI.md"] else ["AGENTS.md"]


def _is_set_up(client: str, drafts: _Drafts) -> bool:
    return "gates guard" in drafts[HOOK_FILES[client]]


def uninstall(repository: Repository) -> Iterator[str]:
    drafts = _Drafts(repository.root)
    for client, path in HOOK_FILES.items():
        if _is_set_up(client, drafts):
            drafts[path] = "" if client == "opencode" else files.without_hooks(path, drafts[path])
    for path in SERVER_FILES.values():
        if '"gates"' in drafts[path]:
            drafts[path] = files.without_server(path, drafts[path])
    for path in (*_INSTRUCTION_FILES, CODEX_SERVER_FILE):
        drafts[path] = files.without_block(path, drafts[path])
    yield from drafts.save()


def status(repository: Repository) -> Iterator[Status]:
    drafts = _Drafts(repository.root)
    clients = [client for client in CLIENTS if _is_set_up(client, drafts)]
    if not clients and repository.has_work_tree:
        yield Status("off", "agents", "no coding agent runs the guard", f"gates init --agent {'|'.join(CLIENTS)}")
    for client in clients:
        try:
            yield _client_status(repository, client, drafts)
        except CannotCheck as error:
            yield Status("problem", client, error.cause, f"correct {HOOK_FILES[client]}")
    for path in _ignored(repository, (HOOK_FILES[client] for client in clients)):
        yield Status("warning", "agents", _NOT_SHARED.format(path), f"git add -f {shlex.quote(path)}")
    if clients and not (shutil.which("gates") or os.access(os.path.join(repository.common_dir, LAUNCHER), os.X_OK)):
        yield Status("problem", "agents", "`gates` is not on PATH, and this clone has no launcher", "gates init")
    if clients and not find_spec("mcp"):
        yield Status("warning", "agents", "`gates mcp` cannot start", "install git-gates again with its `mcp` extra")


def _client_status(repository: Repository, client: str, drafts: _Drafts) -> Status:
    path, events, again = HOOK_FILES[client], adapter(client).EVENTS, f"gates init --agent {client}"
    if client == "opencode":
        missing = list(events) * (drafts[path].splitlines() != settings.opencode_plugin().splitlines())
    else:
        present = {where[1] for where, _ in files.our_hooks(files.settings_of(path, drafts[path]))}
        missing = [name for name in events if name not in present]
    if switch := _switched_off(client, drafts):
        return Status("problem", client, f"{switch} turns the hooks off", "remove that setting")
    fired = {name: last_fired(repository.common_dir, client, event) for name, event in events.items()}
    history = "last fired: " + ", ".join(f"{name} {_ago(moment)}" for name, moment in fired.items())
    if missing and client == "opencode":
        return Status("warning", client, f"{path} differs from this version's; {history}", again)
    if missing:
        unguarded = all(name in missing for name in events if events[name] == "before")
        detail = f"{path} does not run the guard on {', '.join(missing)}; {history}"
        return Status("problem" if unguarded else "warning", client, detail, again)
    if not any(fired.values()):
        remedy = _NEEDS_TRUST.get(client, f"start {client} here")
        return Status("warning", client, f"{path} is set up, but its hooks have never fired in this clone", remedy)
    return Status("ok", client, f"{path}; {history}")


def _switched_off(client: str, drafts: _Drafts) -> str | None:
    if client == "claude":
        for path in (".claude/settings.local.json", HOOK_FILES[client], os.path.expanduser("~/.claude/settings.json")):
            if (disabled := files.settings_of(path, drafts[path]).get("disableAllHooks")) is not None:
                return f"disableAllHooks in {path}" if disabled else None
    if client == "codex":
        home = os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")
        for path in (CODEX_SERVER_FILE, os.path.join(home, "config.toml")):
            with suppress(tomllib.TOMLDecodeError):  # Codex reports that itself
                if (enabled := codex_hooks_switch(tomllib.loads(drafts[path]))) is not None:
                    return None if enabled else f"features.hooks in {path}"
    if client == "gemini":
        switches = files.settings_of(HOOK_FILES[client], drafts[HOOK_FILES[client]]).get("hooksConfig")
        if isinstance(switches, dict) and switches.get("enabled") is False:
            return f"hooksConfig.enabled in {HOOK_FILES[client]}"
    return None


def _ago(moment: float | None) -> str:
    if moment is None:
        return "never"
    seconds = max(0, int(time.time() - moment))
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{plural(seconds // length, unit)} ago"
    return "just now"
