"""GitLab CI: a pipeline's predefined variables as an event."""

from collections.abc import Mapping

from gates.ci.events import Event, Proposal, Push, Queue, object_id, required

_PROJECT_KEYS = ("PROJECT_ID", "PROJECT_PATH")


def is_running(environment: Mapping[str, str]) -> bool:
    return bool(environment.get("GITLAB_CI") or environment.get("CI_PIPELINE_SOURCE"))


def read_event(environment: Mapping[str, str]) -> Event:
    def text(name: str) -> str | None:
        return environment.get(f"CI_{name}") or None

    def commit(name: str) -> str | None:
        return object_id(text(name), f"CI_{name}")

    default, checked_out = text("DEFAULT_BRANCH"), required(commit("COMMIT_SHA"), "CI_COMMIT_SHA")
    # A child of a merge request's pipeline has its variables, and another source.
    target = text("MERGE_REQUEST_TARGET_BRANCH_NAME")
    diff_base = commit("MERGE_REQUEST_DIFF_BASE_SHA")
    if not (target or diff_base or text("PIPELINE_SOURCE") == "merge_request_event"):
        tag = text("COMMIT_TAG")
        name = required(tag or text("COMMIT_BRANCH") or text("COMMIT_REF_NAME"), "CI_COMMIT_BRANCH")
        by_hand = text("PIPELINE_SOURCE") not in ("push", None)
        return Push(default, checked_out, name, commit("COMMIT_BEFORE_SHA"), bool(tag), by_hand)
    if text("MERGE_REQUEST_EVENT_TYPE") == "merge_train":
        return Queue(default, checked_out, target, commit("MERGE_REQUEST_TARGET_BRANCH_SHA"))
    projects = [(text(f"MERGE_REQUEST_SOURCE_{key}"), text(f"MERGE_REQUEST_{key}")) for key in _PROJECT_KEYS]
    from_fork = next((source != home for source, home in projects if source and home), None)
    return Proposal(
        default=default,
        head=commit("MERGE_REQUEST_SOURCE_BRANCH_SHA") or checked_out,
        source=text("MERGE_REQUEST_SOURCE_BRANCH_NAME"),
        target=target,
        target_ids=(commit("MERGE_REQUEST_TARGET_BRANCH_SHA"), diff_base),
        test_merge=checked_out,
        from_fork=from_fork,
        fork=text("MERGE_REQUEST_SOURCE_PROJECT_PATH") if from_fork else None,
    )
