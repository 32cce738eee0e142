import json
import subprocess
from importlib import import_module
from itertools import product

import jsonschema
import pytest

from gates import __version__
from gates.cli import _IN_A_HURRY, COMMANDS
from gates.cli.parsers import command_parser
from gates.cli.plain import PlainParser

WORDS = [
    "a..b",
    "pre-push",
    "claude",
    "--staged",
    "--stag",
    "--format",
    "json",
    "--range",
    "--severity",
    "error",
    "-",
    "",
]


@pytest.mark.parametrize("name", _IN_A_HURRY)
def test_a_plain_command_line_is_read_as_argparse_reads_it(name):
    plain, whole = PlainParser(), command_parser(name)
    import_module(f"gates.cli.{name}").configure(plain)
    lines = [list(words) for length in range(5) for words in product(WORDS, repeat=length)]
    read = [(words, vars(given)) for words in lines if (given := plain.parse(words))]
    assert read
    for words, given in read:
        assert given | {"run": whole.get_default("run")} == vars(whole.parse_args(words)), words


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(repo, name):
    done = repo.gates(name, "--help")
    assert done.returncode == 0
    assert done.stdout.startswith(f"usage: gates {name}")


@pytest.mark.parametrize("words", [[], ["nothing"], ["check", "a..b", "--staged"], ["hook", "post-commit"]])
def test_a_usage_error_is_could_not_check(repo, words):
    done = repo.gates(*words)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("usage: gates")


def test_version(repo):
    assert repo.gates("--version").stdout == f"gates {__version__}\n"


def test_the_schema_is_valid_json_schema(repo):
    schema = json.loads(repo.gates("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    assert "scan" in schema["properties"]


def test_bash_completes_commands_and_choices(repo):
    repo.write({"completion": repo.gates("completion", "bash").stdout})
    complete = 'source ./completion; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _shtab_gates; echo "${COMPREPLY[@]}"'
    assert repo.run("bash", "-c", complete, "-", "gates", "doc").stdout == "doctor\n"
    assert repo.run("bash", "-c", complete, "-", "gates", "check", "--format", "sa").stdout == "sarif\n"


@pytest.mark.parametrize("command", [["who"], ["scan", "--range"]])
@pytest.mark.parametrize("revisions", ["nope", "main..nope"])
def test_a_bad_revision_is_named(repo, command, revisions):
    done = repo.gates(*command, revisions)
    assert done.returncode == 2
    assert f"bad revision '{revisions}'" in done.stderr


def in_shell(repo, script):
    return subprocess.run(["sh", "-c", script], cwd=repo.path, env=repo.sandbox.env, capture_output=True, text=True)


def test_a_deleted_working_folder_is_reported_in_the_format_asked_for(repo):
    done = in_shell(repo, "mkdir gone; cd gone; rmdir ../gone; gates scan --format json")
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (2, "error")


@pytest.mark.parametrize("limit", ["exec >&-", *(f"ulimit -n {count}" for count in range(7, 24, 2))])
def test_a_lack_of_files_is_never_a_traceback_or_a_block(repo, limit):
    done = in_shell(repo, f"{limit}; exec gates check --staged")
    assert done.returncode in (0, 2)
    assert "Traceback" not in done.stderr
