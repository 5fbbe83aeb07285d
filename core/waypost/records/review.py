"""The one inbox: candidates to judge, and verified records that need another look."""

from collections.abc import Callable
from typing import NamedTuple

from waypost.pins.locator import Locator
from waypost.pins.pin import PinState
from waypost.records.index import schema
from waypost.records.index.catalog import Catalog
from waypost.records.record import Authority, Entry, Status, View, importance
from waypost.records.views import Views
from waypost.repo.git.status import branch_paths
from waypost.repo.worktree import Worktree


class InboxItem(NamedTuple):
    view: View
    reasons: tuple[str, ...]
    on_this_branch: bool


def is_waiting(entry: Entry) -> bool:
    """A proposed ADR is not: its own file governs it."""
    return entry.record.status == Status.CANDIDATE and entry.authority not in (
        Authority.SOURCE,
        Authority.ABSENT,
    )


def candidates(catalog: Catalog) -> list[Entry]:
    return list(filter(is_waiting, catalog.having(schema.STATUS + Status.CANDIDATE)))


def inbox(
    catalog: Catalog, views: Views, tree: Worktree, proposed_here: Callable[[str], bool]
) -> list[InboxItem]:
    """The items to review.

    First come those proposed on this branch, or whose card or code it changed.
    """
    waiting = views.flagged() + views.of(candidates(catalog))
    touched = branch_paths(tree) if waiting else set()
    items = []
    for view in sorted(waiting, key=lambda view: (not view.flags, importance(view.record))):
        paths = {view.entry.path, *(pin.place.path for pin in view.record.pins)}
        paths |= {placed.path for placed in view.placements}
        here = not touched.isdisjoint(paths) or (not view.flags and proposed_here(view.record.id))
        items.append(
            InboxItem(view, tuple(f.message for f in view.flags) or (_proposed(view),), here)
        )
    return sorted(items, key=lambda item: not item.on_this_branch)


def evidence(view: View, locator: Locator) -> list[str]:
    """What changed in each pin's code since it was verified, where git still has the old text."""
    pairs = zip(view.record.pins, view.placements, strict=True)
    stale = [
        pin
        for pin, placed in pairs
        if view.flags and placed.state in (PinState.CHANGED, PinState.LOST)
    ]
    return list(filter(None, map(locator.changes, stale)))


def _proposed(view: View) -> str:
    origin = view.record.origin
    return {
        "person": "not yet verified",
        "agent": "proposed by an agent",
        "commit": f"quoted from the commit {(origin.commit or '')[:10]}",
        "revert": f"mined from the revert {(origin.commit or '')[:10]}",
        "import": f"imported from {origin.path or 'a file'}",
        "manifest": f"proposed from {origin.path or 'the folder layout'}",
        "distill": "distilled from checkpoints and notes",
    }.get(origin.type, f"proposed by {origin.type}")
