"""The error that users see as a message instead of a traceback."""


class CuratorError(Exception):
    """An expected failure: the message names the cause and the hint names the remedy."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()


class WithdrawnError(CuratorError):
    """What was named or offered belongs to a person who has withdrawn."""

    def __init__(self, message: str = "It belongs to a person who has withdrawn.", hint: str = "Leave it out.") -> None:
        super().__init__(message, hint)
