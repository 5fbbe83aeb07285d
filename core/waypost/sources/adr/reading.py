"""From the files in the ADR folders to records."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter

from waypost import limits
from waypost.pins.pin import Pin, Place
from waypost.records import ids
from waypost.records.card import validate
from waypost.records.record import Kind, Link, Origin, Problem, Record, Sourced, Status
from waypost.repo.files import stable_stamp
from waypost.repo.layout import CONFIG
from waypost.repo.text.guess import Guessed, guessed
from waypost.repo.worktree import Worktree
from waypost.sources.adr import fields, names
from waypost.sources.adr.document import Document
from waypost.sources.adr.markup import SUFFIXES
from waypost.sources.adr.mentions import named_paths
from waypost.sources.adr.recognition import outermost, records_among
from waypost.sources.adr.status import AdrStatus, status_of
from waypost.sources.adr.succession import Succession

# Every read checks the stamp of each of these: 5,000 take about 15 ms.
MAX_ENTRIES = 5_000


class Reading:
    """One pass over the folders. Each thing is stamped before it is read."""

    def __init__(self, tree: Worktree) -> None:
        self._tree = tree
        self._stamps: dict[str, int] = {}
        self._problems: list[Problem] = []

    def run(self, folders: Sequence[str]) -> Sourced:
        tops = outermost(map(posixpath.normpath, folders))
        paths = dict.fromkeys(path for folder in tops for path in self._files(folder))
        documents = records_among(filter(None, map(self._document, paths)), tops)
        statuses = {document.path: self._status(document) for document in documents}
        replaces = _replacements(documents, statuses)
        records = tuple(_record(d, statuses, replaces.get(d.path, [])) for d in documents)
        return Sourced(records, tuple(self._problems), tuple(self._stamps.items()))

    def _files(self, top: str) -> Iterator[str]:
        real = self._tree.file(top)
        if real is not None:
            self._stamp(top)
        if real is None or self._tree.ignore.ignores(f"{top}/") or not os.path.isdir(real):
            message = f'The ADR folder "{top}" is missing or ignored. Correct `adr.folders`.'
            self._doubt(CONFIG, 1, message)
            return
        waiting = [top]
        while waiting and len(self._stamps) <= MAX_ENTRIES:
            for path, is_folder in self._entries(waiting.pop()):
                self._stamp(path)
                if is_folder:
                    waiting.append(path)
                elif len(self._stamps) <= MAX_ENTRIES:
                    yield path
        if len(self._stamps) > MAX_ENTRIES:
            message = (
                f'"{top}" has over {MAX_ENTRIES:,} documents and folders. Narrow `adr.folders`.'
            )
            self._doubt(CONFIG, 1, message)

    def _entries(self, folder: str) -> Iterator[tuple[str, bool]]:
        try:
            entries = sorted(os.scandir(self._tree.root / folder), key=lambda entry: entry.name)
        except OSError as error:
            self._doubt(folder, 1, f"Cannot list it: {error.strerror}.")
            return
        for entry in entries:
            path = f"{folder}/{entry.name}".removeprefix("./")
            is_folder = entry.is_dir(follow_symlinks=False)
            wanted = is_folder or (path.lower().endswith(SUFFIXES) and not entry.is_symlink())
            hidden = entry.name.startswith(".") or not path.isprintable()
            if (
                wanted
                and not hidden
                and not self._tree.ignore.ignores(f"{path}/" if is_folder else path)
            ):
                yield path, is_folder

    def _document(self, path: str) -> Document | None:
        data = self._tree.read_bytes(path)
        is_readable = data is not None and len(data) <= limits.SOURCE_BYTES
        text, line, doubt = guessed(data or b"") if is_readable else Guessed(None)
        if doubt:
            self._doubt(path, line, doubt)
        if text is None:
            size = limits.SOURCE_BYTES // 1024**2
            self._doubt(
                path, 1, f"It is unreadable, not text, or over {size} MB, so it is left out."
            )
        return None if text is None else Document(path, text)

    def _status(self, document: Document) -> AdrStatus:
        status = status_of(document)
        markers = (line for line in document.lines if line.text.startswith("<<<<<<< "))
        if conflict := next((line for line in markers if not line.code), None):
            message = "It has an unresolved merge conflict, so it is a candidate. Keep one side."
            self._doubt(document.path, conflict.number, message)
            return AdrStatus(Status.CANDIDATE)
        if status.unknown:
            advice = "Start it with accepted, proposed, rejected, deprecated or superseded."
            message = f'Unknown status "{validate.text(status.unknown)}", so it is a candidate.'
            self._doubt(document.path, status.line, f"{message} {advice}")
        return status

    def _stamp(self, path: str) -> None:
        self._stamps[path] = stable_stamp(self._tree.root / path)

    def _doubt(self, path: str, line: int, message: str) -> None:
        self._problems.append(Problem(path, line, message, fatal=False))


def id_of(path: str) -> str:
    """An ADR's id.

    It comes from the path alone, so that editing the file keeps its pins and links.
    """
    name = validate.text(names.name_of(path))
    return ids.mint(
        Kind.DECISION, name if name[:3].lower() == "adr" else f"adr {name}", f"adr:{path}"
    )


def _replacements(
    documents: list[Document], statuses: dict[str, AdrStatus]
) -> dict[str, list[str]]:
    """What each record supersedes. One that names a standing successor becomes superseded."""
    succession = Succession(documents, statuses)
    pairs = [(new, d.path) for d in documents for new in succession.of_own_accord(d)]
    for new, old in pairs:
        if (
            statuses[old].value in (Status.VERIFIED, Status.RETIRED)
            and statuses[new].value == Status.VERIFIED
        ):
            statuses[old] = statuses[old]._replace(value=Status.SUPERSEDED)
    pairs += [(d.path, old) for d in documents for old in succession.predecessors(d)]
    replaces: dict[str, list[str]] = {}
    for new, old in dict.fromkeys(pairs):
        replaces.setdefault(new, []).append(old)
        try:
            TopologicalSorter(replaces).prepare()
        except CycleError:
            replaces[new].pop()
    return replaces


def _record(document: Document, statuses: dict[str, AdrStatus], replaces: list[str]) -> Record:
    return Record(
        id=id_of(document.path),
        kind=Kind.DECISION,
        title=fields.title_of(document),
        body=fields.body_of(document),
        status=statuses[document.path].value,
        created=fields.date_of(document),
        tags=fields.tags_of(document),
        pins=tuple(Pin(Place(path)) for path in named_paths(document) if path not in statuses),
        links=tuple(Link("supersedes", id_of(path)) for path in replaces),
        origin=Origin("adr", path=document.path),
    )
