from collections.abc import Callable

# Called now and then with the share done, where known. It stops the work by raising Cancelled.
Progress = Callable[[float | None], None]


def ignore_progress(_: float | None) -> None:
    """For work that nobody watches."""


class InputError(ValueError):
    """Something the user can put right. The message names the cause and what to do."""

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option  # The command-line option that puts it right.


class Cancelled(Exception):
    """The user stopped the work."""
