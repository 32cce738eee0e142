from argparse import ArgumentParser, Namespace

import shtab

from gates.cli.parsers import whole_parser


def configure(parser: ArgumentParser) -> None:
    parser.epilog = """examples:
  gates completion bash > ~/.local/share/bash-completion/completions/gates
  gates completion zsh > ~/.zfunc/_gates"""
    parser.add_argument("shell", choices=shtab.SUPPORTED_SHELLS)


def run(arguments: Namespace) -> int:
    print(shtab.complete(whole_parser(), arguments.shell))
    return 0
