"""The Python API. Its values are its own, so that the internals are free to change."""

import os
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from waypost import project as internal
from waypost.context.request import Request
from waypost.errors import WaypostError as WaypostError
from waypost.pins.pin import Place, place_in
from waypost.records import record as values
from waypost.repo.text.source import SourceText

# In a large store, a card edited in place can take this long to match a new query, or this many
# times as long as it takes to look at every card.
_SWEEP_SECONDS, _SWEEP_COSTS = 1.0, 30


@dataclass(frozen=True, kw_only=True)
class Pin:
    """Where pinned code is today. `state` is intact, changed, lost or unavailable."""

    state: str
    path: str | None
    start: int | None
    end: int | None


@dataclass(frozen=True, kw_only=True)
class Record:
    id: str
    kind: str
    title: str
    body: str
    status: str
    pins: tuple[Pin, ...]
    needs_review: tuple[str, ...]  # the reasons, as sentences


@dataclass(frozen=True, kw_only=True)
class Context:
    text: str
    records: tuple[Record, ...]
    manifest: dict[str, Any]  # as `waypost compile --json` prints it


@dataclass(frozen=True, kw_only=True)
class Finding:
    id: str
    path: str
    start: int
    end: int
    message: str


class Project:
    """Made by `open_project`. It follows later changes, and may be shared between threads."""

    def __init__(self, opened: internal.Project) -> None:
        self._project = opened
        self._sweep_at = 0.0

    @property
    def root(self) -> Path:
        return self._project.root

    def get(self, id: str) -> Record:
        project = self._fresh()
        return _record(project.views.one(project.catalog.find(id)))

    def why(self, place: str) -> list[Record]:
        project = self._fresh()
        return [_record(view) for view in project.views.at(*self._settled([place]))]

    def search(self, query: str, *, at: Iterable[str] = (), limit: int = 10) -> list[Record]:
        hits = self._fresh().search.find(query, self._settled(at) if at else (), limit)
        return [_record(hit.view) for hit in hits]

    def compile(
        self,
        query: str = "",
        *,
        at: Iterable[str] = (),
        scenario: str | None = None,
        max_chars: int | None = None,
    ) -> Context:
        project = self._fresh()
        request = Request(query, self._settled(at), scenario=scenario, max_chars=max_chars)
        manifest = project.compiler.compile(request)
        records = tuple(_record(selected.view) for selected in manifest.selected)
        return Context(text=manifest.text, records=records, manifest=manifest.to_json())

    def check(self, path: str, text: str) -> list[Finding]:
        """The dead ends that would come back if the file were given this text."""
        project = self._fresh()
        path = project.tree.relative(path)
        found = project.guard.scan(SourceText(path, text), project.tree.read(path))
        return [
            Finding(id=f.id, path=f.path, start=f.start, end=f.end, message=f.message)
            for f in found
        ]

    def propose(self, kind: str, title: str, *, body: str = "", at: Iterable[str] = ()) -> Record:
        """A candidate for a person to verify. A duplicate is answered with its twin."""
        project = self._fresh()
        draft = values.Record("", kind, title, body, origin=values.Origin("agent"))
        return _record(project.views.one(project.recorder.propose(draft, self._places(at)).entry))

    def _fresh(self) -> internal.Project:
        started = time.monotonic()
        self._project.refresh(sweep=started >= self._sweep_at)
        if started >= self._sweep_at:
            now = time.monotonic()
            self._sweep_at = now + max(_SWEEP_SECONDS, _SWEEP_COSTS * min(now - started, 1))
        return self._project

    def _settled(self, texts: Iterable[str]) -> tuple[Place, ...]:
        places = self._places(texts)
        self._project.views.settle(place.path for place in places)
        return places

    def _places(self, texts: Iterable[str]) -> tuple[Place, ...]:
        texts = [texts] if isinstance(texts, str) else texts
        return tuple(place_in(self._project.tree, text) for text in texts)


def open_project(path: str | os.PathLike[str] = ".") -> Project:
    """The project that holds a folder. Raises `WaypostError` if `waypost init` was never run."""
    return Project(internal.Project.open(path))


def _record(view: values.View) -> Record:
    record = view.record
    return Record(
        id=record.id,
        kind=record.kind,
        title=record.title,
        body=record.body,
        status=record.status,
        pins=tuple(
            Pin(state=p.state, path=p.path, start=p.start, end=p.end) for p in view.placements
        ),
        needs_review=tuple(flag.message for flag in view.flags),
    )
