import json
from argparse import ArgumentParser, Namespace

from gates.policy.schema import json_schema


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "example:\n  gates schema > gates.schema.json"


def run(arguments: Namespace) -> int:
    print(json.dumps(json_schema(), indent=2))
    return 0
