"""The error that users get to see."""


class TagwiseError(Exception):
    """A problem that the user can mend. Its message is plain text: the cause, then the remedy."""


class SetupError(TagwiseError):
    """A problem that only the owner of the computer can mend, and so not a visitor to a server."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause, self.remedy = cause, remedy

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}"
