"""The one error type for what a person did wrong."""


class Refusal(Exception):
    """Why some input was not taken, in words for the person who gave it.

    `cause` is whole sentences, with anything typeable in backticks. `example` is a line that would work.
    """

    def __init__(self, cause: str, example: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.example = example


class UnusableFile(Refusal):
    """A refusal of a whole file. `trouble` is the rest of the sentence that begins with its name."""

    def __init__(self, name: object, trouble: str) -> None:
        super().__init__(f"{name} {trouble}")
        self.trouble = trouble


def require(condition: object, cause: str, example: str = "") -> None:
    """Refuse unless the condition holds."""
    if not condition:
        raise Refusal(cause, example)
