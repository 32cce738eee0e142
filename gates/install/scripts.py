"""The shell that starts the gates."""

import sys
from shlex import quote

MARK = "# Written by `gates init` (git-gates); `gates uninstall` restores what was here."
_GONE = "could not check: git-gates is no longer installed\n  fix: install it again and run `gates init`"
_START = f"""\
import sys
try:
    from gates.cli import main
except ImportError:
    print({_GONE!r}, file=sys.stderr)
    sys.exit(2)
sys.exit(main())""".replace("'", '"')


def launcher(words: str) -> str:
    """Lines that end in `gates WORDS`, whatever PATH holds, and fail with a remedy if the tool is gone.

    -E and -P keep the checked repository's own `gates.py` or `yaml.py` off the import path.
    """
    return (
        f"python={quote(sys.executable)}\n"
        f'[ -x "$python" ] || {{ echo {quote(_GONE)} >&2; exit 2; }}\n'
        f'exec "$python" -E -P -c {quote(_START)} {words}\n'
    )
