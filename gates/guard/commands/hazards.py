"""Commands that are refused whatever paths they name."""

from gates.guard.commands.git import FIX_THE_CAUSE
from gates.guard.model import Denial
from gates.guard.shell import interpreters
from gates.guard.shell.model import DOWNLOADED, Command
from gates.guard.shell.options import Options
from gates.patterns import compiled

_HOOK_MANAGERS = ("gates", "pre-commit", "pre_commit", "prek", "lefthook", "husky", "overcommit")
_SQL_NOISE = r"""(?s)--[^\n]*|/\*.*?(?:\*/|\Z)|'(?:[^'\\]|\\.)*+'?|(?m:^\s*[.\\]\w[^\n]*)"""
_SQL_QUOTED = r"""(?is)(\bdo\s+\$\w*\$\s*begin\b)|\$(\w*)\$.*?(?:\$\2\$|\Z)|"[^"]*"|`[^`]*`"""
_SQL_DESTROYS = (
    r"(?is)\s*(?:(drop)\s+\w|(truncate)\s+[^\s(]"
    r"|alter\s+table\s.*?\b(drop)\s+(?!not\b|default\b|constraint\b|index\b|key\b|foreign\b|primary\b|identity\b))"
)
_SQL_DELETE = r"(?is)\s*(?:with\b.*?[()]\s*|explain\s+analyze\s+)?delete\s+(?:\w+\s+){0,3}?from\b(.*)"
_SQL_BOUND = r"(?is)\blimit\s+\d|\bwhere\b(?!\s*\(?\s*(?:true|1|(\d+)\s*=\s*\1)\s*\)?\s*(?:returning\b.*)?\Z)"
_MONGO_DESTROYS = r"\.(dropDatabase|drop)\(|\.(deleteMany|remove)\(\s*(?:\{\s*\})?\s*\)"


def hazard(command: Command) -> Denial | None:
    if _opens_to_everyone(command):
        remedy = "give only what is needed, such as `chmod 755` or `chmod u+x`"
        return Denial("chmod-777", "mode 777 lets every user of the machine change and run these files", remedy)
    if command.program.startswith(DOWNLOADED) or (DOWNLOADED in command.code and _runs_code(command)):
        remedy = "use a package manager, or save the script and show it to the user before anything runs it"
        return Denial("pipe-to-shell", "this runs a download that nobody has read", remedy)
    if statement := _destroys_data(command):
        remedy = "bound it with WHERE, put it in a migration for review, or ask the user to run this"
        return Denial("sql-destructive", f"{statement} destroys data for good", remedy)
    if _removes_hooks(command):
        return Denial("skip-hooks", "this removes or skips the hooks that run the gates", FIX_THE_CAUSE)
    if command.program.startswith("mkfs") and any(word.startswith("/dev/") for word in command.arguments):
        return Denial("write-outside", "this formats a disk", "ask the user to run this")
    return None


def granted(mode: str) -> tuple[int, int]:
    """The permission bits that a chmod mode is sure to set, and those that it is sure to clear."""
    if mode and not mode.strip("01234567"):
        return int(mode, 8) & 0o777, ~int(mode, 8) & 0o777
    given = taken = 0
    for who, sign, rights in compiled(r"([ugoa]*)([-+=])([rwxXst]*)").findall(mode):
        # With nobody named, the umask keeps others' write bits as they are.
        users = sum({"u": 0o700, "g": 0o070, "o": 0o007}[u] for u in set(who.replace("a", "ugo"))) or 0o755
        bits = users & sum({"r": 0o444, "w": 0o222, "x": 0o111}.get(right, 0) for right in set(rights.lower()))
        added, removed = (0, bits) if sign == "-" else (bits, users & ~bits if sign == "=" else 0)
        given, taken = given & ~removed | added, taken & ~added | removed
    return given, taken


def chmod_arguments(command: Command) -> tuple[str, list[str]]:
    """The mode, which may look like an option, and the files."""
    words = [word for word in command.arguments if not (word.startswith("--") or word.strip("Rvfch") == "-")]
    return (words[0], words[1:]) if words else ("", [])


def _opens_to_everyone(command: Command) -> bool:
    if command.program == "chmod":
        return granted(chmod_arguments(command)[0])[0] == 0o777
    if command.program in ("install", "mkdir"):
        return granted(Options(command.arguments, "-m --mode").value("-m --mode") or "")[0] == 0o777
    return False


def _runs_code(command: Command) -> bool:
    """A download that is pasted into a longer program, as a string, is that program's data."""
    return interpreters.is_language(command) and any(line.strip() == DOWNLOADED for line in command.code.splitlines())


def _destroys_data(command: Command) -> str | None:
    program, words = command.program, [word.lower() for word in command.arguments]
    if "--help" in words or "--version" in words:
        return None
    if (program == "dropdb" and words) or (program in ("mysqladmin", "mariadb-admin") and "drop" in words):
        return "dropping a database"
    if program in ("redis-cli", "valkey-cli"):
        verb = Options(words, "-h -p -a -n -u -s --user --pass", first=True).operands or command.stdin.lower().split()
        return verb[0].upper() if verb[:1] in (["flushall"], ["flushdb"]) else None
    if not command.code or not interpreters.is_database(command):
        return None
    if program in ("mongo", "mongosh"):
        match = compiled(_MONGO_DESTROYS).search(command.code)
        return f"{match[1] or match[2]}()" if match else None
    # A DO block runs at once. Any other quoted text is a name, a value or the body of a function.
    code = compiled(_SQL_QUOTED).sub(
        lambda match: ";" if match[1] else " x ", compiled(_SQL_NOISE).sub(" ", command.code)
    )
    for statement in code.split(";"):
        if match := compiled(_SQL_DESTROYS).match(statement):
            return (match[1] or match[2] or match[3]).upper()
        if (match := compiled(_SQL_DELETE).match(statement)) and not compiled(_SQL_BOUND).search(match[1]):
            return "an unbounded DELETE"
    return None


def _removes_hooks(command: Command) -> bool:
    if command.place != "here" or "--help" in command.arguments:
        return False
    words = [word.lower() for word in command.arguments]
    if command.program in _HOOK_MANAGERS:
        return words[:1] in (["uninstall"], ["--uninstall"])
    if command.program in ("npm", "pnpm", "yarn"):
        return "--no-commit-hooks" in words
    uninstalls = command.program.startswith(("pip", "uv")) and "uninstall" in words
    return uninstalls and any(word.replace("_", "-") == "git-gates" for word in words)
