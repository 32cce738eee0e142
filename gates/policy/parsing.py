"""A policy or rule file, from bytes to validated plain data. This is the slow part, whose result is cached."""

import json
import re
from typing import Any

import yaml

from gates.digest import sha256
from gates.limits import MAX_POLICY_VALUES, MAX_YAML_DEPTH
from gates.policy.model import POLICY_FILE, PolicyError
from gates.policy.schema import POLICY, RULE_FILE
from gates.policy.shapes import Invalid, is_null
from gates.rules.scanner import Scanner
from gates.text import decode


def parse(path: str, content: bytes) -> tuple[str, dict[str, Any]]:
    """The file's digest and its data."""
    text = decode(content)
    try:
        if path.lower().endswith(".json"):
            json.loads(text)
            text = text.replace("\t", " ")  # JSON is YAML but for tabs, and YAML's parser keeps line numbers
        # Text copied from a web page has no-break spaces where YAML needs plain ones.
        text = re.sub(r"(?m)^[ \xa0-]+|\xa0?:\xa0?", lambda found: found[0].replace("\xa0", " "), text)
        root = yaml.compose(text, Loader=yaml.SafeLoader)
        data = {}
        if root and not is_null(root):
            check_size(root)
            data = (POLICY if path == POLICY_FILE else RULE_FILE).read(root, "")
        return sha256(content).hexdigest()[:12], data
    except Invalid as error:
        line, problem = error.line, error.problem
    except json.JSONDecodeError as error:
        line, problem = error.lineno, f"not valid JSON: {error.msg}"
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = "; put a pattern that opens with * in quotes" if "alias" in f"{error.context}{error.problem}" else ""
        problem = f"not valid YAML: {error.problem}{hint}"
    except yaml.reader.ReaderError as error:
        line, problem = text.count("\n", 0, error.position) + 1, "not valid YAML: it holds a control character"
    except (RecursionError, ValueError, OverflowError):
        line, problem = 1, f"it is nested more than {MAX_YAML_DEPTH} deep, or holds a number out of range"
    raise PolicyError(path, line, Scanner().mask(problem))


def check_size(root: yaml.Node | None) -> None:
    """Walks the document as if its aliases were expanded, which a few lines can make astronomically large."""
    waiting, seen = [(root, 0)] if root else [], 0
    while waiting:
        node, depth = waiting.pop()
        if depth > MAX_YAML_DEPTH:
            raise Invalid(node, f"it is nested more than {MAX_YAML_DEPTH} deep")
        if isinstance(node, yaml.CollectionNode):
            children = (
                [part for pair in node.value for part in pair] if isinstance(node, yaml.MappingNode) else node.value
            )
            seen += len(children)
            if seen > MAX_POLICY_VALUES:
                raise Invalid(node, f"with its aliases expanded it holds more than {MAX_POLICY_VALUES:,} values")
            waiting += [(child, depth + 1) for child in children]
