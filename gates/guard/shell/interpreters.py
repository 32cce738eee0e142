"""The code that a command executes: from an option, a file that the script has written, or standard input."""

from collections.abc import Callable

from gates.guard.shell.model import UNKNOWN, Command
from gates.guard.shell.options import Options
from gates.guard.shell.wrappers import SHELLS

# Options whose value is code, options that name something else to run, and other options that take a value.
_LANGUAGES = {
    "python": ("-c", "-m", "-W -X"),
    "pypy": ("-c", "-m", "-W -X"),
    "node": ("-e -p --eval --print", "", "-r --require --import --input-type"),
    "nodejs": ("-e -p --eval --print", "", "-r --require"),
    "bun": ("-e --eval", "", ""),
    "deno": ("", "", ""),
    "ruby": ("-e", "", "-r -I"),
    "perl": ("-e -E", "", "-I -M"),
    "php": ("-r -R", "-f -S", "-d"),
    "awk": ("", "-f", "-F -v"),
    "lua": ("-e", "", "-l"),
    "rscript": ("-e", "", ""),
    "osascript": ("-e", "", ""),
    "pwsh": ("", "", ""),
    "powershell": ("", "", ""),
}
# The options of a database client whose value is a statement, and those whose value is a file of statements.
_DATABASES = {
    "psql": ("-c --command", "-f --file"),
    "pgcli": ("-c --command", ""),
    "mysql": ("-e --execute --init-command", ""),
    "mariadb": ("-e --execute --init-command", ""),
    "mycli": ("-e --execute", ""),
    "sqlite": ("-cmd", "-init"),
    "litecli": ("-e --execute", ""),
    "duckdb": ("-c -s -cmd", "-f -init"),
    "sqlcmd": ("-Q -q", "-i"),
    "sqlplus": ("", ""),
    "usql": ("-c --command", "-f --file"),
    "clickhouse": ("-q --query", "--queries-file"),
    "clickhouse-client": ("-q --query", "--queries-file"),
    "cockroach": ("-e --execute", "-f --file"),
    "cqlsh": ("-e --execute", "-f --file"),
    "snowsql": ("-q --query", "-f --filename"),
    "trino": ("--execute", "-f --file"),
    "wrangler": ("--command", "--file"),
    "bq": ("", ""),
    "turso": ("", ""),
    "mongo": ("--eval", ""),
    "mongosh": ("--eval", "-f --file"),
}
_STATEMENTS_AS_OPERANDS = ("sqlite", "duckdb", "bq", "turso")
_DATABASE_SUBCOMMANDS = frozenset(("dbshell", "dbconsole", "pg:psql", "db"))
_EVALUATORS = ("eval", "iex", "invoke-expression")
_STANDARD_INPUT = ("-", "/dev/stdin", "/dev/fd/0")
_RUNS_ITS_INPUT = (
    "exec(sys.stdin",
    "eval(sys.stdin",
    "exec(open(0",
    "eval(STDIN",
    "eval(require('fs').readFileSync(0",
    "eval <",
)


def family(command: Command) -> str:
    """The program without its version: `python3.12` is `python`."""
    return command.program.rstrip("0123456789.") or command.program


def is_shell(command: Command) -> bool:
    return command.program in SHELLS or command.program in ("source", ".", *_EVALUATORS)


def is_language(command: Command) -> bool:
    return family(command) in _LANGUAGES and "dbshell" not in command.arguments[:2]


def is_database(command: Command) -> bool:
    opens_a_client = not _DATABASE_SUBCOMMANDS.isdisjoint(command.arguments[:2])
    return (family(command) in _DATABASES or opens_a_client) and ":memory:" not in command.arguments


def shell_code(command: Command, read: Callable[[str], str]) -> tuple[str, list[str]]:
    """A shell's script and its positional parameters, from `$0` on."""
    if command.program in _EVALUATORS:
        return " ".join(command.arguments) or command.stdin, []
    words = ["-" + word[1:] if word.startswith("+") else word for word in command.arguments]
    options = Options(words, "-o -O --rcfile --init-file", first=True)
    operands = options.operands
    if options.has("-n --version --help"):
        return "", []
    if options.has("-c"):
        return "".join(operands[:1]), operands[1:]
    if options.has("-s") or not operands:
        return command.stdin, [UNKNOWN, *operands]
    return command.stdin if operands[0] in _STANDARD_INPUT else read(operands[0]), operands


def language_code(command: Command, read: Callable[[str], str]) -> str:
    inline, other, valued = _LANGUAGES[family(command)]
    words = ["-e" if word == "-pe" else word for word in command.arguments]
    options = Options(words, f"{inline} {other} {valued}", first=True)
    if inline and options.has(inline):
        code = "\n".join(options.values(inline))
        return command.stdin if any(call in code for call in _RUNS_ITS_INPUT) else code
    if options.has(f"{other} --version --help"):
        return ""
    operands = options.operands
    if family(command) == "awk":
        return "".join(operands[:1])
    if family(command) in ("deno", "bun") and operands[:1] == ["run"]:
        operands = Options(operands[1:], first=True).operands
    from_input = not operands or operands[0] in _STANDARD_INPUT or options.separator == 0
    return command.stdin if from_input else read(operands[0])


def database_code(command: Command, read: Callable[[str], str]) -> str:
    inline, from_file = _DATABASES.get(family(command), ("-c -e", ""))
    words = [word for word in command.arguments if word != "--"]
    options = Options(words, f"{inline} {from_file} -u -U -h -d", "-p")
    statements = [*options.values(inline), *map(read, options.values(from_file)), command.stdin]
    if family(command) in _STATEMENTS_AS_OPERANDS:
        statements += [word for word in words if " " in word]
    return "\n;".join(statements)
