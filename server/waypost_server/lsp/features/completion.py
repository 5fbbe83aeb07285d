"""In a card's frontmatter: completes fields, kinds, statuses, ids, paths and symbols."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from lsprotocol import types

from waypost.operations.typing_help import paths_like, records_with, symbols_in
from waypost.present.records import headline
from waypost.project import Project
from waypost.values.record import KINDS, RELATIONS, STATUSES
from waypost_server.lsp import cards
from waypost_server.lsp.server import Server

ItemKind = types.CompletionItemKind
Offer = tuple[str, ItemKind, str | None]  # the text, what it is, and a word about it

_FIELDS = (
    "kind",
    "title",
    "status",
    "tags",
    "aliases",
    "when",
    "scope",
    "at",
    "patterns",
    "errors",
)
_OFFERS = 100


def register(server: Server) -> None:
    # No trigger characters: they would apply to every file, and wake the main server's list too.
    @server.feature(types.TEXT_DOCUMENT_COMPLETION)
    async def complete(params: types.CompletionParams) -> types.CompletionList | None:
        if (found := server.projects.in_card(params.text_document.uri, params.position)) is None:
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
        found = ((f"{key}: ", ItemKind.Field, None) for key in (*_FIELDS, *RELATIONS))
    elif cursor.key in ("kind", "status"):
        words = KINDS if cursor.key == "kind" else STATUSES
        found = ((str(word), ItemKind.EnumMember, None) for word in words)
    elif cursor.key in RELATIONS:
        found = _ids(project, cursor.typed.lower())
    elif cursor.key == "at" and "::" in cursor.typed:
        found = _symbols(project, cursor.typed.partition("::")[0])
    elif cursor.key in ("at", "scope"):
        found = _paths(project, cursor.typed)
    return list(islice(found, 10 * _OFFERS))


def _ids(project: Project, typed: str) -> Iterator[Offer]:
    for record in records_with(project, typed, _OFFERS):
        yield record.id, ItemKind.Reference, headline(record)


def _symbols(project: Project, path: str) -> Iterator[Offer]:
    for symbol in symbols_in(project, path):
        yield f"{path}::{symbol.name}", ItemKind.Function, f"line {symbol.start}"


def _paths(project: Project, typed: str) -> Iterator[Offer]:
    for path in paths_like(project, typed):
        yield path, ItemKind.Folder if path.endswith("/") else ItemKind.File, None
