"""A first look at an agent's event. It opens no project, and imports next to nothing."""

import os
import re
from enum import Enum, auto

from waypost import limits
from waypost.agents.silence import has_no_news
from waypost.agents.summary import Summary, file_name
from waypost.files import read_regular
from waypost.values.event import HookEvent


class Glance(Enum):
    SILENT = auto()
    UNSURE = auto()  # it takes a full answer
    STALE = auto()  # it takes one too, and then the summary is to be made again


def glance(event: HookEvent, folder: str) -> Glance:
    """What the summary of the worktree around a folder can tell of the event."""
    root, name, derived = _worktree_around(folder)
    summary = Summary.read(os.path.join(derived, file_name(name)))
    if summary is None or not summary.is_fresh(root):
        return Glance.STALE
    return Glance.SILENT if has_no_news(event, summary) else Glance.UNSURE


def _worktree_around(folder: str) -> tuple[str, str, str]:
    """Its root, its name and the folder of its indexes: the usual places are quicker to guess."""
    root = os.path.realpath(folder)
    while not os.path.lexists(git := os.path.join(root, ".git")) and root != os.path.dirname(root):
        root = os.path.dirname(root)
    pointer = os.fsdecode(read_regular(git, limits.PLACE_CHARS) or b"").strip()
    linked = re.fullmatch(r"gitdir: (.+)/worktrees/([^/]+)", pointer) if pointer else None
    derived = os.path.join(root, linked[1] if linked else git, "waypost", "derived")
    if os.path.isdir(derived):
        return root, f"linked-{linked[2]}" if linked else "main", derived
    from waypost.layout import find_layout

    layout = find_layout(folder)
    return str(layout.root), layout.worktree_name, str(layout.derived)
