"""The one inbox, and how many records wait in it."""

from collections import Counter
from collections.abc import Callable

from waypost.pins.locator import Locator
from waypost.records.index import schema
from waypost.records.index.catalog import Catalog
from waypost.records.views import Views
from waypost.records.write.duplicates import duplicate_pairs
from waypost.repo.changed import branch_paths
from waypost.repo.worktree import Worktree
from waypost.values.pin import PinState
from waypost.values.record import (
    Authority,
    Entry,
    Priority,
    Status,
    View,
    importance,
)
from waypost.values.review import Counts, InboxItem

_ORDER = (Priority.HIGH, None, Priority.LOW)
# Comparing costs a millisecond a record. In a larger store only equal titles are listed.
_COMPARED_RECORDS = 300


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
    """The items to review: high flags, then candidates, then low flags.

    In each, first come those proposed on this branch, or whose card or code it changed.
    """
    waiting = views.flagged() + views.of(candidates(catalog))
    touched = branch_paths(tree) if waiting else set()
    items = []
    for view in sorted(waiting, key=lambda view: importance(view.record)):
        paths = {view.entry.path, *(pin.place.path for pin in view.record.pins)}
        paths |= {placed.path for placed in view.placements}
        here = not touched.isdisjoint(paths) or (not view.flags and proposed_here(view.record.id))
        items.append(
            InboxItem(view, tuple(f.message for f in view.flags) or (_proposed(view),), here)
        )
    return sorted(items, key=lambda i: (_ORDER.index(i.view.priority), not i.on_this_branch))


def near_duplicates(catalog: Catalog, views: Views) -> list[InboxItem]:
    """Verified records that repeat an older one. They raise no flag, and count in no badge."""
    active = catalog.having(schema.ACTIVE)
    pairs = duplicate_pairs(active, catalog, reworded=len(active) <= _COMPARED_RECORDS)
    return [
        InboxItem(
            view, (f'it seems to repeat {old.record.id}, "{old.record.title}"',), False, old.record
        )
        for (old, _), view in zip(pairs, views.of(new for _, new in pairs), strict=True)
        if not view.flags and view.entry.authority != Authority.SOURCE
    ]


def evidence(view: View, locator: Locator, *, code_only: bool = False) -> list[str]:
    """What changed in each pin's code since it was verified, where the old text can be had."""
    pairs = zip(view.record.pins, view.placements, strict=True)
    stale = [
        pin
        for pin, placed in pairs
        if view.flags and placed.state in (PinState.CHANGED, PinState.LOST)
    ]
    return list(filter(None, (locator.changes(pin, code_only=code_only) for pin in stale)))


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


def count_records(catalog: Catalog, views: Views) -> Counts:
    kinds: Counter[str] = Counter()
    statuses: Counter[str] = Counter()
    absent: list[str] = []
    priorities: Counter[Priority] = Counter()
    waiting = 0
    for entries in catalog.batches():
        active = [entry for entry in entries if entry.active]
        kinds.update(entry.record.kind for entry in active)
        statuses.update(entry.record.status for entry in entries if entry.present)
        absent += [
            e.record.id for e in entries if not e.present and e.record.status == Status.VERIFIED
        ]
        waiting += sum(map(is_waiting, entries))
        priorities.update(view.priority for view in views.of(active) if view.priority)
    by_count = dict(kinds.most_common()), dict(statuses.most_common())
    flagged = priorities.total(), priorities[Priority.HIGH]
    return Counts(*by_count, waiting, *flagged, absent, catalog.problems())
