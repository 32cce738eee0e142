"""The one expected failure."""


class CannotCheck(Exception):
    """No verdict can be given. The text names the cause; `remedy` says what mends it."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause}\n  fix: {self.remedy}" if self.remedy else self.cause


def explain(error: Exception) -> str:
    """The cause of any failure, in words that are safe to show."""
    if isinstance(error, CannotCheck):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.strerror or type(error).__name__}" + (f": {error.filename}" if error.filename else "")
    if isinstance(error, MemoryError):
        return "out of memory"
    import traceback

    # Not its text, which may quote the very content that was being scanned.
    frame = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{frame.filename}:{frame.lineno}"
    return f"internal error: {type(error).__name__} at {where}\n  fix: report it to the maintainers of git-gates"
