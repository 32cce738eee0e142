"""The part that is the CI check: GitHub's workflows and GitLab's job, written from the templates in `workflows/`."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import gates
from gates.changes.shared import SharedBranches
from gates.errors import CannotCheck
from gates.git import Repository
from gates.install.files import read_file, remove_file, write_file
from gates.install.part import EXTRA_WORKFLOWS, Options, Status
from gates.install.source import Source, find_source
from gates.policy import PolicyError, load_policy
from gates.protection import gates_entry
from gates.protection.wiring import load_yaml
from gates.text import decode

_FOLDER = ".github/workflows"
_PIPELINE = ".gitlab-ci.yml"
_ACTION = f"__OWNER__/__REPOSITORY__@{'0' * 40} # your copy of git-gates, and a commit of it"
_REQUIREMENT = "git+__URL__@__COMMIT__"
# That placeholder, or a path of one machine, on the line of the job that installs the gates.
_UNREACHABLE = r"(?<=--disable-pip-version-check ')git\+(?:__URL__|file:)[^']*"
_BRANCHES = "[main]"
_STAGE = "stage: test"
_MERGE_REQUEST_RULE = '    - if: $CI_PIPELINE_SOURCE == "merge_request_event"\n'
# What may differ between a template and a file that was written from it and never edited.
_FILLED_IN = {_ACTION: ".*", _REQUIREMENT: ".*", _BRANCHES: r"\[.*\]", _STAGE: "stage: .*"}


def install(repository: Repository, options: Options) -> Iterator[str]:
    names = ["gates"] * options.github + [f"gates-{name}" for name in options.workflows]
    if not (names or options.gitlab):
        return
    if not repository.has_work_tree:
        raise CannotCheck("a bare repository has no place for CI's files", "run this in a clone of it")
    source = find_source(options.source)
    for name in names:
        yield from _install_workflow(repository, f"{name}.yml", source)
    if options.gitlab:
        yield from _install_job(repository, source)


def uninstall(repository: Repository) -> Iterator[str]:
    """Once committed, the check is the team's, and not for one clone to take out."""
    committed = repository.tree(repository.head)
    for path, template in _written_paths():
        content, full_path = _read(repository, path), os.path.join(repository.root, path)
        if content is None or not _runs_gates(path, content):
            continue
        found = re.search(_pattern(template, whole=path != _PIPELINE), os.fsdecode(content))
        if not found or gates_entry(path, committed.read(path)):
            yield f"kept the gates in {path}, which the team has committed or edited"
        elif rest := found.string[: found.start()] + found.string[found.end() :]:
            write_file(full_path, rest)
            yield f"removed the gates job from {path}"
        else:
            remove_file(full_path, repository.root)
            yield f"removed {path}"


def status(repository: Repository) -> Iterator[Status]:
    folder = os.path.join(repository.root, _FOLDER)
    workflows = [f"{_FOLDER}/{name}" for name in sorted(os.listdir(folder))] if os.path.isdir(folder) else []
    files = {path: _read(repository, path) for path in (*workflows, _PIPELINE)}
    running = {path: decode(content) for path, content in files.items() if content and _runs_gates(path, content)}
    for path, text in running.items():
        fix = f"gates init {_option_for(path)} --source URL@COMMIT"
        if _ACTION in text:
            yield Status("warning", "ci", f"{path} cannot run until it names git-gates' repository on GitHub", fix)
        elif re.search(_UNREACHABLE, text):
            yield Status("warning", "ci", f"{path} names no copy of git-gates that a runner can reach", fix)
        else:
            yield Status("ok", "ci", f"{path} runs the gates")
    if repository.has_work_tree and not running:
        detail = "no workflow runs the gates, and hooks alone can be skipped"
        yield Status("off", "ci", detail, "gates init --github, or gates init --gitlab")


def _install_workflow(repository: Repository, name: str, source: Source | None) -> Iterator[str]:
    path = next((path for path in _workflow_paths(name) if _is_free_or_ours(repository, path)), None)
    if path is None:
        raise CannotCheck(f"{' and '.join(_workflow_paths(name))} are other workflows", "rename one of them")
    old = _read(repository, path)
    text = _template(name).replace(_BRANCHES, _branch_list(repository)) if old is None else os.fsdecode(old)
    action = _action(repository, source)
    if write_file(os.path.join(repository.root, path), text.replace(_ACTION, action or _ACTION)):
        yield f"wrote {path}" + "; once it has run, make the check `gates` required" * (name == "gates.yml")


def _install_job(repository: Repository, source: Source | None) -> Iterator[str]:
    content = _read(repository, _PIPELINE) or b""
    text = os.fsdecode(content)
    pipeline = _pipeline(content)
    if not _runs_gates(_PIPELINE, content):
        if "gates" in pipeline:
            raise _cannot_extend("it has another job named gates")
        job = _job_for(pipeline, text)
        ending = "\r\n" if "\r\n" in text else "\n"
        text += (f"\n{job}" if text else job).replace("\n", ending)
        if _pipeline(os.fsencode(text)) != pipeline | load_yaml(job):
            raise _cannot_extend("a job added at its end would change the rest")
    filled = re.sub(_UNREACHABLE, source.requirement, text) if source else text
    if write_file(os.path.join(repository.root, _PIPELINE), filled):
        yield f'wrote the gates job in {_PIPELINE}; turn on "Pipelines must succeed" to make it required'


def _job_for(pipeline: dict[Any, Any], text: str) -> str:
    job = _template("gitlab/gates.yml")
    declared = pipeline.get("stages")
    stages = [stage for stage in declared if stage not in (".pre", ".post")] if isinstance(declared, list) else []
    if stages and "test" not in stages:
        job = job.replace(_STAGE, f"stage: {_scalar(str(stages[0]))}")
    # A merge request's pipeline with this job alone would be the one that must succeed, in place of the team's tests.
    if pipeline and "include" not in pipeline and "merge_request" not in text.lower():
        job = job.replace(_MERGE_REQUEST_RULE, "")
    return job


def _pipeline(content: bytes) -> dict[Any, Any]:
    import yaml

    try:
        pipeline = load_yaml(decode(content))
    except (yaml.YAMLError, ValueError, RecursionError):
        raise _cannot_extend("it is not one YAML document") from None
    if not isinstance(pipeline, dict | None):
        raise _cannot_extend("it is not a mapping of jobs")
    return pipeline or {}


def _cannot_extend(reason: str) -> CannotCheck:
    remedy = f"copy the job into it from {_template_path('gitlab/gates.yml')}"
    return CannotCheck(f"{_PIPELINE} was left as it is: {reason}", remedy)


def _action(repository: Repository, source: Source | None) -> str | None:
    """`OWNER/REPOSITORY@COMMIT`, where the source is on GitHub, or on the same server as this repository."""
    if source is None:
        return None
    url = urlsplit(source.url)
    own_server = re.match(r"(?:\w+://)?(?:[^/]*@)?([^/:]*)", repository.settings.get("remote.origin.url", ""))
    name = re.fullmatch(r"/([\w.-]+/[\w.-]+?)(?:\.git)?/?", url.path)
    reachable = url.hostname and url.hostname in ("github.com", own_server and own_server[1].lower())
    return f"{name[1]}@{source.revision}" if name and reachable else None


def _branch_list(repository: Repository) -> str:
    try:
        others = load_policy(lambda path: _read(repository, path)).branches.patterns
    except PolicyError:  # `gates doctor` and the next check report it
        others = ()
    default = SharedBranches.of_clone(repository).default or repository.branch or "main"
    globs = (re.sub("/$", "/**", pattern.removeprefix("/")) for pattern in others)
    return f"[{', '.join(map(_scalar, dict.fromkeys([default, *globs])))}]"


def _scalar(text: str) -> str:
    return text if re.fullmatch(r"[a-z][\w./-]*", text) and load_yaml(text) == text else json.dumps(text)


def _option_for(path: str) -> str:
    extra = next((name for name in EXTRA_WORKFLOWS if path.endswith(f"gates-{name}.yml")), None)
    return "--gitlab" if path == _PIPELINE else f"--workflow {extra}" if extra else "--github"


def _workflow_paths(name: str) -> tuple[str, str]:
    return f"{_FOLDER}/{name}", f"{_FOLDER}/git-{name}"


def _is_free_or_ours(repository: Repository, path: str) -> bool:
    content = _read(repository, path)
    return content is None or _runs_gates(path, content)


def _runs_gates(path: str, content: bytes) -> bool:
    """Any job named gates is protected, but a team may have one that has nothing to do with these."""
    return bool(re.search(rb"git-gates|\bgates (?:ci|check)\b", content) and gates_entry(path, content))


def _written_paths() -> Iterator[tuple[str, str]]:
    """Each path that `install` may write, with its template's name."""
    for name in ("gates.yml", *(f"gates-{extra}.yml" for extra in EXTRA_WORKFLOWS)):
        yield from ((path, name) for path in _workflow_paths(name))
    yield _PIPELINE, "gitlab/gates.yml"


def _pattern(template: str, whole: bool) -> str:
    pattern = re.escape(_template(template))
    for placeholder, filled in _FILLED_IN.items():
        pattern = pattern.replace(re.escape(placeholder), filled)
    pattern = pattern.replace(re.escape(_MERGE_REQUEST_RULE), f"(?:{re.escape(_MERGE_REQUEST_RULE)})?")
    pattern = pattern.replace(re.escape("\n"), r"\r?\n")
    return rf"\A{pattern}\Z" if whole else rf"(?:\A|\r?\n){pattern}(?![ \t])"


def _read(repository: Repository, path: str) -> bytes | None:
    full_path = os.path.join(repository.root, path)
    return None if os.path.isdir(full_path) else read_file(full_path)


def _template(name: str) -> str:
    with open(_template_path(name), encoding="utf-8") as file:
        return file.read()


def _template_path(name: str) -> str:
    """Inside the package in a wheel, and beside it in a checkout."""
    package = os.path.dirname(gates.__file__)
    folder = os.path.join(package, "workflows")
    return os.path.join(folder if os.path.isdir(folder) else os.path.join(os.path.dirname(package), "workflows"), name)
