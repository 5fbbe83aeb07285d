"""From the files in the ADR folders to records."""

import os
import posixpath
from collections.abc import Iterator, Sequence

from waypost import limits
from waypost.errors import notice
from waypost.files import stable_stamp
from waypost.layout import CARDS, CONFIG, FORMAT
from waypost.records.card import validate
from waypost.repo.git.sparse import SPARSE, LeftOut, checkout_hint, left_out, sparse_stamps
from waypost.repo.worktree import Worktree, source_text
from waypost.sources.adr import fields, names
from waypost.sources.adr.document import Document, LabelledValue
from waypost.sources.adr.guides import is_left_blank
from waypost.sources.adr.identity import Identities, Identity, moved_folder
from waypost.sources.adr.logs import entries_in
from waypost.sources.adr.lookalikes import is_aside
from waypost.sources.adr.markup import SUFFIXES
from waypost.sources.adr.mentions import named_paths
from waypost.sources.adr.recognition import home_of, outermost, records_among
from waypost.sources.adr.status import AdrStatus, files_beside, may_describe, status_of, values_in
from waypost.sources.adr.succession import Settled, settle
from waypost.text.source import decode, fault_in
from waypost.values.pin import Pin, Place
from waypost.values.record import Kind, Link, Origin, Problem, Record, Sourced, Status

# Every read checks the stamp of each of these: 5,000 take about 15 ms.
MAX_ENTRIES = 5_000
_LEFT_BLANK = "Its decision is not filled in, so it is a candidate. Write it, or delete the record."


class Reading:
    """One pass over the folders. Each thing is stamped before it is read."""

    def __init__(self, tree: Worktree) -> None:
        self._tree = tree
        self._stamps: dict[str, int] = {}
        self._problems: list[Problem] = []
        self._chosen: list[str] = []
        self._left_out = LeftOut(tree.git, {})
        self._data: dict[str, list[str]] = {}  # by folder: files that may hold a status

    def run(self, folders: Sequence[str]) -> Sourced:
        folders = [posixpath.normpath(folder) for folder in folders]
        self._stamps |= sparse_stamps(self._tree.root)
        self._left_out = LeftOut(self._tree.git, left_out(self._tree.git, *_within_root(folders)))
        self._chosen = list(map(self._today, folders))
        tops = outermost(self._chosen)
        paths = dict.fromkeys(path for folder in tops for path in self._files(folder))
        logs = [path for path in paths if path in self._chosen or names.is_log(path)]
        files = filter(None, (self._document(path) for path in paths if path not in logs))
        single = records_among(files, self._chosen)
        entries = (
            e for log in filter(None, map(self._document, logs)) for e in entries_in(log, single)
        )
        documents = [*single, *entries]
        settled = settle(documents, {d.key: self._status(d) for d in documents})
        cards, identities = stable_stamp(self._tree.root / CARDS), Identities(self._tree, documents)
        self._stamp(FORMAT)
        by_key = identities.by_key()
        if identities.rests_on_cards:
            self._stamps[CARDS] = cards
        own = {document.path for document in documents}
        records = tuple(_record(document, by_key, settled, own) for document in documents)
        return Sourced(records, tuple(self._problems), tuple(self._stamps.items()))

    def _today(self, top: str) -> str:
        """The folder or log, or where it has been moved to while the settings still name it."""
        if (
            self._tree.file(top) is None
            or self._left_out.entries(top)
            or top in self._left_out.blobs
        ):
            return top
        self._stamp(top)
        real = self._tree.root / top
        if real.is_file() or (real.is_dir() and any(real.iterdir())):
            return top
        if moved := moved_folder(self._tree, top):
            self._doubt(CONFIG, 1, f'"{top}" has moved to "{moved}". Say so in `adr.folders`.')
        return moved or top

    def _files(self, top: str) -> Iterator[str]:
        """The documents in a folder, or a log itself."""
        real = self._tree.file(top)
        if real is not None:
            self._stamp(top)
        is_file = real is not None and (os.path.isfile(real) or top in self._left_out.blobs)
        if is_file and top.lower().endswith(SUFFIXES):
            yield top
            return
        is_folder = real is not None and (os.path.isdir(real) or bool(self._left_out.entries(top)))
        if not is_folder or self._tree.ignore.ignores(f"{top}/"):
            message = f'The ADR folder or log "{top}" is missing or ignored. Correct `adr.folders`.'
            self._doubt(CONFIG, 1, message)
            return
        waiting = [top]
        while waiting and len(self._stamps) <= MAX_ENTRIES:
            for path, is_folder in self._entries(waiting.pop()):
                if not is_folder and may_describe(path):
                    self._data.setdefault(posixpath.dirname(path), []).append(path)
                    continue
                self._stamp(path)
                if is_folder:
                    waiting.append(path)
                elif len(self._stamps) <= MAX_ENTRIES and not self._is_aside(path):
                    yield path
        if len(self._stamps) > MAX_ENTRIES:
            message = (
                f'"{top}" has over {MAX_ENTRIES:,} documents and folders. Narrow `adr.folders`.'
            )
            self._doubt(CONFIG, 1, message)

    def _entries(self, folder: str) -> Iterator[tuple[str, bool]]:
        entries = self._left_out.entries(folder)
        try:
            listed = (e for e in os.scandir(self._tree.root / folder) if not e.is_symlink())
            entries |= {entry.name: entry.is_dir() for entry in listed}
        except OSError as error:
            if not entries:
                self._doubt(folder, 1, f"Cannot list it: {error.strerror}.")
        for name, is_folder in sorted(entries.items()):
            path = f"{folder}/{name}".removeprefix("./")
            wanted = is_folder or path.lower().endswith(SUFFIXES) or may_describe(path)
            hidden = name.startswith(".") or not path.isprintable()
            if (
                wanted
                and not hidden
                and not self._tree.ignore.ignores(f"{path}/" if is_folder else path)
            ):
                yield path, is_folder

    def _document(self, path: str) -> Document | None:
        data = self._read(path)
        if data is None and path in self._left_out.blobs:
            cause = f"It is {SPARSE}, and this clone has not fetched it."
            self._doubt(path, 1, str(notice(cause, checkout_hint(posixpath.dirname(path)))))
            return None
        is_readable = data is not None and len(data) <= limits.SOURCE_BYTES
        text = decode(data) if data is not None and is_readable else None
        if data and text and (fault := fault_in(data, "It")):
            self._doubt(
                path, fault.line, f"{fault.fault} It is read as `\ufffd`. Save it as UTF-8."
            )
        if text is None:
            size = limits.SOURCE_BYTES // 1024**2
            self._doubt(
                path, 1, f"It is unreadable, not text, or over {size} MB, so it is left out."
            )
        return None if text is None else Document.parse(path, text, self._beside(path))

    def _beside(self, path: str) -> Iterator[LabelledValue]:
        for other in files_beside(path, self._data.get(posixpath.dirname(path), ())):
            self._stamp(other)
            if text := source_text(other, self._read(other)):
                yield from values_in(text)

    def _read(self, path: str) -> bytes | None:
        is_left_out = path in self._left_out.blobs
        return self._left_out.read(path) if is_left_out else self._tree.read_bytes(path)

    def _is_aside(self, path: str) -> bool:
        """Whether it lies among fixtures, backups or notes, below the nearest chosen folder."""
        tops = (top for top in self._chosen if f"{path}/".startswith(f"{top}/"))
        below = home_of(path)[len(max(tops, key=len, default="")) :]
        return is_aside(below.split("/"))

    def _status(self, document: Document) -> AdrStatus:
        status = status_of(document)
        markers = (line for line in document.lines if line.text.startswith("<<<<<<< "))
        if conflict := next((line for line in markers if not line.code), None):
            message = "It has an unresolved merge conflict, so it is a candidate. Keep one side."
            self._doubt(document.path, conflict.number, message)
            return AdrStatus(Status.CANDIDATE)
        doubt = document.doubt or (_LEFT_BLANK if is_left_blank(document) else "")
        if doubt and status.value == Status.VERIFIED:
            self._doubt(document.path, document.lines[0].number, doubt)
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


def _within_root(folders: Sequence[str]) -> list[str]:
    return [folder for folder in folders if not folder.startswith(("/", ".."))] or [CONFIG]


def _record(
    document: Document, identities: dict[str, Identity], settled: Settled, own: set[str]
) -> Record:
    """`own` are the files of the records themselves, which take no pins."""
    key, identity = document.key, identities[document.key]
    relations = (("supersedes", settled.replaces), ("related", settled.amends))
    links = (Link(name, identities[old].id) for name, of in relations for old in of.get(key, ()))
    return Record(
        id=identity.id,
        kind=Kind.DECISION,
        title=fields.title_of(document),
        body=fields.body_of(document),
        status=settled.statuses[key],
        created=fields.date_of(document),
        tags=fields.tags_of(document),
        aliases=(*([document.label] if document.label[:1].isalpha() else []), *identity.aliases),
        pins=tuple(Pin(Place(path)) for path in named_paths(document) if path not in own),
        links=tuple(links),
        origin=Origin("adr", path=document.path),
    )
