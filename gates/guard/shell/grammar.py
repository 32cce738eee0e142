"""tree-sitter-bash, loaded cheaply."""

import os
from functools import cache
from importlib.machinery import PathFinder

from tree_sitter import Language, Node, Parser


def parse(skeleton: str) -> Node:
    return _parser().parse(skeleton.encode()).root_node


@cache
def _parser() -> Parser:
    # The package imports importlib.resources for its highlighting queries, which would double the time of a call.
    # The grammar itself is in the extension module.
    package = PathFinder.find_spec("tree_sitter_bash")
    binding = package and PathFinder.find_spec("tree_sitter_bash._binding", [os.path.dirname(package.origin or "")])
    if binding and binding.loader and (module := binding.loader.create_module(binding)):
        binding.loader.exec_module(module)
        return Parser(Language(module.language()))
    import tree_sitter_bash

    return Parser(Language(tree_sitter_bash.language()))
