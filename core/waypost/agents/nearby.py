"""The records that bear on some lines of a file, found without reading all that the file has."""

from collections.abc import Iterable

from waypost.pins.pin import UNAVAILABLE, PinState, Place, Placement
from waypost.project import Project
from waypost.records import stored
from waypost.records.flags import pin_flags
from waypost.records.record import View, importance
from waypost.records.views import distance
from waypost.repo.files import UNSETTLED, settled_stamp
from waypost.store.index import key_of

# Loading and placing a record takes about 50 microseconds, so 400 would take as long as Python
# takes to start. Past this many, which lines each one covers is cached.
_FEW_RECORDS = 16

# A record's key; its pin's lines and symbol; and the pin's state, if the view needs no more.
_Row = tuple[int, int | None, int | None, str | None, PinState | None]


def records_at(project: Project, places: Iterable[Place]) -> list[View]:
    """Those pinned to the very lines first, then the file's and its scopes', each by importance."""
    spans: dict[str, list[Place]] = {}
    for place in places:
        spans.setdefault(place.path, []).append(place)
    ranked: list[tuple[int, View]] = []
    for path, here in spans.items():
        for view in _candidates(project, path, here):
            if any(distance(view, span) is not None for span in here):
                ranked.append((all(placed.start is None for placed in view.placements), view))
        ranked += [(2, view) for view in project.views.around(path, search=False)]
    ranked.sort(key=lambda pair: (pair[0], importance(pair[1].record)))
    return list({view.record.id: view for _, view in ranked}.values())


def decided(project: Project, views: list[View]) -> list[View]:
    """Only a search tells whether a pin that has left its file is lost. Its verdict is cached."""
    unsure = (view.entry for view in views if UNAVAILABLE in view.placements)
    searched = {view.record.id: view for view in project.views.of(unsure)}
    return [searched.get(view.record.id, view) for view in views]


def prepare(project: Project, path: str) -> None:
    """Place the pins of a file that has changed, so that the next hook finds it done."""
    _candidates(project, path, [])


def _candidates(project: Project, path: str, spans: list[Place]) -> list[View]:
    homes = sorted({path, *project.locator.origins(path)})
    is_busy = sum(project.catalog.count(stored.PATH + home) for home in homes) > _FEW_RECORDS
    stamp = settled_stamp(project.root / path)
    if not is_busy or stamp == UNSETTLED or any(span.is_whole_file for span in spans):
        return project.views.in_file(path, search=False)
    source = f"{project.catalog.version} {stamp} {homes}"
    rows = project.cache.remember(f"covered {path}", source, lambda: _rows(project, path))
    near = {
        key: Placement(state, path, start, end, symbol) if state else None
        for key, start, end, symbol, state in rows
        for span in spans
        if not (start and end) or (start <= (span.end or 0) and (span.start or 0) <= end)
    }
    entries = [entry for entry in project.catalog.entries(near) if entry.active]
    if not source.startswith(project.catalog.version):  # one of their cards had changed
        return project.views.in_file(path, search=False)
    known = [(entry, near[key_of(entry.record.id)]) for entry in entries]
    views = [View(e, (at,), tuple(pin_flags(e.record, [at]))) for e, at in known if at]
    return views + project.views.of((e for e, placed in known if not placed), search=False)


def _rows(project: Project, path: str) -> list[_Row]:
    rows = []
    for view in project.views.in_file(path, search=False):
        for at in (placed for placed in view.placements if placed.path == path):
            is_all = len(view.placements) == 1 and not view.linked
            state = at.state if is_all else None
            rows.append((key_of(view.record.id), at.start, at.end, at.symbol, state))
    return rows
