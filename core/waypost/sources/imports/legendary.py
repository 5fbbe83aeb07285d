"""legendary's `.legendary/memories/`: decisions, and episodes that are dead ends here."""

from hashlib import sha256

import attrs

from waypost.records import ids
from waypost.records.card import validate
from waypost.repo.blobs import text_at
from waypost.repo.worktree import Worktree
from waypost.sources.imports.batch import Arrival, Batch, status_named
from waypost.sources.imports.folder import Folder
from waypost.sources.parsing.headers import read_header
from waypost.sources.parsing.loose import structure
from waypost.sources.parsing.prose import day_of
from waypost.text.source import SourceText
from waypost.values.pin import Pin, Place, parse_place
from waypost.values.record import Kind, Link, Origin, Record, Status

_KINDS = {"decision": Kind.DECISION, "episode": Kind.DEADEND}


@attrs.frozen
class _Anchor:
    file: str
    symbol: str = ""
    lines: tuple[int, ...] = ()
    commit: str = ""
    content_hash: str = ""


@attrs.frozen
class _Memory:
    id: str
    type: str
    title: str
    created: str = ""
    status: str = "active"
    deprecated_reason: str = ""
    superseded_by: str = ""
    anchors: tuple[_Anchor, ...] = ()
    tags: tuple[str, ...] = ()
    triggers: tuple[str, ...] = ()


def read_legendary(folder: Folder, tree: Worktree, batch: Batch) -> None:
    new_ids, replaced = {}, []
    for name in folder.files(".md", under="memories"):
        with batch.item(where := folder.where(name)):
            header = read_header(folder.text(name))
            memory = structure(header.values, _Memory)
            anchors = (attrs.evolve(a, file=folder.place(a.file).path) for a in memory.anchors)
            memory = attrs.evolve(memory, anchors=tuple(anchors))
            arrival = _arrival(where, memory, header.body, tree, batch)
            batch.arrivals.append(arrival)
            new_ids[memory.id] = arrival.record.id
            if memory.superseded_by:
                replaced.append((where, memory.superseded_by, arrival.record.id))
    for where, successor, id in replaced:
        if not batch.link(new_ids.get(successor, ""), Link("supersedes", id)):
            batch.warn(where, f"Its successor {successor} is not in the source.")


def _arrival(where: str, memory: _Memory, body: str, tree: Worktree, batch: Batch) -> Arrival:
    kind, title = _KINDS.get(memory.type.lower(), Kind.KNOWLEDGE), validate.title(memory.title)
    status = Status.SUPERSEDED if memory.superseded_by else status_named(memory.status)
    if status is None:
        batch.warn(where, f'Unknown status "{memory.status[:40]}": it arrives as a candidate.')
    found = [_place(where, anchor, tree, batch) for anchor in memory.anchors]
    record = Record(
        id=ids.mint(kind, title, f"legendary:{memory.id}"),
        kind=kind,
        title=title,
        body=body,
        status=status or Status.CANDIDATE,
        status_reason=memory.deprecated_reason,
        created=day_of(memory.created),
        tags=memory.tags,
        aliases=(memory.id,),
        pins=tuple(Pin(place) for place, _ in found),
        origin=Origin("import", path=where),
        errors=memory.triggers,
    )
    return Arrival(where, record, texts=tuple(text for _, text in found if text))


def _place(
    where: str, anchor: _Anchor, tree: Worktree, batch: Batch
) -> tuple[Place, SourceText | None]:
    """Lines are trusted only in a text where they still have legendary's hash."""
    file = Place(anchor.file)
    if anchor.symbol:
        then = text_at(anchor.commit, file.path, tree) if not tree.exists(file.path) else None
        return parse_place(f"{file.path}::{anchor.symbol}"), then
    if not anchor.lines:
        return file, None
    start, end = anchor.lines[0], anchor.lines[-1]
    for text in (tree.read(file.path), text_at(anchor.commit, file.path, tree)):
        if text and anchor.content_hash in ("", _digest(text.lines[start - 1 : end])):
            whole = start == 1 and end >= len(text.lines)
            return (file if whole else parse_place(f"{file.path}:{start}-{end}")), text
    if tree.exists(file.path):
        batch.warn(where, f"Lines {start}-{end} of {file.path} have changed: it pins the file.")
    return file, None


def _digest(lines: list[str]) -> str:
    bare = "\n".join(filter(None, map(str.strip, lines)))
    return f"sha256:{sha256(bare.encode(errors='replace')).hexdigest()}"
