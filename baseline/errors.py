"""The error that users see as a message instead of a traceback."""


class BaselineError(Exception):
    """An expected failure: the message names the cause and the hint names the remedy."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()
