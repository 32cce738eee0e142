"""Protection by path. Letter case is ignored, as the file systems of macOS and Windows ignore it."""

from functools import cached_property
from typing import Any

from gates.policy import POLICY_FILE, Policy

_SECRET_FOLDERS = ("/config/secrets/", "/deploy/keys/", "/.ssh/", "/certificates/")
_KEY_EXTENSIONS = (".pem", ".key", ".p12", ".pfx", ".jks", ".keystore", ".ppk")
_KEY_NAMES = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
_DATA_NAMES = ("secrets", "credentials")
_DATA_EXTENSIONS = "json jsonc json5 yaml yml toml ini cfg conf properties env xml txt csv tfvars plist enc db"
_SAMPLE_WORDS = frozenset({"example", "sample", "template"})


class Protection:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy

    def holds_secrets(self, path: str) -> bool:
        """Protected against reading and writing."""
        policy = self._policy
        protected = (
            _protected_by_default(path.lower())
            or path in policy.paths_protect
            or any(regex.search(path.encode(errors="surrogateescape")) for regex in self._regexes)
        )
        return protected and path not in policy.paths_allow

    def configures_gates(self, path: str) -> bool:
        """The policy or one of its rule files: protected against writing, whatever `paths.allow` says."""
        return path.lower() in (POLICY_FILE, *map(str.lower, self._policy.scan_rule_files))

    @cached_property
    def _regexes(self) -> list[Any]:
        if not self._policy.paths_protect_regexes:
            return []
        import re2

        return [re2.compile(pattern.encode()) for pattern in self._policy.paths_protect_regexes]


def _protected_by_default(path: str) -> bool:
    name = path.rpartition("/")[2]
    stem, *extensions = name.split(".")
    if not _SAMPLE_WORDS.isdisjoint(extensions):
        return False
    if any(folder in f"/{path}" for folder in _SECRET_FOLDERS):
        # Deep in a source tree, `certificates/` is as likely a feature of the product as a store of keys.
        from gates.rules.filetypes import language

        nested_feature = "/certificates/" in path and "/.ssh/" not in f"/{path}"
        if not (nested_feature and language(path) not in (None, "config")):
            return True
    return (
        name == ".env"
        or name.startswith(".env.")
        or name.endswith(_KEY_EXTENSIONS)
        or (stem.startswith(_KEY_NAMES) and not extensions)
        or (stem in _DATA_NAMES and bool(extensions) and extensions[-1] in _DATA_EXTENSIONS.split())
    )
