"""Editing `.pre-commit-config.yaml` line by line, so that its comments and layout stay."""

import re
from collections.abc import Sequence
from typing import Any

import yaml

from gates.errors import CannotCheck
from gates.install.scripts import CLIENT_HOOKS
from gates.install.source import Source

HOOK_IDS = {
    "pre-commit": "gates",
    "pre-merge-commit": "gates",
    "commit-msg": "gates-commit-msg",
    "pre-push": "gates-pre-push",
}
_TYPES = "default_install_hook_types"
_TAG = "  # added by gates init"
_BOM = "\ufeff"
_LOCAL_HOOKS = """\
- repo: local
  hooks:
    - id: gates
      name: git-gates
      entry: gates hook pre-commit
      language: system
      stages: [pre-commit, pre-merge-commit, manual]
      always_run: true
      require_serial: true
      verbose: true
    - id: gates-commit-msg
      name: git-gates (message)
      entry: gates hook commit-msg
      language: system
      stages: [commit-msg]
      always_run: true
    - id: gates-pre-push
      name: git-gates (push)
      entry: gates hook pre-push
      language: system
      stages: [pre-push]
      always_run: true
      pass_filenames: false
      verbose: true"""


class Config:
    """The file's text, and what it says."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = name, text
        self._newline = "\r\n" if 0 < text.count("\r\n") == text.count("\n") else "\n"
        self._lines = text.removeprefix(_BOM).removesuffix(self._newline).split(self._newline) if text else []
        try:
            self.data: dict[str, Any] = yaml.safe_load(text) or {}
            self._root: Any = yaml.compose(text.removeprefix(_BOM), yaml.SafeLoader)
            hooks = [hook for repo in self.data.get("repos") or () for hook in repo["hooks"]]
            self.ours = {hook["id"]: hook for hook in hooks if hook["id"] in HOOK_IDS.values()}
            self.install_types = [str(name) for name in self.data.get(_TYPES, ["pre-commit"])]
        except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError) as error:
            mark = getattr(error, "problem_mark", None)
            where = f"{name}:{mark.line + 1}" if mark else name
            raise CannotCheck(f"{where} is not a valid configuration", "see `pre-commit validate-config`") from None

    @property
    def stages(self) -> list[str]:
        """Those for which it runs the gates."""
        named = {stage: self.ours[hook].get("stages") for stage, hook in HOOK_IDS.items() if hook in self.ours}
        # `commit`, `merge-commit` and `push` are the older names.
        return [
            stage for stage, only in named.items() if not only or stage in only or stage.removeprefix("pre-") in only
        ]

    def with_gates(self, source: Source | None, installed: Sequence[str]) -> "Config":
        """`installed` are the stages at which pre-commit runs in this clone so far."""
        try:
            config = self._with_stages(installed)._with_entry(source)
        except CannotCheck:
            config = self
        others = {key: value for key, value in self.data.items() if key not in ("repos", _TYPES)}
        intact = others.items() <= config.data.items() and config._other_hooks() == self._other_hooks()
        complete = config.ours.keys() == set(HOOK_IDS.values()) and set(CLIENT_HOOKS) <= set(config.install_types)
        if not (intact and complete):
            remedy = "write its top level and `repos` in block style, one entry a line, and run this again"
            raise CannotCheck(f"{self.name} is laid out in a way that `gates init` cannot add to", remedy)
        return config

    def without_gates(self) -> "Config":
        lines = list(self._lines)
        for repo in reversed(self._items(self._root, "repos")):
            hooks = self._items(repo, "hooks")
            ours = [hook for hook in hooks if getattr(_value(hook, "id"), "value", None) in HOOK_IDS.values()]
            for node in reversed([repo] if ours and ours == hooks else ours):
                del lines[self._first_line(node) : self._line_after(node, r"\s*(#.*)?")]
        added_items = rf"(.*?)(?:, )?([\w, -]+)(.*){_TAG}: \2"
        lines = [re.sub(f"^{added_items}$", r"\1\3", line) for line in lines if not line.endswith(_TAG)]
        config = self._from(lines)
        if "repos" in config.data and config.data["repos"] is None:
            config = self._from([re.sub(r"^repos:", "repos: []", line) for line in lines])
        if config._other_hooks() != self._other_hooks() or config.ours:
            raise CannotCheck(f"cannot take the gates out of {self.name}", "remove their hooks, and run this again")
        return config

    def _other_hooks(self) -> list[tuple[object, object, object]]:
        return [
            (repo.get("repo"), repo.get("rev"), hook)
            for repo in self.data.get("repos") or ()
            for hook in repo["hooks"]
            if hook["id"] not in HOOK_IDS.values()
        ]

    def _with_stages(self, installed: Sequence[str]) -> "Config":
        missing = [stage for stage in CLIENT_HOOKS if stage not in self.install_types]
        lines, types, settings = list(self._lines), _value(self._root, _TYPES), []
        if not missing:
            return self
        if types is None:
            settings.append(f"{_TYPES}: [{', '.join(CLIENT_HOOKS)}]{_TAG}")
        elif getattr(types, "flow_style", False):
            mark = types.value[-1].end_mark if types.value else types.end_mark
            line, cut, items = lines[mark.line], mark.column - (not types.value), ", ".join(missing)
            lines[mark.line] = f"{line[:cut]}{', ' * bool(types.value)}{items}{line[cut:]}{_TAG}: {items}"
        else:
            at = self._line_after(types, r"\s*(#.*)?")
            lines[at:at] = [f"{self._item_opening(types)}{stage}{_TAG}" for stage in missing]
        if self._other_hooks() and "default_stages" not in self.data:
            # Or every hook that names no stage would now run on commit messages and pushes as well.
            stages = dict.fromkeys([*self.install_types, *installed, "manual"])
            settings.append(f"default_stages: [{', '.join(stages)}]{_TAG}")
        at = self._root.start_mark.line if self.data else len(lines)
        lines[at:at] = settings
        return self._from(lines)

    def _with_entry(self, source: Source | None) -> "Config":
        missing = [hook for hook in dict.fromkeys(HOOK_IDS.values()) if hook not in self.ours]
        lines, repos = list(self._lines), _value(self._root, "repos")
        if not missing:
            return self
        if self.ours:  # someone has added a part by hand: the rest joins it, at the same revision
            return self._with_more_hooks(missing)
        opening, hook_opening = "  - ", "      - "
        if repos is None:
            lines.append("repos:")
            at = len(lines)
        elif not self.data["repos"]:
            at = repos.start_mark.line + 1
            lines[at - 1] = re.sub(r" *\[ *\]", "", lines[at - 1], count=1)
        else:
            at, opening = self._line_after(repos, r"\s*|#.*"), self._item_opening(repos)
            hooks = _value(repos.value[-1], "hooks")
            hook_opening = self._item_opening(hooks) if not hooks.flow_style else " " * len(opening) + "- "
        indent = " " * len(opening)
        if source:
            entry = [f"{opening}repo: {source.url}", f"{indent}rev: {_scalar(source.revision)}", f"{indent}hooks:"]
            entry += [f"{hook_opening}id: {hook}" for hook in missing]
        else:
            first, *rest = _LOCAL_HOOKS.split("\n")
            entry = [opening + first[2:], *(indent + line[2:] for line in rest)]
        lines[at:at] = entry
        return self._from(lines)

    def _with_more_hooks(self, missing: Sequence[str]) -> "Config":
        lines = list(self._lines)
        for repo, node in zip(self.data["repos"], self._items(self._root, "repos"), strict=True):
            if repo.get("repo") != "local" and any(hook["id"] in HOOK_IDS.values() for hook in repo["hooks"]):
                hooks = _value(node, "hooks")
                at = self._line_after(hooks, r"\s*(#.*)?")
                lines[at:at] = [f"{self._item_opening(hooks)}id: {hook}" for hook in missing]
                break
        return self._from(lines)

    def _items(self, mapping: Any, key: str) -> list[Any]:
        node = _value(mapping, key)
        return node.value if isinstance(node, yaml.SequenceNode) else []

    def _item_opening(self, sequence: Any) -> str:
        """The indentation and dash of its first item."""
        found = re.match(r" *- +", self._lines[self._first_line(sequence.value[0])]) if sequence.value else None
        return found[0] if found else " " * sequence.start_mark.column + "- "

    def _first_line(self, item: Any) -> int:
        line: int = item.start_mark.line
        return line - 1 if line and self._lines[line - 1].strip() == "-" else line

    def _line_after(self, node: Any, filler: str) -> int:
        """A block ends where the next thing starts, so the `filler` lines before that are not its own."""
        mark = node.end_mark
        ends_within_line = mark.line < len(self._lines) and self._lines[mark.line][: mark.column].strip()
        line: int = min(mark.line + bool(ends_within_line), len(self._lines))
        while re.fullmatch(filler, self._lines[line - 1]):
            line -= 1
        return line

    def _from(self, lines: Sequence[str]) -> "Config":
        ending = self._newline * (self.text.endswith("\n") or not self.text)
        return Config(self.name, _BOM * self.text.startswith(_BOM) + self._newline.join(lines) + ending)


def _value(mapping: Any, key: str) -> Any:
    pairs = mapping.value if isinstance(mapping, yaml.MappingNode) else ()
    return next((value for name, value in pairs if name.value == key), None)


def _scalar(text: str) -> str:
    """Quoted if YAML would read it as a number."""
    return text if yaml.safe_load(text) == text else f"'{text}'"
