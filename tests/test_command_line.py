import json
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
