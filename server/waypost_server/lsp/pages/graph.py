"""How records are linked, as lists. A client that can draw puts a picture in their place."""

from attrs import frozen

from waypost.operations.show import graph
from waypost.present.records import headline, relation_words
from waypost_server.lsp import offers
from waypost_server.lsp.call import Call
from waypost_server.lsp.page import Page, Row, Section
from waypost_server.lsp.pages import record
from waypost_server.markdown import code, literal


@frozen
class Arguments:
    id: str | None = None


async def page(call: Call) -> Page:
    found, views = await call.run(graph, call.arguments(Arguments).id)
    rows: dict[str, list[Row]] = {}
    for source, relation, target in found.edges:
        lead = f"{relation_words(relation)}: "
        absent = Row(f"{code(target)} (not in this checkout)", lead=lead)
        row = record.row(views[target], lead) if target in views else absent
        rows.setdefault(source, []).append(row)
    sections = [
        Section(f"## {literal(headline(view.record))}", rows[id], [offers.opening(view.record)])
        for id, view in views.items()
        if id in rows
    ]
    note = "Only the nearest records are shown." if found.truncated else ""
    first = Section("# Linked records", [note if sections else "No record has a link."])
    return Page("Graph", [first, *sections])
