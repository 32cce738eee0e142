"""Credentials that only their place in a command gives away.

A scan rule must be sure, since it blocks. A log, a quoted line or the trail loses little by hiding too much.
"""

from gates.patterns import compiled

_VALUE = r"""(?:"[^"\n]{0,999}"|'[^'\n]{0,999}'|[^\s"';|&]+)"""
_READS_ONE = r"(?:--password-stdin|--with-token|secret (?:set|put|create)|sudo -S)"

# A word that the text must hold, so that most texts compile nothing; and a pattern whose first group stays.
_PLACES = (
    (("secret set",), rf"(secret set [^\n;|&]{{0,200}}?(?:--body|-b)[= ]){_VALUE}"),
    (
        ("-stdin", "-token", "secret ", "sudo -s"),
        rf"(\b(?:echo|printf)(?: -n| '%s'| \"%s\"| %s)? ){_VALUE}(?= ?\|[^\n;|&]{{0,200}}{_READS_ONE})",
    ),
    (
        ("key", "token", "secret", "passw"),
        r"""(?i)((?:api[-_]?key|token|secret|passw(?:or)?d)["']?(?:[:=] ?| )["']?)"""
        r"(?=[\w+=-]{0,40}\d)(?=[\w+=-]{0,40}[a-z])[\w+=-]{8,}+(?![./]\w)",
    ),
)


def credential_hints(text: str) -> list[int]:
    """In ASCII text, where the words end without which `without_credentials` changes nothing."""
    lower = text.lower()
    return [found.end() for words, _ in _PLACES for word in words for found in compiled(word).finditer(lower)]


def without_credentials(text: str) -> str:
    lower = text.lower()
    for words, pattern in _PLACES:
        if present := [word for word in words if word in lower]:
            # Only on the lines with such a word: over a whole log, the pattern would be most of the work.
            lines, lower_lines = text.split("\n"), lower.split("\n")
            for at in {at for word in present for at, line in enumerate(lower_lines) if word in line}:
                lines[at] = compiled(pattern).sub(r"\1••••••••", lines[at])
            text = "\n".join(lines)
    return text
