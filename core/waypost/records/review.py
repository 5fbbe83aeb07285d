"""The one inbox, and how many records wait in it."""

from collections import Counter
from collections.abc import Callable

from waypost.pins.locator import Locator
from waypost.present.proposals import standing
from waypost.records.index import schema
from waypost.records.index.catalog import Catalog
from waypost.records.twins import twins
from waypost.records.views import Views
from waypost.repo.changed import branch_paths
from waypost.repo.worktree import Worktree
from waypost.store.cache import Cache
from waypost.values.pin import PinState
from waypost.values.record import (
    Authority,
    Entry,
    Priority,
    Status,
    View,
    importance,
)
from waypost.values.review import Counts, InboxItem, is_waiting

_ORDER = (Priority.HIGH, None, Priority.LOW)


def _is_queued(entry: Entry) -> bool:
    """The team has most likely accepted one that is unconfirmed."""
    return is_waiting(entry) and not (entry.unconfirmed or entry.is_leaving)


def candidates(catalog: Catalog) -> list[Entry]:
    return list(filter(_is_queued, catalog.having(schema.STATUS + Status.CANDIDATE)))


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


def near_duplicates(catalog: Catalog, views: Views, cache: Cache) -> list[InboxItem]:
    """Verified records that repeat an older one. They raise no flag, and count in no badge."""
    older = twins(catalog, cache)
    reasons = {
        entry.record.id: (f'it seems to repeat {entry.record.id}, "{entry.record.title}"',)
        for batch in catalog.batches(set(older.values()))
        for entry in batch
    }
    items = [
        InboxItem(view, reasons[twin], False, twin)
        for batch in catalog.batches(older)
        for view in views.of(batch)
        if (twin := older[view.record.id]) in reasons
        and not view.flags
        and view.entry.authority != Authority.SOURCE
    ]
    return sorted(items, key=lambda item: item.view.record.id)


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
    if view.entry.is_proposed:
        return standing(view.entry) + (" by an agent" if origin.type == "agent" else "")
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
    waiting = proposals = unconfirmed = merged = 0
    for entries in catalog.batches():
        active = [entry for entry in entries if entry.active]
        kinds.update(entry.record.kind for entry in active if entry.in_force)
        statuses.update(entry.record.status for entry in entries if entry.present)
        absent += [
            e.record.id for e in entries if not e.present and e.record.status == Status.VERIFIED
        ]
        waiting += sum(map(_is_queued, entries))
        proposals += sum(entry.proposal is not None for entry in entries)
        unconfirmed += sum(entry.unconfirmed for entry in entries)
        merged += sum(entry.is_merged for entry in entries)
        priorities.update(view.priority for view in views.of(active) if view.priority)
    by_count = dict(kinds.most_common()), dict(statuses.most_common())
    flagged = priorities.total(), priorities[Priority.HIGH]
    return Counts(
        *by_count, waiting, *flagged, absent, catalog.problems(), proposals, unconfirmed, merged
    )
