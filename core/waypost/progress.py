"""How a long job says how far it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # what is being done, how much of it, and of how much


def no_progress(_what: str, _done: int, _total: int) -> None:
    """For callers that have nowhere to show it."""
