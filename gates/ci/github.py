"""GitHub Actions: its event, and the files through which a step gives its outputs and its summary."""

import json
from collections.abc import Callable, Mapping

from gates.ci.events import ASK_FOR_RANGE, Event, Proposal, Push, Queue, object_id, required
from gates.errors import CannotCheck
from gates.model import Report
from gates.report import markdown
from gates.report.json import as_data

_COUNTS = ("errors", "warnings", "waived", "skipped", "commits", "agent_commits")


def is_running(environment: Mapping[str, str]) -> bool:
    return environment.get("GITHUB_ACTIONS") == "true" or bool(environment.get("GITHUB_EVENT_NAME"))


def read_event(environment: Mapping[str, str]) -> Event:
    name = required(environment.get("GITHUB_EVENT_NAME"), "name (GITHUB_EVENT_NAME)")
    if name not in _READERS:
        raise CannotCheck(f"a {name} event brings no commits to check", f"{ASK_FOR_RANGE}, or `--history`")
    payload = _Payload(required(environment.get("GITHUB_EVENT_PATH"), "payload (GITHUB_EVENT_PATH)"))
    return _READERS[name](payload, environment)


def write_step_files(report: Report, environment: Mapping[str, str]) -> None:
    """The outputs are a fixed word and counts, so that a later step can use them anywhere."""
    counts = as_data(report)["summary"]
    outputs = {"verdict": report.verdict} | {name.replace("_", "-"): counts[name] for name in _COUNTS}
    _append(environment.get("GITHUB_OUTPUT"), "".join(f"{name}={value}\n" for name, value in outputs.items()))
    server, repository = environment.get("GITHUB_SERVER_URL"), environment.get("GITHUB_REPOSITORY")
    site = f"{server}/{repository}" if server and repository else None
    _append(environment.get("GITHUB_STEP_SUMMARY"), markdown.render(report, site))


def _append(path: str | None, text: str) -> None:
    if path:
        with open(path, "a", encoding="utf-8") as file:
            file.write(text)


class _Payload:
    def __init__(self, path: str) -> None:
        try:
            with open(path, "rb") as file:
                self._data = json.load(file)
        except (OSError, ValueError, RecursionError) as error:
            problem = error.strerror if isinstance(error, OSError) else "it is not JSON"
            raise CannotCheck(f"cannot read the event in {path}: {problem}", ASK_FOR_RANGE) from None

    def value(self, path: str, absent: object = None) -> object:
        value = self._data
        for key in path.split("."):
            if not isinstance(value, dict) or key not in value:
                return absent
            value = value[key]
        return value

    def text(self, path: str) -> str | None:
        value = self.value(path)
        if value is not None and not isinstance(value, str):
            raise CannotCheck(f"the event's {path} is not text", ASK_FOR_RANGE)
        return value or None

    def id(self, path: str) -> str | None:
        return object_id(self.text(path), path)

    @property
    def default_branch(self) -> str | None:
        return self.text("repository.default_branch") or self.text("pull_request.base.repo.default_branch")


def _pull_request(payload: _Payload, environment: Mapping[str, str]) -> Proposal:
    source = payload.text("pull_request.head.repo.full_name")
    home = payload.text("pull_request.base.repo.full_name") or payload.text("repository.full_name")
    home = home or environment.get("GITHUB_REPOSITORY")
    from_fork = source.lower() != home.lower() if source and home else None
    deleted_fork = payload.value("pull_request.head.repo", absent={}) is None
    if from_fork is None and (deleted_fork or payload.value("pull_request.head.repo.fork")):
        from_fork = True
    return Proposal(
        default=payload.default_branch,
        head=required(payload.id("pull_request.head.sha"), "pull_request.head.sha"),
        source=payload.text("pull_request.head.ref") or environment.get("GITHUB_HEAD_REF"),
        target=payload.text("pull_request.base.ref") or environment.get("GITHUB_BASE_REF") or None,
        target_ids=(payload.id("pull_request.base.sha"),),
        test_merge=object_id(environment.get("GITHUB_SHA"), "GITHUB_SHA") or "HEAD",
        from_fork=from_fork,
        fork=source if from_fork else None,
    )


def _merge_group(payload: _Payload, environment: Mapping[str, str]) -> Queue:
    target = payload.text("merge_group.base_ref")
    return Queue(
        default=payload.default_branch,
        head=required(payload.id("merge_group.head_sha"), "merge_group.head_sha"),
        target=target and target.removeprefix("refs/heads/"),
        base=payload.id("merge_group.base_sha"),
    )


def _push(payload: _Payload, environment: Mapping[str, str]) -> Push:
    ref = required(payload.text("ref") or environment.get("GITHUB_REF"), "ref")
    is_tag = not ref.startswith("refs/heads/")
    after = payload.text("after")
    head = object_id(after if payload.value("deleted") is True else required(after, "after"), "after")
    if head and is_tag:  # `after` is then the tag's own object, which a checkout may lack
        head = object_id(environment.get("GITHUB_SHA"), "GITHUB_SHA") or head
    name = ref.removeprefix("refs/tags/" if is_tag else "refs/heads/")
    return Push(payload.default_branch, head, name, payload.id("before"), is_tag)


_READERS: dict[str, Callable[[_Payload, Mapping[str, str]], Event]] = {
    "pull_request": _pull_request,
    "pull_request_target": _pull_request,
    "merge_group": _merge_group,
    "push": _push,
}
