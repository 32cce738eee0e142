"""The plain cases of a one-off Python, JavaScript, Ruby, Perl or PHP program that runs a command or touches a file.

Only a call whose first argument is a literal is seen. Each is given back as the shell command that does the same.
"""

import shlex

from gates.patterns import compiled

_STRING = r"""(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")"""
# Comments and other strings are matched too, so that a call which is only quoted in one is passed over.
_TOKENS = (
    r"(?<!/\.)\b(?P<name>\w++)(?:\(\s*|(?<=system) )(?P<home>[\w.]*expanduser\()?"
    rf"(?:[rf]?(?P<text>{_STRING})|\[(?P<list>(?:\s*{_STRING}\s*,?)++))"
    rf"(?=\s*,\s*(?:mode\s*=\s*)?(?P<mode>{_STRING})|\s*\)\.(?P<method>\w+)|(?P<joined>\s*\+)|)"
    rf"""|(?s:'{{3}}.*?'{{3}}|"{{3}}.*?"{{3}}|`[^`]*+`)|{_STRING}|(?:#|//).*|\w+"""
)
_RUNS = ("system", "popen", "Popen", "run", "call", "check_call", "check_output", "exec", "execSync", "shell_exec")
_OPENERS = ("io.", "os.", "codecs.", "gzip.", "File.", "fs.")
_SAME_AS = {
    **dict.fromkeys(("rmtree", "rmSync", "rmdirSync", "rm_rf", "rm_r", "remove_tree"), "rm -r --"),
    **dict.fromkeys(("unlink", "unlinkSync"), "rm --"),
    **dict.fromkeys(("writeFile", "writeFileSync", "appendFile", "appendFileSync", "file_put_contents"), "touch --"),
    **dict.fromkeys(("write_text", "write_bytes"), "touch --"),
    **dict.fromkeys(("open", "readFile", "readFileSync", "read_text", "read_bytes", "file_get_contents"), "cat --"),
}


def as_shell(code: str) -> list[str]:
    scripts = []
    for match in compiled(_TOKENS).finditer(code):
        name = match["method"] or "" if match["name"] == "Path" else match["name"]
        if name == "open" and code.endswith(".", 0, match.start()) and not code.endswith(_OPENERS, 0, match.start()):
            continue  # a method of a browser, an HTTP client or the like
        if match["list"]:
            scripts += [shlex.join(map(_value, compiled(_STRING).findall(match["list"])))] * (name in _RUNS)
        elif name in _RUNS:
            scripts.append(_value(match["text"]))
        elif name in _SAME_AS and not match["joined"]:
            writes = name == "open" and not {"w", "a", "x", "+"}.isdisjoint(match["mode"] or "")
            path = _value(match["text"])
            word = "~/" + shlex.quote(path[2:]) if match["home"] and path[:2] in ("~", "~/") else shlex.quote(path)
            scripts.append(f"{'touch --' if writes else _SAME_AS[name]} {word}")
    return scripts


def _value(literal: str) -> str:
    return compiled(r"""\\(['"\\])""").sub(r"\1", literal[1:-1])
