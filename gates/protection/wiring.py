"""The gates' own entry in a file that runs them. The rest of such a file belongs to other tools."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from gates.text import decode

CODEX_CONFIG = ".codex/config.toml"

_MENTION = r"git-gates|\bgates['\"]?[ ,]+['\"]?(?:hook|check|ci|guard|scan)\b|-m gates\b|\bgates\.cli\b"
_PROSE_KEYS = ("name", "description")
_PRE_COMMIT_ID = r"gates(?:-|$)"
_WORKFLOW_SWITCHES = (True, "on", "env", "defaults", "permissions")  # `on` is True
_AGENT_SWITCHES = ("disableAllHooks", "hooksConfig", "allowManagedHooksOnly")
_AGENT_SETTINGS = (
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".codex/hooks.json",
    ".gemini/settings.json",
    ".cursor/hooks.json",
)
_SHELL_CONTROL = r"gates|\b(?:exit|exec|return|if|case|while|set|trap|alias|PATH)\b|<<|[{(]$"
_HOOK_NAMES = ("pre-commit", "pre-merge-commit", "commit-msg", "pre-push", "pre-receive")
_YAML = (".yml", ".yaml")


def may_run_gates(path: str) -> bool:
    return _reader(path.lower()) is not None


def gates_entry(path: str, content: bytes | None) -> object:
    """All that decides whether and how this file runs the gates. None if it does not run them."""
    reader, text = _reader(path.lower()), decode(content or b"")
    if reader is None or not ("gates" in text or "disableAllHooks" in text or reader is _codex_entry):
        return None
    import yaml

    try:
        return reader(text) or None
    except (yaml.YAMLError, ValueError, TypeError, AttributeError, RecursionError, re.error):
        return text  # its tool cannot read it either, which switches the gates off


def _reader(path: str) -> Callable[[str], object] | None:
    name = path.rpartition("/")[2]
    if name in (".pre-commit-config.yaml", ".pre-commit-config.yml"):
        return _pre_commit_entry
    if name.endswith(_YAML) and (
        path.startswith((".github/workflows/", ".gitlab/")) or name.endswith(".gitlab-ci.yml")
    ):
        return _workflow_entry
    if name.endswith(_YAML) and name.lstrip(".").startswith("lefthook"):
        return _lefthook_entry
    if path in _AGENT_SETTINGS or (path.startswith(".github/hooks/") and name.endswith(".json")):
        return _agent_entry
    if path == CODEX_CONFIG:
        return _codex_entry
    if path.startswith(".opencode/plugin"):
        return lambda text: _mentions(text) and text
    return _script_entry if name in _HOOK_NAMES else None


def _mentions(value: object) -> bool:
    return any(re.search(_MENTION, text) for text in _texts(value, set()))


def _texts(value: object, seen: set[int]) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list) and id(value) not in seen:  # YAML aliases can make a document endless
        seen.add(id(value))
        for item in (value[key] for key in value if key not in _PROSE_KEYS) if isinstance(value, dict) else value:
            yield from _texts(item, seen)


def load_yaml(text: str) -> Any:
    import yaml

    from gates.policy.parsing import check_size

    class Loader(yaml.SafeLoader):
        """Reads GitLab's `!reference` and other tags as plain text."""

    Loader.add_multi_constructor("!", lambda _, tag, node: f"{tag} {yaml.serialize(node)}")
    check_size(yaml.compose(text, Loader))
    return yaml.load(text, Loader)


def _picked(document: dict[Any, Any], keys: tuple[object, ...]) -> dict[object, object]:
    return {key: document[key] for key in keys if key in document}


def _pre_commit_entry(text: str) -> object:
    document = load_yaml(text)
    ours = [
        (repo.get("repo"), repo.get("rev"), hook)
        for repo in document.get("repos") or []
        for hook in repo.get("hooks") or []
        if re.match(_PRE_COMMIT_ID, str(hook.get("id"))) or _mentions([repo.get("repo"), hook])
    ]
    if not ours:
        return None
    # The top-level filters reach the gates only by hiding the message file from commit-msg.
    message_file = ".git/COMMIT_EDITMSG"
    filtered = re.search(document.get("exclude", "^$"), message_file) or not re.search(
        document.get("files", ""), message_file
    )
    stages = [stage for stage in _HOOK_NAMES if stage in document.get("default_install_hook_types", ["pre-commit"])]
    skipped = [hook for hook in (document.get("ci") or {}).get("skip", []) if re.match(_PRE_COMMIT_ID, hook)]
    return ours, bool(filtered), stages, skipped, document.get("default_stages")


def _workflow_entry(text: str) -> object:
    document = load_yaml(text)
    jobs = document.get("jobs") or {key: value for key, value in document.items() if key != "include"}
    ours = {name: job for name, job in jobs.items() if _mentions(job) or (name == "gates" and _uses_action(job))}
    included = document.get("include", [])
    includes = [item for item in (included if isinstance(included, list) else [included]) if "gates" in str(item)]
    # GitLab's one file holds a whole pipeline, whose variables and defaults change for many reasons.
    switches = _picked(document, _WORKFLOW_SWITCHES if "jobs" in document else ("workflow",))
    return (ours or includes) and (ours, includes, switches)


def _uses_action(job: dict[str, Any]) -> bool:
    """Other than GitHub's own. A team's copy of the gates' action may have any name."""
    return any(not step.get("uses", "actions/").startswith("actions/") for step in [job, *job.get("steps", [])])


def _lefthook_entry(text: str) -> object:
    entries: list[object] = []
    for hook, settings in load_yaml(text).items():
        if hook == "rc" and _mentions(settings):
            entries.append((hook, settings))
        elif _mentions(settings):
            jobs = [*(settings.get("commands") or {}).values(), *(settings.get("jobs") or [])]
            entries.append((hook, [job for job in jobs if _mentions(job)], _picked(settings, ("skip", "only"))))
    return entries


def _agent_entry(text: str) -> object:
    import json

    document = json.loads(text)
    ours = _agent_hooks(document)
    switches = {key: value for key, value in _picked(document, _AGENT_SWITCHES).items() if value}
    return (ours or switches) and (ours, switches)


def _codex_entry(text: str) -> object:
    import tomllib

    document = tomllib.loads(text) if "hooks" in text else {}
    ours, is_off = _agent_hooks(document), codex_hooks_switch(document) is False
    return (ours or is_off) and (ours, is_off)


def codex_hooks_switch(config: dict[str, Any]) -> object:
    """None where it is not set. `codex_hooks` is its older name."""
    features = config.get("features")
    return features.get("hooks", features.get("codex_hooks")) if isinstance(features, dict) else None


def _agent_hooks(document: dict[str, Any]) -> list[object]:
    return [
        (event, group.get("matcher"), handler)
        for event, groups in (document.get("hooks") or {}).items()
        if isinstance(groups, list)
        for group in groups
        for handler in group.get("hooks", [group])
        if _mentions(handler)
    ]


def _script_entry(text: str) -> object:
    """The lines that run the gates, and any that could keep them from running or hide their verdict."""
    lines = [line.strip() for line in text.splitlines() if not line.lstrip().startswith("#")]
    last = max((at for at, line in enumerate(lines) if _mentions(line)), default=-1)
    before = [line for line in lines[: last + 1] if re.search(_SHELL_CONTROL, line)]
    if not before or re.search(r"^exec |\|\| *exit\b", before[-1]):  # nothing after it can hide a failure
        return before
    return before + [line for line in lines[last + 1 :] if re.search(r"\bexit 0\b|^(?:true|:)$", line)]
