"""What would make the team's records truer, or easier to find."""

from waypost.records.gate import Gate
from waypost.records.index.catalog import Catalog
from waypost.records.views import Views, is_answered
from waypost.repo.worktree import Worktree
from waypost.values.record import MAP_KINDS, Authority, Priority, Record, View, importance
from waypost.values.review import Chores


def chores(catalog: Catalog, views: Views, tree: Worktree) -> Chores:
    """Only of records that the team has, since the work ends in a pull request."""
    gate = Gate(tree, catalog)
    flagged: list[View] = []
    unplaced: list[View] = []
    unphrased: list[View] = []
    merged = 0
    for entries in catalog.batches():
        merged += sum(entry.is_merged for entry in entries)
        shared = gate.cleared([e for e in entries if e.active and not is_answered(e, catalog)])
        for view in views.of(shared):
            if view.priority == Priority.HIGH:
                flagged.append(view)
            elif view.record.kind in MAP_KINDS:
                continue
            elif not (view.record.pins or view.record.scope or _has_tripwire(view.record)):
                unplaced.append(view)
            elif not view.record.when:
                unphrased.append(view)
    # One with phrases and no place may have been looked at already, and have none to be given.
    unplaced.sort(key=lambda view: (bool(view.record.when), *_order(view)))
    return Chores(sorted(flagged, key=_order), unplaced, sorted(unphrased, key=_order), merged)


def _has_tripwire(record: Record) -> bool:
    """It finds its own place, in any file."""
    return bool(record.fingerprint or record.patterns)


def _order(view: View) -> tuple[bool, tuple[int, str]]:
    return view.entry.authority == Authority.SOURCE, importance(view.record)
