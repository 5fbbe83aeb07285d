"""In a card's frontmatter: completes fields, kinds, statuses, ids, paths and symbols."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from lsprotocol import types

from waypost.project import Project
from waypost.records.record import KINDS, RELATIONS, STATUSES
from waypost.records.text import headline
from waypost.store.index import key_of
from waypost_server.lsp import cards
from waypost_server.lsp.server import Server

Kind = types.CompletionItemKind
Offer = tuple[str, Kind, str | None]  # the text, what it is, and a word about it

_FIELDS = ("kind", "title", "status", "tags", "aliases", "scope", "at", "patterns", "errors")
_OFFERS = 100


def register(server: Server) -> None:
    # No trigger characters: they would apply to every file, and wake the main server's list too.
    @server.feature(types.TEXT_DOCUMENT_COMPLETION)
    async def complete(params: types.CompletionParams) -> types.CompletionList | None:
        if (found := server.sessions.in_card(params.text_document.uri, params.position)) is None:
            return None
        session, cursor = found
        offers = await session.display.answer(partial(_offers, cursor))
        items = [
            types.CompletionItem(
                text.rstrip(), kind=kind, detail=about, text_edit=types.TextEdit(cursor.range, text)
            )
            for text, kind, about in offers or ()
        ]
        return types.CompletionList(is_incomplete=True, items=items)


def _offers(cursor: cards.Cursor, project: Project) -> list[Offer]:
    found: Iterable[Offer] = ()
    if cursor.key is None:
        found = ((f"{key}: ", Kind.Field, None) for key in (*_FIELDS, *RELATIONS))
    elif cursor.key in ("kind", "status"):
        words = KINDS if cursor.key == "kind" else STATUSES
        found = ((word, Kind.EnumMember, None) for word in words)
    elif cursor.key in RELATIONS:
        found = _ids(project, cursor.typed.lower())
    elif cursor.key == "at" and "::" in cursor.typed:
        found = _symbols(project, cursor.typed.partition("::")[0])
    elif cursor.key in ("at", "scope"):
        found = _paths(project, cursor.typed)
    return list(islice(found, 10 * _OFFERS))


def _ids(project: Project, typed: str) -> Iterator[Offer]:
    ids = islice((id for id in project.catalog.ids() if typed in id), _OFFERS)
    for entry in project.catalog.entries(map(key_of, ids)):
        if entry.present:
            yield entry.record.id, Kind.Reference, headline(entry.record)


def _symbols(project: Project, path: str) -> Iterator[Offer]:
    from waypost.repo.text.symbols import symbols_of

    source = project.tree.read(path)
    for symbol in symbols_of(source) if source else ():
        yield f"{path}::{symbol.name}", Kind.Function, f"line {symbol.start}"


def _paths(project: Project, typed: str) -> Iterator[Offer]:
    """One folder at a time, as a shell does it."""
    name = typed.rpartition("/")[2]
    prefix = typed.removesuffix(name)
    folder = project.tree.file(prefix or ".")
    for child in sorted(os.listdir(folder)) if folder and os.path.isdir(folder) else ():
        is_folder = os.path.isdir(project.root / prefix / child)
        path = prefix + child + "/" * is_folder
        is_hidden = child.startswith(".") and not name.startswith(".")
        if name.lower() in child.lower() and not (is_hidden or project.tree.ignore.ignores(path)):
            yield path, Kind.Folder if is_folder else Kind.File, None
