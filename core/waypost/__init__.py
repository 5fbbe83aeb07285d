"""Waypost: a repository's memory. Only the names in `__all__` are public."""

from waypost.version import VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from waypost.api import (
        Commit,
        Context,
        Finding,
        Passage,
        Pin,
        Project,
        Pull,
        Record,
        WaypostError,
        open_project,
    )

__version__ = VERSION
__all__ = [
    "Commit",
    "Context",
    "Finding",
    "Passage",
    "Pin",
    "Project",
    "Pull",
    "Record",
    "WaypostError",
    "open_project",
]


def __getattr__(name: str) -> object:
    """Imported on first use, so that a hook does not pay for the API."""
    if name not in __all__:
        raise AttributeError(f"module 'waypost' has no attribute {name!r}")
    from waypost import api

    return getattr(api, name)
