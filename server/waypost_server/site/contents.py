"""The team's memory, arranged as the site shows it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from waypost.present.records import summary
from waypost.values.graph import Edge
from waypost.values.record import KINDS, Authority, Kind, Priority, View
from waypost.values.team import SharedRecord, TeamMemory
from waypost_server.render import gfm

# A picture with more links than this is no longer read at a glance. All are listed below it.
_PICTURED_LINKS = 12
_OVERVIEW_RECORDS = 6

WHOLE_PROJECT = ""

# An area with more records than this is split into its folders, if that leaves a few together.
_ROOMY, _FEWEST_TOGETHER = 12, 2
_MAX_DEPTH = 4
_NUMBERED = r"adr-?0*(\d{1,4})-(?!\d\d-\d\d-)"
_HOLDS_PACKAGES = ("apps", "crates", "packages", "services")
_DOCUMENTS = re.compile(r"(?i)(?:^|/)[\w.-]*(?:docs?|adrs?|decisions?|architecture|rfcs?)\b.*")

Folders = Mapping[str, set[str]]  # by record id


class RecordPage:
    """One record, with what the site has worked out about it."""

    def __init__(self, shared: SharedRecord) -> None:
        self.view, self.written, self.excerpts, self.commits = shared
        self.record = self.view.record
        self.file = f"{self.record.id}.html"
        self.date = self.record.created or (self.commits[-1].date if self.commits else "")
        self.folders: set[str] = set()  # that it has code in
        self.areas: list[str] = []
        self.edges: list[Edge] = []  # those that start or end at it

    @cached_property
    def summary(self) -> str:
        return re.sub(r":$", " …", gfm.plain(summary(self.record.body), self.written.text).strip())

    @property
    def number(self) -> str:
        """An ADR's, or that in the label of a log's entry."""
        labels = (re.fullmatch(r"\D+0*(\d+)", alias) for alias in self.record.aliases[:1])
        found = re.match(_NUMBERED, self.record.id) or next(labels, None)
        return found[1] if found and self.view.entry.authority == Authority.SOURCE else ""

    @property
    def label(self) -> str:
        """Its kind, or for an ADR that has one, its number."""
        is_numbered = self.number and re.match(_NUMBERED, self.record.id)
        return f"ADR {self.number}" if is_numbered else self.record.label

    def labels(self, written: str) -> list[str]:
        """With what its own heading has beside the title, which may be its number again."""
        if re.fullmatch(rf"(?i)(?:adr)?\W*0*{self.number}", written) and written:
            return [f"ADR {written}" if written.isdecimal() else written]
        return list(filter(None, (self.label, written)))

    @property
    def needs_review(self) -> bool:
        return self.view.priority == Priority.HIGH

    @property
    def successors(self) -> list[str]:
        replacing = (edge for edge in self.edges if edge.relation == "supersedes")
        return [edge.source for edge in replacing if edge.target == self.record.id]


class Area(NamedTuple):
    folder: str
    about: RecordPage | None  # the record that describes the module
    pages: list[RecordPage]  # the others that are in force, the most important first

    @property
    def shown(self) -> list[RecordPage]:
        return self.pages[:_OVERVIEW_RECORDS]


class Contents:
    def __init__(self, memory: TeamMemory, is_folder: Callable[[str], bool]) -> None:
        self.memory = memory
        pages = sorted(map(RecordPage, memory.records), key=lambda page: page.date, reverse=True)
        self.pages = {page.record.id: page for page in pages}  # newest first
        self.in_force = [page for page in pages if page.view.entry.active]
        self.project = next((p for p in self.in_force if p.record.kind == Kind.PROJECT), None)
        for page in pages:
            page.folders = _folders(page.view, is_folder)
            for link in page.record.links:
                edge = Edge(page.record.id, link.relation, link.target)
                for id in dict.fromkeys((edge.source, edge.target)):
                    self.pages[id].edges.append(edge)
        areas = _split(WHOLE_PROJECT, {id: page.folders for id, page in self.pages.items()})
        for folder, ids in areas.items():
            for id in ids:
                self.pages[id].areas.append(folder)
        self._filtered = {above for folder in areas for above in _with_those_above(folder)}

    def areas_around(self, page: RecordPage) -> list[str]:
        """The values of the area filter that find it. An area includes its subfolders."""
        around = {above for folder in page.folders for above in _with_those_above(folder)}
        return sorted(around & self._filtered)

    def areas(self) -> list[Area]:
        """The areas that have a record in force: the whole project's first, then by size."""
        members: dict[str, list[RecordPage]] = defaultdict(list)
        for page in sorted(self.in_force, key=_rank):
            for folder in page.areas if page is not self.project else ():
                members[folder].append(page)
        areas = []
        for folder, pages in members.items():
            modules = [page for page in pages if page.record.kind == Kind.MODULE]
            about = modules[0] if len(modules) == 1 else None
            areas.append(Area(folder, about, [page for page in pages if page is not about]))
        return sorted(areas, key=lambda a: (a.folder != WHOLE_PROJECT, -len(a.pages), a.folder))

    def years(self) -> list[tuple[str, list[RecordPage]]]:
        """The records of each year, newest first. Those without a date come last."""
        by_year = groupby(self.pages.values(), key=lambda page: page.date[:4])
        return [(year, list(pages)) for year, pages in by_year]

    def counts(self, values_of: Callable[[RecordPage], list[str]]) -> list[tuple[str, int]]:
        """How many records have each value, the commonest first."""
        found = Counter(value for page in self.pages.values() for value in values_of(page))
        return sorted(found.items(), key=lambda pair: (-pair[1], pair[0]))

    def pictured(self, page: RecordPage) -> list[Edge]:
        """A record's links, and while there is room, the successions that they belong to."""
        edges = dict.fromkeys(page.edges)
        for edge in (edge for edge in page.edges if edge.relation == "supersedes"):
            further = (*self.pages[edge.source].edges, *self.pages[edge.target].edges)
            edges |= dict.fromkeys(other for other in further if other.relation == "supersedes")
        return [edge for edge in edges if edge.source != edge.target][:_PICTURED_LINKS]


def _rank(page: RecordPage) -> int:
    return KINDS.index(page.record.kind) if page.record.kind in KINDS else len(KINDS)


def _with_those_above(folder: str) -> list[str]:
    parts = (folder or ".").split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]


def _folders(view: View, is_folder: Callable[[str], bool]) -> set[str]:
    """The folders that a record is about. For an ADR that names none, that of its package."""
    paths = [placed.path for placed in view.placements if placed.path]
    found = {path if is_folder(path) else path.rpartition("/")[0] for path in paths}
    for glob in view.record.scope:
        literal = re.split(r"[*?\[]", glob.removeprefix("./").lstrip("/"))[0]
        found.add(literal if is_folder(literal) else literal.rpartition("/")[0])
    if not found and view.entry.authority == Authority.SOURCE and view.entry.path:
        found.add(_DOCUMENTS.sub("", view.entry.path.rpartition("/")[0]))
    return {folder.strip("/") for folder in found} - {WHOLE_PROJECT} or {WHOLE_PROJECT}


def _split(area: str, folders: Folders) -> dict[str, list[str]]:
    """The ids in each area. A record is in every area that it has code in."""
    depth = area.count("/") + 1 if area else 0
    inner: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for id, own in folders.items():
        for folder in own:
            inner["/".join(folder.split("/")[: depth + 1])][id].add(folder)
    is_only_a_way_through = area not in inner and (len(inner) == 1 or area in _HOLDS_PACKAGES)
    if area and not is_only_a_way_through and (len(folders) <= _ROOMY or depth >= _MAX_DEPTH):
        return {area: list(folders)}
    areas: dict[str, list[str]] = {}
    stay = dict.fromkeys(inner.pop(area, ()))
    for name, inside in inner.items():
        if area and len(inside) < _FEWEST_TOGETHER and not is_only_a_way_through:
            stay |= dict.fromkeys(inside)
        else:
            areas |= _split(name, inside)
    return areas | ({area: list(stay)} if stay else {})
