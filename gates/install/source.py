"""Where other machines can install git-gates from. It is on no package index, so never by its name."""

import json
import os
import re
from importlib import metadata
from urllib.parse import quote, unquote, urlsplit

from gates.errors import CannotCheck
from gates.git import NotARepository, Repository
from gates.git.setup import remote_holding_head
from gates.tuples import NamedTuple

_REMEDY = "name the git repository of git-gates with `--source URL@REVISION`"
# Nothing that a shell, YAML or a workflow expression would act on.
_PLAIN = r"\w[\w.~%+@:/\[\]-]*"


class Source(NamedTuple):
    """Both fields hold only letters, digits and `_.~%+@:/[]-`, and no credentials."""

    url: str
    revision: str

    @property
    def requirement(self) -> str:
        """What `pip install` takes."""
        return f"git+{self.url}@{self.revision}"


def find_source(option: str | None) -> Source | None:
    """From `--source URL[@REV]`, else from pip's record of this installation. None after an install from a wheel."""
    if not option:
        return _installed()
    url, revision = _split(option)
    if revision:
        return _checked(url, revision)
    if url.startswith("file:") and (checkout := _checkout(url, prefer_remote=False)):
        return checkout
    if installed := _installed():  # a mirror holds the same commits
        return _checked(url, installed.revision)
    raise CannotCheck("--source names no revision to pin", _REMEDY)


def _installed() -> Source | None:
    try:
        record = json.loads(metadata.distribution("git-gates").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    if record.get("vcs_info", {}).get("vcs") == "git":
        return _checked(record["url"], record["vcs_info"]["commit_id"])
    return _checkout(record["url"], prefer_remote=True) if "dir_info" in record else None


def _checkout(url: str, prefer_remote: bool) -> Source | None:
    folder = unquote(urlsplit(url).path)
    if not os.path.isdir(folder):
        return None
    try:
        with Repository(folder) as checkout:
            if not checkout.head or checkout.root != os.path.realpath(folder):
                return None
            remote = remote_holding_head(checkout) if prefer_remote else None
            return _checked(_as_url(remote) if remote else url, checkout.head)
    except NotARepository:
        return None


def _split(option: str) -> tuple[str, str]:
    if os.path.isdir(option):
        return _as_url(option), ""
    # An @ before the path belongs to the user name.
    _, host, path = re.split(r"^(\w[\w+]*://[^/]*|[^/:]+:|)", option.removeprefix("git+"), maxsplit=1)
    path, revision = path.rsplit("@", 1) if "@" in path else (path, "")
    return _as_url(host + path), revision


def _as_url(location: str) -> str:
    """pip takes neither a bare path nor git's `user@host:path`."""
    if "://" in location:
        return location
    if scp := re.fullmatch(r"([^/:]+):/?(.*)", location):
        return f"ssh://{scp[1]}/{scp[2]}"
    return f"file://{quote(os.path.abspath(os.path.expanduser(location)))}"


def _checked(url: str, revision: str) -> Source:
    refusal = CannotCheck("the source is not a plain URL and revision", _REMEDY)  # not quoted: it may hold a password
    try:
        parts = urlsplit(url)
    except ValueError:
        raise refusal from None
    user, _, host = parts.netloc.rpartition("@")
    # Over HTTP even a lone user name is often a token. Over SSH it is part of the address.
    login = f"{user.partition(':')[0]}@" if user and parts.scheme == "ssh" else ""
    source = Source(f"{parts.scheme}://{login}{host}{quote(parts.path, safe='/%@:+')}", revision)
    if not all(re.fullmatch(_PLAIN, field) for field in source):
        raise refusal
    return source
