"""The reasons for review that one change gives records, without those that they had before."""

from collections.abc import Collection

from waypost.layout import card_id
from waypost.records.flags import link_causes, pin_flags
from waypost.records.index import schema
from waypost.records.index.catalog import Catalog, in_scope
from waypost.records.views import Views
from waypost.repo.changeset import Change
from waypost.values.pin import Pin, PinState, Placement
from waypost.values.record import Authority, FlagCode, Priority, View


def near(paths: Collection[str], catalog: Catalog, views: Views) -> list[View]:
    """The active records that are pinned to the files, kept in them, or linked to those."""
    ids = _kept_in(paths, catalog)
    entries = catalog.having(*(k + id for id in ids for k in (schema.ID, schema.LINK_TO)))
    gone = [path for path in paths if not (catalog.inputs.root / path).exists()]
    entries += catalog.pinned_to({*paths, *(f for path in gone for f in schema.folders_of(path))})
    entries += catalog.scoped_to(*gone)
    entries += [view.entry for path in sorted(paths) for view in views.in_file(path)]
    return views.of(entry for entry in dict.fromkeys(entries) if entry.active)


def flagged_by(change: Change, catalog: Catalog, views: Views) -> list[View]:
    """Each record near the change, with only the flags that are its doing.

    Whoever edits a card answers for all of that record.
    """
    paths = set(change.paths)
    if not (found := near(paths, catalog, views)):
        return []
    from waypost.pins.change.in_change import PinEdits

    edits, edited = PinEdits(change), _kept_in(paths, catalog)

    def as_left(pin: Pin, saved: Placement) -> Placement | None:
        """The pin as the change leaves it, if that is why it is in doubt."""
        if saved.state == PinState.INTACT and change.is_saved:
            return None
        edit = edits.of(pin, saved)
        if edit is None or (edit.now.path and not edit.change):
            return None
        return edit.now._replace(change=edit.change)

    def blamed(view: View) -> View:
        record = view.record
        left = list(map(as_left, record.pins, view.placements))
        pins = tuple(pin for pin, at in zip(record.pins, left, strict=True) if at)
        flags = pin_flags(record._replace(pins=pins), list(filter(None, left)))
        if view.linked:
            causes = link_causes(record, catalog)
            flags += [flag for id, flag in causes if id in edited and flag in view.flags]
        emptied = (flag for flag in view.flags if flag.code == FlagCode.SCOPE_EMPTY)
        flags += [flag for flag in emptied if any(in_scope(view.entry, path) for path in paths)]
        flags.sort(key=lambda flag: flag.priority != Priority.HIGH)
        placements = (
            at or saved._replace(state=PinState.INTACT)
            for at, saved in zip(left, view.placements, strict=True)
        )
        return view._replace(flags=tuple(flags), placements=tuple(placements))

    return [view if view.record.id in edited else blamed(view) for view in found]


def _kept_in(paths: Collection[str], catalog: Catalog) -> set[str]:
    """The ids of the records whose cards or documents are among the files."""
    adrs = catalog.having(schema.AUTHORITY + Authority.SOURCE) if paths else []
    return {*filter(None, map(card_id, paths)), *(e.record.id for e in adrs if e.path in paths)}
