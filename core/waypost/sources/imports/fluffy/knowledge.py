"""fluffy-context's `.context/`: knowledge and dead ends. `fluffy_work` reads the rest."""

import re
from contextlib import suppress

import attrs

from waypost.errors import InputError
from waypost.files import read_text
from waypost.privacy.ignore import IgnoreRules
from waypost.records import ids
from waypost.repo.worktree import Worktree
from waypost.sources.imports.batch import Arrival, Batch, status_named
from waypost.sources.imports.fluffy.items import Items
from waypost.sources.imports.fluffy.work import read_work
from waypost.sources.imports.folder import Folder
from waypost.sources.parsing.loose import structure
from waypost.sources.parsing.prose import day_of, paragraphs, section, title_and_body
from waypost.values.pin import Pin, Place, parse_place
from waypost.values.record import Kind, Origin, Record, Status


@attrs.frozen
class _Applicability:
    branch_mode: str = "global"
    branches: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()


@attrs.frozen
class _Governance:
    reason: str = ""


@attrs.frozen
class _ImportedFile:
    source: str = ""
    source_hash: str = ""
    review_knowledge_ids: tuple[str, ...] = ()


@attrs.frozen
class _Review:
    sources: tuple[_ImportedFile, ...] = ()


@attrs.frozen(kw_only=True)
class _Item:
    status: str = "candidate"
    scope: str = ""
    created_at: str = ""
    applicability: _Applicability = _Applicability()
    governance: _Governance = _Governance()
    memory_review: _Review = _Review()


@attrs.frozen(kw_only=True)
class _Knowledge(_Item):
    knowledge_id: str
    statement: str
    kind: str = ""
    supporting_evidence: tuple[str, ...] = ()


@attrs.frozen(kw_only=True)
class _DeadEnd(_Item):
    deadend_id: str
    attempt: str
    reason: str = ""
    observed_evidence: tuple[str, ...] = ()


@attrs.frozen
class _Provenance:
    sources: tuple[_ImportedFile, ...] = ()


def read_fluffy(folder: Folder, tree: Worktree, batch: Batch) -> None:
    text = read_text(folder.path.parent, ".contextignored")
    ignore = IgnoreRules(text)
    reader, items = _Reader(folder, tree, ignore, batch), Items(folder, batch)
    for where, data in items.of("knowledge.json", "knowledge"):
        with batch.item(where):
            reader.knowledge(where, structure(data, _Knowledge))
    for where, data in items.of("deadends.json", "deadend"):
        with batch.item(where):
            reader.dead_end(where, structure(data, _DeadEnd))
    read_work(folder, items, ignore, batch)


class _Reader:
    def __init__(self, folder: Folder, tree: Worktree, ignore: IgnoreRules, batch: Batch) -> None:
        self._tree = tree
        self._ignore = ignore
        self._batch = batch
        self._folder = folder
        self._files: tuple[_ImportedFile, ...] = ()
        if folder.has(name := "memory-import.json"):
            with batch.item(folder.where(name)):
                self._files = structure(folder.json(name), _Provenance).sources

    def knowledge(self, where: str, given: _Knowledge) -> None:
        word = given.kind.strip().lower()
        kind = Kind(word) if word in (Kind.DECISION, Kind.RISK) else Kind.KNOWLEDGE
        title, body = title_and_body(given.statement)
        draft = Record(given.knowledge_id, kind, title, body, tags=() if word == kind else (word,))
        self._add(where, draft, given, given.supporting_evidence)

    def dead_end(self, where: str, given: _DeadEnd) -> None:
        title, attempt = title_and_body(given.attempt)
        draft = Record(given.deadend_id, Kind.DEADEND, title, paragraphs(given.reason, attempt))
        self._add(where, draft, given, given.observed_evidence)

    def _add(self, where: str, draft: Record, given: _Item, evidence: tuple[str, ...]) -> None:
        applies = given.applicability
        paths = [path for path in applies.paths if path and not self._ignore.ignores(path)]
        globs = [path for path in paths if re.search(r"[*?]", path)]
        places = [self._folder.place(path) for path in paths if path not in globs]
        places += filter(None, map(self._place_named, (given.scope, *evidence)))
        unshown = given.scope in ("project", "global") or self._place_named(given.scope)
        record = draft._replace(
            id=ids.mint(draft.kind, draft.title, f"fluffy-context:{draft.id}"),
            body=paragraphs(
                draft.body,
                section("Evidence", evidence),
                section("Only on branches", applies.branches),
            ),
            status=self._status(where, draft.id, given),
            status_reason=given.governance.reason if given.status.lower() != "verified" else "",
            created=day_of(given.created_at),
            tags=(*draft.tags, "" if unshown else given.scope),
            aliases=(draft.id,),
            scope=tuple(map(self._folder.from_root, globs)),
            pins=tuple(map(Pin, places)),
            origin=Origin("import", path=where.partition(", ")[0]),
        )
        self._batch.arrivals.append(Arrival(where, record))

    def _status(self, where: str, id: str, given: _Item) -> Status:
        status = status_named(given.status)
        if status is None:
            doubt = f'Unknown status "{given.status[:40]}"'
        elif status == Status.VERIFIED and self._awaits_review(id, given):
            doubt = "fluffy-context lists it for review"
        elif status == Status.VERIFIED and given.applicability.branch_mode.lower() != "global":
            doubt = "It holds only on some branches"
        else:
            return status
        self._batch.warn(where, f"{doubt}: it arrives as a candidate.")
        return Status.CANDIDATE

    def _awaits_review(self, id: str, given: _Item) -> bool:
        """An item stays listed after its review, which holds until the file changes again."""
        reviewed = {(file.source, file.source_hash) for file in given.memory_review.sources}
        listing = (file for file in self._files if id in file.review_knowledge_ids)
        return any((file.source, file.source_hash) not in reviewed for file in listing)

    def _place_named(self, text: str) -> Place | None:
        """Evidence is free text, and only sometimes a path. Its line numbers are of unknown age."""
        with suppress(InputError):
            path = parse_place(text).path
            if re.search(r"\w[./]\w", path) and not self._ignore.ignores(path):
                path = self._folder.from_root(path)
                return Place(path) if self._tree.exists(path) else None
        return None
