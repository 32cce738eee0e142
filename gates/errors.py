"""The one expected failure."""


class CannotCheck(Exception):
    """No verdict can be given. The text names the cause; `remedy` says what mends it."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause}\n  fix: {self.remedy}" if self.remedy else self.cause
