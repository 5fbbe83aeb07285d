"""pmem's `.pmem/`: its cards become records, and `next.md` a checkpoint."""

import json
import re
import sqlite3
import tempfile
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import attrs

from waypost.errors import InputError
from waypost.records import ids
from waypost.records.card import reader, validate
from waypost.records.card.frontmatter import scalar
from waypost.repo.worktree import Worktree
from waypost.sources.imports.batch import Arrival, Batch, ImportedWork, status_named, unreadable
from waypost.sources.imports.folder import Folder
from waypost.sources.parsing.headers import Header, read_header
from waypost.sources.parsing.loose import structure
from waypost.sources.parsing.prose import day_of, key_of, paragraphs
from waypost.values.pin import Pin
from waypost.values.record import KINDS, Kind, Link, Origin, Record, Status
from waypost.values.work import Task

_NOT_CARDS = ("skills/", "integrations/", "rollback/", "indexes/", "backups/", "index.md")
_IN_PROGRESS = ("designing", "implementing", "completed", "blocked")  # of the work, not the card
# Of a decision these would mean "not yet", but a task or a risk is true while it is open.
_UNDER_WAY = ("open", "todo", "planned", "pending", "in_progress")
_OF_WORK = (Kind.TASK, Kind.FEATURE, Kind.RISK)
_OVER = ("resolved", "mitigated", "closed", "fixed")  # of a risk
_UNTRUSTED = ("imported_external", "untrusted_content")
# pmem's own bookkeeping. Other keys stay in the card, where they do nothing.
_DROPPED = ("updated", "last_verified", "freshness", "schema_version", "version", "diff_hash")


@attrs.frozen
class _Card:
    id: str
    type: str
    title: str = ""
    status: str = "active"
    created: str = ""
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    source_files: tuple[str, ...] = ()
    depends_on: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    related_to: tuple[str, ...] = ()
    superseded_by: tuple[str, ...] = ()
    sensitivity: str = "internal"
    trust_label: str = ""


_NOT_KEPT = frozenset((*attrs.fields_dict(_Card), *map(key_of, reader.KEYS), *_DROPPED))


def read_pmem(folder: Folder, _tree: Worktree, batch: Batch) -> None:
    withheld = _forgotten(folder, batch)
    cards: list[tuple[str, _Card, Header]] = []
    for name in folder.files(".md"):
        with batch.item(where := folder.where(name)):
            if name == "next.md":
                _read_next_step(where, folder.text(name), batch)
            elif name == "state.md":
                batch.skip(where, "It is a summary, not a card.")
            elif not name.startswith(_NOT_CARDS):
                header = read_header(folder.text(name))
                cards.append((where, _shareable(header, withheld), header))
    present = {given.id for _, given, _ in cards}
    for where, given, header in cards:
        with batch.item(where):
            record = _record(where, given, header, folder, batch)
            mentioned = [
                id for id in re.findall(r"\[\[([^\[\]]+)\]\]", record.body) if id in present
            ]
            record = record._replace(links=_links(given, mentioned, withheld))
            private = given.sensitivity.lower() not in ("public", "internal")
            batch.arrivals.append(Arrival(where, record, private))
    for where, given, _ in cards:
        for successor in given.superseded_by:
            if not batch.link(_id(successor), Link("supersedes", _id(given.id))):
                batch.warn(where, f"Its successor {successor} is not in the source.")


def _shareable(header: Header, withheld: set[str]) -> _Card:
    given = structure(header.values, _Card)
    if given.id in withheld:
        raise unreadable("pmem has forgotten it.")
    if given.sensitivity.strip().lower() == "secret":
        withheld.add(given.id)
        raise unreadable("It is marked secret.")
    return given


def _id(given: str) -> str:
    """pmem's own, where Waypost can use it, since a card's title may change."""
    word = validate.text(given).strip().lower()
    return word if ids.is_id(word) else ids.mint("", word, f"pmem:{word}")


def _record(where: str, given: _Card, header: Header, folder: Folder, batch: Batch) -> Record:
    type, status = given.type.strip().lower(), given.status.strip().lower()
    heading = re.match(r"\s*#[^\S\n]+(?:Trace: )?(.*)", header.body)
    title = given.title or (heading[1] if heading else given.id)
    repeats_title = heading and key_of(heading[1]) == key_of(title)
    kept = {key: value for key, value in header.values.items() if value and key not in _NOT_KEPT}
    paths = [path for path in given.source_files if path and not path.startswith(".pmem/")]
    return Record(
        id=_id(given.id),
        kind=Kind(type) if type in KINDS else Kind.KNOWLEDGE,
        title=title,
        body=header.body[heading.end() :] if heading and repeats_title else header.body,
        status=_status(where, given, batch),
        created=day_of(given.created),
        tags=(*given.tags, "" if type in KINDS else type, status if _is_progress(given) else ""),
        aliases=(*given.aliases, "" if _id(given.id) == given.id else given.id),
        pins=tuple(Pin(folder.place(path)) for path in paths),
        origin=Origin("import", path=where),
        unknown="\n".join(
            f"{scalar(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in kept.items()
        ),
    )


def _status(where: str, given: _Card, batch: Batch) -> Status:
    status = status_named(word := key_of(given.status))
    if given.superseded_by:
        status = Status.SUPERSEDED
    elif _is_progress(given):
        status = Status.VERIFIED
    elif key_of(given.type) == Kind.RISK and word in _OVER:
        status = Status.RETIRED
    if status is None:
        batch.warn(where, f'Unknown status "{given.status[:40]}": it arrives as a candidate.')
    unreviewed = "/candidates/" in where or given.trust_label.lower() in _UNTRUSTED
    return (
        Status.CANDIDATE if status is None or (status == Status.VERIFIED and unreviewed) else status
    )


def _is_progress(given: _Card) -> bool:
    word = key_of(given.status)
    return word in _IN_PROGRESS or (word in _UNDER_WAY and key_of(given.type) in _OF_WORK)


def _links(given: _Card, mentioned: list[str], withheld: set[str]) -> tuple[Link, ...]:
    related = [id for id in (*given.related, *given.related_to, *mentioned) if id]
    pairs = [("depends-on", id) for id in given.depends_on if id]
    pairs += [("related", id) for id in related if id not in given.depends_on]
    return tuple(
        Link(relation, _id(id)) for relation, id in pairs if id != given.id and id not in withheld
    )


def _read_next_step(where: str, text: str, batch: Batch) -> None:
    managed = re.search(r"<!-- *pmem:next:start *-->(.*?)<!-- *pmem:next:end", text, re.S)
    parts = re.split(r"(?m)^## +(.*)", managed[1] if managed else text)
    sections = {
        key_of(name): body.strip() for name, body in zip(parts[1::2], parts[2::2], strict=True)
    }
    step = sections.get("recommended_next_step", "")
    if not step:
        raise unreadable("It recommends no next step.")
    context = sections.get("needed_context", "")
    progress = paragraphs(sections.get("why", ""), context and f"Needed context:\n{context}")
    task = Task("pmem", "Next step from pmem", progress, pending=(step,))
    key = sha256(validate.text(step + progress).encode()).hexdigest()[:16]
    batch.work.append(ImportedWork(where, f"pmem:{key}", task))


def _forgotten(folder: Folder, batch: Batch) -> set[str]:
    """The ids that pmem has forgotten.

    Only the database knows. A copy is opened, since SQLite writes beside what it reads.
    """
    if not folder.has("pmem.db"):
        return set()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            for name in filter(folder.has, ("pmem.db", "pmem.db-wal")):
                Path(scratch, name).write_bytes(folder.data(name))
            with closing(sqlite3.connect(Path(scratch, "pmem.db"))) as database:
                # A view could be written never to end.
                database.set_progress_handler(lambda: 1, 100_000_000)
                rows = database.execute("SELECT id FROM cards WHERE is_deleted = 1")
                return {str(id) for (id,) in rows}
    except (sqlite3.Error, InputError) as error:
        cause = str(error).removesuffix(".")
        batch.warn(folder.where("pmem.db"), f"Forgotten cards may arrive too: {cause}.")
        return set()
