"""git-gates as its users get it: a git repository, a wheel, and the environment that pre-commit builds. Each once."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.sandbox import PROJECT, Sandbox

_PACKAGED = ("gates", "workflows", "pyproject.toml", "README.md", ".pre-commit-hooks.yaml", ".gitignore")


@pytest.fixture(scope="session")
def package_index():
    """The variables with which pip finds its index from a scratch HOME."""
    listing = subprocess.run([sys.executable, "-m", "pip", "config", "list"], capture_output=True, text=True).stdout
    settings = (line.partition("=") for line in listing.splitlines() if line.startswith(("global.", "install.")))
    index = {f"PIP_{key.partition('.')[2].upper().replace('-', '_')}": value.strip("'") for key, _, value in settings}
    index = {name: value.replace("\\n", " ") for name, value in index.items()}
    wanted = ("PIP_", "UV_", "SSL_CERT_", "REQUESTS_CA_")
    index |= {k: v for k, v in os.environ.items() if k.startswith(wanted) or k.upper().endswith("_PROXY")}
    return {"PIP_CACHE_DIR": os.path.expanduser("~/.cache/pip"), "PIP_COMPILE": "0"} | index


@pytest.fixture(scope="session")
def published(tmp_path_factory, cache_home):
    """This work tree, committed to a repository of its own."""
    repo = Sandbox(tmp_path_factory.mktemp("published"), cache_home).repo("git-gates")
    for name in _PACKAGED:
        if (PROJECT / name).is_dir():
            shutil.copytree(PROJECT / name, repo.path / name, ignore=shutil.ignore_patterns("__pycache__"))
        elif (PROJECT / name).exists():
            shutil.copy(PROJECT / name, repo.path)
    repo.commit({}, "Release")
    return repo


@pytest.fixture(scope="session")
def manager_home(tmp_path_factory):
    return tmp_path_factory.mktemp("managers")


@pytest.fixture(params=["pre-commit", "prek"])
def manager(request, sandbox, package_index, manager_home):
    """The name of a hook manager, which is first on the sandbox's PATH."""
    program = shutil.which(request.param, path=os.pathsep.join([sandbox.env["PATH"], os.environ["PATH"]]))
    if program is None:
        pytest.skip(f"{request.param} is not on PATH")
    (sandbox.root / "bin").mkdir()
    (sandbox.root / "bin" / request.param).symlink_to(program)
    folders = [str(sandbox.root / "bin"), sandbox.env["PATH"]]
    if request.param == "prek":
        if not shutil.which("uv"):
            pytest.skip("prek would download uv, which is not on PATH")
        folders.append(os.path.dirname(shutil.which("uv")))
    homes = {"PRE_COMMIT_HOME": str(manager_home / "pre-commit"), "PREK_HOME": str(manager_home / "prek")}
    sandbox.env |= package_index | homes | {"PATH": os.pathsep.join(folders), "UV_PYTHON_DOWNLOADS": "never"}
    return request.param
