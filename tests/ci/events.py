"""CI runs as the platforms set them up: the clone that each makes, and the variables and payload that go with it."""

import json

from tests.sandbox import Repo

ZEROS = "0" * 40
HOME, FORK = "shop/app", "visitor/app"


def tip(repo, revision="HEAD"):
    return repo.git("rev-parse", revision)


def checkout(origin, commit, depth=None, branches=True, options=()):
    """What actions/checkout leaves: a detached commit, and with `fetch-depth: 0` every branch under origin/."""
    clone = origin.sandbox.repo(f"run-{len(list(origin.sandbox.root.iterdir()))}")
    clone.git("remote", "add", "origin", origin.path.as_uri())
    origin.git("config", "uploadpack.allowAnySHA1InWant", "true")
    refs = ["+refs/heads/*:refs/remotes/origin/*"] if branches and not depth else []
    clone.git("fetch", "-q", "--no-tags", *options, *([f"--depth={depth}"] if depth else []), "origin", *refs, commit)
    clone.git("checkout", "-q", "--detach", commit)
    return clone


def trial_merge(origin, head, base="main"):
    tree = origin.git("merge-tree", "--write-tree", base, head)
    merge = origin.git("commit-tree", tree, "-p", base, "-p", head, "-m", f"Merge {head} into {base}")
    origin.git("update-ref", "refs/pull/1/merge", merge)
    return merge


class Run:
    """One job: a clone and its environment."""

    def __init__(self, clone: Repo, env):
        self.clone = clone
        self.env = env

    def gates(self, *arguments):
        return self.clone.gates(*arguments, env=self.env)

    def report(self, *arguments):
        return self.clone.report("ci", *arguments, env=self.env)

    def errors(self):
        return self.clone.errors("ci", env=self.env)

    def failure(self):
        report = self.report()
        assert report["verdict"] == "error", report
        return "\n".join(report["errors"])

    def file(self, variable):
        with open(self.env[variable], encoding="utf-8") as file:
            return file.read()

    def outputs(self):
        return dict(line.split("=", 1) for line in self.file("GITHUB_OUTPUT").splitlines())


def github(clone, name, payload, **variables):
    files = clone.path.with_name(f"{clone.path.name}-runner")
    files.mkdir(exist_ok=True)
    repository = {"repository": {"default_branch": "main", "full_name": HOME}}
    (files / "event.json").write_text(json.dumps(repository | payload))
    env = {
        "CI": "true",
        "GITHUB_ACTIONS": "true",
        "GITHUB_EVENT_NAME": name,
        "GITHUB_EVENT_PATH": str(files / "event.json"),
        "GITHUB_OUTPUT": str(files / "output"),
        "GITHUB_STEP_SUMMARY": str(files / "summary.md"),
        "GITHUB_SERVER_URL": "https://github.example",
        "GITHUB_REPOSITORY": HOME,
        "GITHUB_SHA": tip(clone),
    }
    return Run(clone, env | variables)


def pull_request_payload(origin, head="feature", base="main", base_sha=None, fork_branch=None):
    source = {
        "sha": tip(origin, head),
        "ref": fork_branch or head,
        "repo": {"full_name": FORK if fork_branch else HOME},
    }
    target = {"sha": base_sha or tip(origin, base), "ref": base, "repo": {"full_name": HOME}}
    return {"pull_request": {"number": 1, "head": source, "base": target}}


def pull_request(origin, head="feature", base="main", base_sha=None, fork_branch=None, **clone_options):
    """With `fork_branch`, the head is that branch of a fork, and no branch of `origin`."""
    payload = pull_request_payload(origin, head, base, base_sha, fork_branch)
    merge = trial_merge(origin, head, base)
    if fork_branch:
        origin.git("switch", "-q", "--detach")
        origin.git("branch", "-qD", head)
    clone = checkout(origin, merge, **clone_options)
    clone.git("update-ref", "refs/remotes/pull/1/merge", merge)
    return github(clone, "pull_request", payload)


def push(origin, ref, before=ZEROS, **clone_options):
    payload = {"ref": ref, "before": before, "after": tip(origin, ref)}
    return github(checkout(origin, tip(origin, f"{ref}^{{commit}}"), **clone_options), "push", payload)


def gitlab(clone, source="push", **variables):
    given = {"PIPELINE_SOURCE": source, "COMMIT_SHA": tip(clone), "DEFAULT_BRANCH": "main", "COMMIT_BEFORE_SHA": ZEROS}
    return Run(clone, {"GITLAB_CI": "true"} | {f"CI_{name}": value for name, value in (given | variables).items()})


def merge_request(clone, base, source="feature", target="main", **variables):
    given = {
        "DIFF_BASE_SHA": base,
        "SOURCE_BRANCH_NAME": source,
        "TARGET_BRANCH_NAME": target,
        "SOURCE_BRANCH_SHA": "",
        "TARGET_BRANCH_SHA": "",
        "EVENT_TYPE": "detached",
        "PROJECT_ID": "1",
        "SOURCE_PROJECT_ID": "1",
    }
    named = {f"MERGE_REQUEST_{name}": value for name, value in (given | variables).items()}
    return gitlab(clone, "merge_request_event", **named)


def squash(origin, branch="feature", onto="main"):
    """As GitHub does it: the co-author stays a trailer, and the branch's trailers become body text."""
    origin.git("switch", "-q", onto)
    origin.git("merge", "-q", "--squash", branch)
    body = "Refunds (#1)\n\n* Change\n\nCompliance-Check: passed\n\n---------"
    return origin.commit({}, body, "Co-authored-by: Claude <noreply@anthropic.com>")
