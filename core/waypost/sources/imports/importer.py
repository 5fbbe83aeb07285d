"""Adding what a reader found. The store's own records always win, so a second run adds nothing."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import chain
from typing import NamedTuple

from waypost.plural import count
from waypost.progress import Progress
from waypost.records.card import files, reader, validate
from waypost.records.card.frontmatter import Malformed
from waypost.records.gate import Gate, ids_in_text
from waypost.records.graph import ACYCLIC
from waypost.records.index import authority
from waypost.records.index.catalog import Catalog
from waypost.records.write.duplicates import duplicates_among, refuse_quoted_context
from waypost.records.write.edit import RecordEditor
from waypost.records.write.transaction import RecordWrite, card_text, gets_a_card
from waypost.repo.worktree import Worktree
from waypost.sources.imports.batch import Arrival, Batch, Remark, some, unreadable
from waypost.sources.imports.pinning import Pinning
from waypost.values.record import Authority, Entry, Kind, Link, Record, Status
from waypost.values.work import Note, Task
from waypost.work.tasks import Tasks

# A record whose text is shorter than this fits a card, even escaped and with all of its pins.
_SURELY_FITS = 8_000


class Imported(NamedTuple):
    records: list[Record]
    twins: dict[str, str]  # by the new record's id
    work: list[Task | Note]
    known: int  # records, checkpoints and notes that were here already
    skipped: list[Remark]
    warnings: list[Remark]


class Importer:
    def __init__(
        self,
        catalog: Catalog,
        editor: RecordEditor,
        tasks: Tasks,
        tree: Worktree,
        progress: Progress,
    ) -> None:
        self._catalog = catalog
        self._editor = editor
        self._tasks = tasks
        self._tree = tree
        self._progress = progress

    def run(self, batch: Batch, *, keep_status: bool, dry_run: bool) -> Imported:
        here = {entry.record.id: entry for entry in self._catalog.all()}
        pinning = Pinning(self._editor, self._tree, batch)
        fresh, known = self._sorted_out(batch, here)
        arrivals = _each(batch, fresh, lambda a: _checked(pinning.allowed(a), keep_status))
        arrivals = _each(batch, pinning.captured(arrivals, self._progress), _fitting)
        arrivals = self._fit_to_share(arrivals, batch)
        old = [entry.record for entry in here.values() if entry.present]
        records = _linked_soundly(arrivals, old, batch)
        if not dry_run:
            private = frozenset(arrival.record.id for arrival in arrivals if arrival.private)
            self._editor.add_many(records, "imported", self._progress, private)
            for arrival in known:
                entry = here[arrival.record.id]
                if keep_status and entry.authority == Authority.SOURCE and not arrival.private:
                    with batch.item(arrival.where):
                        self._add_to_adr(entry, pinning.allowed(arrival).record)
        new_work = [work for work in batch.work if not self._tasks.has_adopted(work.key)]
        adopted = []
        for where, key, item, branch in new_work:
            with batch.item(where):
                if dry_run or self._tasks.adopt(key, item, branch):
                    adopted.append(item)
        already = len(known) + len(batch.work) - len(new_work)
        twins = duplicates_among(records, old)
        return Imported(records, twins, adopted, already, batch.skipped, batch.warnings)

    def _fit_to_share(self, arrivals: list[Arrival], batch: Batch) -> list[Arrival]:
        """The gate refuses a card that names a private record. Here that stops no other card."""
        carded = [a for a in arrivals if gets_a_card(RecordWrite("", a.record, private=a.private))]
        named = {a.record.id: ids_in_text(a.record._replace(confirmed="")) for a in carded}
        hidden = {arrival.record.id for arrival in arrivals} - named.keys()
        hidden |= Gate(self._tree, self._catalog).hidden_among(chain(*named.values())).keys()
        fit = []
        for arrival in arrivals:
            if found := hidden & named.get(arrival.record.id, set()):
                cause = f"Its text names {some(sorted(found))}, which the team does not have"
                step = f"`waypost share {arrival.record.id}` says what to do"
                batch.warn(arrival.where, f"{cause}, so it is kept private. {step}.")
            fit.append(arrival._replace(private=True) if found else arrival)
        return fit

    def _sorted_out(
        self, batch: Batch, here: dict[str, Entry]
    ) -> tuple[list[Arrival], list[Arrival]]:
        """The arrivals with a new id, and those that are here already."""
        cards = set(map(files.id_of, files.card_names(self._tree.root)))
        in_place = {e.path for e in here.values() if e.authority == Authority.SOURCE}
        seen: dict[str, str] = {}
        fresh, known = [], []
        for arrival in batch.arrivals:
            id, where = arrival.record.id, arrival.where
            entry = here.get(id)
            if id in seen:
                batch.skip(where, f"It repeats {id}, from {seen[id]}.")
            elif entry is None and arrival.record.origin.path in in_place:
                batch.skip(where, "Its file is read in place already: see `adr.folders`.")
            elif entry is None and id in cards:
                batch.skip(where, f"{id} has a broken card here. `waypost doctor` says why.")
            elif entry is None:
                fresh.append(arrival)
            elif not entry.present:
                batch.skip(where, f"{id} is known, but has no card here. Run `waypost share {id}`.")
            else:
                known.append(arrival)
                if _says_otherwise(entry.record, arrival.record):
                    batch.warn(where, f"{id} is here already with other text, which was kept.")
            seen.setdefault(id, where)
        return fresh, known

    def _add_to_adr(self, entry: Entry, given: Record) -> None:
        """An export holds an ADR together with what its small card adds."""
        adr = entry.record
        pinned = {pin.place for pin in adr.pins if pin.anchor}
        self._editor.edit(
            entry,
            lambda own: own._replace(
                pins=(*own.pins, *(p for p in given.pins if p.anchor and p.place not in pinned)),
                links=(*own.links, *(link for link in given.links if link not in adr.links)),
                tags=(*own.tags, *(tag for tag in given.tags if tag not in adr.tags)),
                aliases=(*own.aliases, *(a for a in given.aliases if a not in adr.aliases)),
                when=(*own.when, *(phrase for phrase in given.when if phrase not in adr.when)),
                errors=(*own.errors, *(error for error in given.errors if error not in adr.errors)),
                confirmed=own.confirmed or given.confirmed,
                scope=own.scope or given.scope,
                acknowledged=own.acknowledged or given.acknowledged,
            ),
            "imported",
        )


def _each(
    batch: Batch, arrivals: list[Arrival], step: Callable[[Arrival], Arrival]
) -> list[Arrival]:
    done = []
    for arrival in arrivals:
        with batch.item(arrival.where):
            done.append(step(arrival))
    return done


def _says_otherwise(here: Record, given: Record) -> bool:
    ours, theirs = (f"{record.title} {record.body}" for record in (here, given))
    return ours != theirs and ours.split() != validate.text(theirs).split()


def _checked(arrival: Arrival, keep_status: bool) -> Arrival:
    record = arrival.record
    if authority.is_overlay(record):  # its ADR is not here, so it becomes a record of its own
        record = record._replace(origin=record.origin._replace(type="import"))
    if keep_status:
        validate.status(arrival.written_status)  # refuses one that it does not know
    else:
        refuse_quoted_context(record)  # a tool that captures conversations captures our context too
        was = record.status
        reason = f"Its source has it as {was}. {record.status_reason}"
        withdrawn = was not in (Status.CANDIDATE, Status.VERIFIED)
        record = record._replace(status=Status.CANDIDATE, status_reason=reason if withdrawn else "")
    record = validate.storable(record)
    # A record that was once a dead end keeps its patterns, which do nothing.
    if record.patterns and record.kind == Kind.DEADEND:
        from waypost.tripwires.patterns import check_patterns

        check_patterns(record)
    return arrival._replace(record=record)


def _fitting(arrival: Arrival) -> Arrival:
    """Refuses, before anything is written, a record whose card would not read back the same."""
    record = arrival.record
    if record.unknown or len(str(record)) > _SURELY_FITS:
        try:
            again = reader.parse(record.id, card_text(record)).record
        except Malformed as fault:
            raise unreadable(f"No card can hold its other keys. {fault.message}") from None
        if record.unknown and again._replace(unknown="") != record._replace(unknown=""):
            raise unreadable("Its `frontmatter` sets a field that has a key of its own. Move it.")
    return arrival


def _linked_soundly(arrivals: list[Arrival], old: list[Record], batch: Batch) -> list[Record]:
    new = {arrival.record.id: arrival.record for arrival in arrivals}
    where = {arrival.record.id: arrival.where for arrival in arrivals}
    for id, link in list(closing_links(list(new.values()), old)):
        new[id] = new[id]._replace(links=tuple(k for k in new[id].links if k != link))
        batch.warn(where[id], f"Dropped {link.relation} {link.target}: it would close a cycle.")
    ids = new.keys() | {record.id for record in old}
    for id, record in new.items():
        if missing := [link.target for link in record.links if link.target not in ids]:
            what = count(len(missing), "link leads", "links lead")
            batch.warn(where[id], f"{what} to no record here: {some(missing)}.")
    return list(new.values())


def closing_links(new: Sequence[Record], old: Sequence[Record]) -> Iterator[tuple[str, Link]]:
    """The links of new records to leave out so that they close no cycle, each with its source."""
    for relation in ACYCLIC:
        targets = {r.id: r.targets(relation) for r in (*old, *new) if r.links}
        new_ids = {record.id for record in new}
        while cycle := _cycle(targets):
            source, target = max(cycle, key=lambda edge: (edge[0] in new_ids, edge))
            targets[source].remove(target)
            if source in new_ids:
                yield source, Link(relation, target)


def _cycle(targets: Mapping[str, list[str]]) -> list[tuple[str, str]]:
    try:
        TopologicalSorter(targets).prepare()
    except CycleError as error:
        route = error.args[1]  # each is a target of the next
        return list(zip(route[1:], route, strict=False))
    return []
