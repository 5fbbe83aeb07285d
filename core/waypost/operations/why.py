"""Why the code at a place is as it is."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from waypost.operations import places
from waypost.operations.base import operation
from waypost.project import Project
from waypost.records.index import schema
from waypost.records.views import pins_in
from waypost.text.source import SourceText
from waypost.values.finding import Finding
from waypost.values.history import History
from waypost.values.pin import Place
from waypost.values.record import Authority, Kind, View, record_json

if TYPE_CHECKING:
    from threading import Event


class WhyRequest(NamedTuple):
    place: Place
    buffer: SourceText | None = None  # then the lines are those of this unsaved text
    history: bool = True
    must_exist: bool = False  # refuse a path that neither exists nor has a record


class Why(NamedTuple):
    place: Place
    records: list[View]  # dead ends that are back here, and then the narrowest pin first
    findings: list[Finding]  # where those dead ends are back
    elsewhere: list[View]  # with no record here: those about the rest of the file
    history: History
    source: SourceText | None
    # Those of `records` that only name the file, or cover it. They follow history, a line each.
    wider: list[View]

    @property
    def here(self) -> list[View]:
        """The other `records`, which are about this very place. They come first."""
        wider = {view.record.id for view in self.wider}
        return [view for view in self.records if view.record.id not in wider]

    def is_back(self, view: View) -> bool:
        return any(finding.id == view.record.id for finding in self.findings)

    def to_json(self) -> dict[str, Any]:
        return {
            "records": [record_json(view) for view in self.records],
            "findings": [finding.to_json() for finding in self.findings],
            "elsewhere": [record_json(view) for view in self.elsewhere],
            **self.history.to_json(),
        }


@operation
def why(project: Project, request: WhyRequest, cancel: Event | None = None) -> Why:
    """Another thread may set `cancel` to end the search of history."""
    place, buffer, views = request.place, request.buffer, project.views
    views.refresh_moved_pins([place.path])
    source = places.text_of(project, place.path, buffer)
    here = views.at(place, buffer)
    findings = _back_at(project, place, source) if source else []
    back = views.of(project.catalog.get_many(dict.fromkeys(found.id for found in findings)))
    ids = {view.record.id for view in back}
    records = [*back, *(view for view in here if view.record.id not in ids)]
    if request.must_exist and not records:
        places.require_existing(project, place)
    elsewhere = [] if records or place.is_whole_file else views.at(Place(place.path))
    past = History()
    if request.history:
        past = project.historian.explain(place, buffer, project.historian.patience(cancel))
    wider = [view for view in records[len(back) :] if source and _is_wider(view, place)]
    return Why(place, records, findings, elsewhere, past, source, wider)


def _is_wider(view: View, place: Place) -> bool:
    pins = [pin for pin, _ in pins_in(view, place.path)]
    if view.citations or any(not pin.place.is_whole_file for pin in pins):
        return False
    return not (pins and place.is_whole_file and view.entry.authority != Authority.SOURCE)


def _back_at(project: Project, place: Place, source: SourceText) -> list[Finding]:
    if not project.catalog.count(schema.KIND + Kind.DEADEND):
        return []
    before = project.guard.baseline(place.path)
    if before and before.text == source.text:
        return []
    findings = project.guard.scan(source, before)
    if findings and place.symbol:
        place = project.views.span(place)
    first, last = place.start or 1, place.end or len(source.lines)
    return [found for found in findings if found.start <= last and first <= found.end]
