"""The Python API. Its values are its own, so that the internals are free to change."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from waypost import project as internal
from waypost.errors import WaypostError as WaypostError
from waypost.operations import add, places, show
from waypost.operations.check import TextRequest, check_text
from waypost.operations.compile import compile_context
from waypost.operations.search import SearchRequest, search
from waypost.operations.why import WhyRequest, why
from waypost.values import record as values
from waypost.values.history import History, PastCommit
from waypost.values.pin import Place
from waypost.values.request import Request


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
class Passage:
    """A review thread, or a comment on a pull request."""

    url: str
    author: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Pull:
    """A pull request. It has text only where `forge.read` is on."""

    number: int
    url: str
    title: str
    description: str
    passages: tuple[Passage, ...]


@dataclass(frozen=True, kw_only=True)
class Commit:
    """A commit that explains some lines, or matches some words. Its text is unverified."""

    commit: str  # its whole id
    subject: str
    reason: str  # its explanation, or that of its merge; empty if neither gives one
    date: str
    author: str
    issues: tuple[str, ...]
    revert: bool
    merge: str | None  # the merge that gave the reason, if one did
    nearby: bool  # it changed only the lines around the place
    url: str | None
    links: tuple[tuple[str, str], ...]  # each of the `issues` that has a page, with its address
    pull: Pull | None
    passage: str  # the sentences that bear most on the place, or that matched
    reverted_by: str | None
    returned_in: str | None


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

    @property
    def root(self) -> Path:
        return self._project.root

    def get(self, id: str) -> Record:
        return _record(show.get(self._project, id))

    def why(self, place: str) -> list[Record]:
        [parsed] = self._places([place])
        found = why(self._project, WhyRequest(parsed, history=False))
        return list(map(_record, found.records))

    def history(self, place: str) -> list[Commit]:
        """The commits that best explain a place, the best first.

        If a shallow clone or the deadline cuts the search short, it warns with a `UserWarning`.
        """
        [parsed] = self._places([place])
        return _commits(why(self._project, WhyRequest(parsed, must_exist=True)).history)

    def search_history(self, query: str, *, at: Iterable[str] = ()) -> list[Commit]:
        """Up to ten commits that bear on a question, the best first. It warns as `history` does."""
        request = SearchRequest(query, self._places(at))
        return _commits(search(self._project, request).history)

    def search(self, query: str, *, at: Iterable[str] = (), limit: int = 10) -> list[Record]:
        found = search(self._project, SearchRequest(query, self._places(at), limit, history=False))
        return [_record(hit.view) for hit in found.hits]

    def compile(
        self,
        query: str = "",
        *,
        at: Iterable[str] = (),
        scenario: str | None = None,
        max_chars: int | None = None,
        max_tokens: int | None = None,
        scope: str | None = None,
        context: str | None = None,
    ) -> Context:
        request = Request(
            query, self._places(at), scope, scenario, max_chars, max_tokens, context=context
        )
        manifest = compile_context(self._project, request)
        records = tuple(_record(selected.view) for selected in manifest.selected)
        return Context(text=manifest.text, records=records, manifest=manifest.to_json())

    def check(self, path: str, text: str) -> list[Finding]:
        """The dead ends that the file would have with this text, and did not have at HEAD."""
        checked = check_text(self._project, TextRequest(places.path_of(self._project, path), text))
        return [
            Finding(id=f.id, path=f.path, start=f.start, end=f.end, message=f.message)
            for f in checked.findings
        ]

    def propose(
        self,
        kind: str,
        title: str,
        *,
        body: str = "",
        at: Iterable[str] = (),
        code: str = "",
        pattern: str = "",
        error: str = "",
    ) -> Record:
        """A candidate for a person to verify. A duplicate is answered with its twin."""
        new = add.proposal(kind, title, body, self._places(at), code, pattern, error)
        return _record(add.propose(self._project, new).view)

    def _places(self, texts: Iterable[str]) -> tuple[Place, ...]:
        return places.parse(self._project, [texts] if isinstance(texts, str) else texts)


def open_project(path: str | os.PathLike[str] = ".") -> Project:
    """The project that holds a folder. Raises `WaypostError` if `waypost init` was never run."""
    return Project(internal.Project.open(path, auto_sweep=True))


def _commits(found: History) -> list[Commit]:
    if not found.is_complete:
        warnings.warn(" ".join(found.notes), stacklevel=3)
    return list(map(_commit, found.commits))


def _commit(past: PastCommit) -> Commit:
    fields: dict[str, Any] = past._asdict()
    fields["links"] = tuple((link.name, link.url) for link in past.links)
    if pull := past.pull:
        fields["pull"] = Pull(
            number=pull.number,
            url=pull.url,
            title=pull.title,
            description=pull.description,
            passages=tuple(Passage(**passage._asdict()) for passage in pull.passages),
        )
    return Commit(**fields)


def _record(view: values.View) -> Record:
    record = view.record
    return Record(
        id=record.id,
        kind=str(record.kind),
        title=record.title,
        body=record.body,
        status=str(record.status),
        pins=tuple(
            Pin(state=str(p.state), path=p.path, start=p.start, end=p.end) for p in view.placements
        ),
        needs_review=tuple(flag.message for flag in view.flags),
    )
