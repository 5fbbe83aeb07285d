"""`waypost.graph`: how records are linked."""

from attrs import frozen

from waypost.operations.graph import graph
from waypost.operations.show import get_many
from waypost.records.json import record_json
from waypost_server.lsp import pages
from waypost_server.lsp.call import Call, Json, command


@frozen
class Arguments:
    id: str | None = None


@command("graph", Arguments)
async def graph_(call: Call, given: Arguments) -> Json:
    found = await call.run(graph, given.id)
    views = await call.run(get_many, list(found.nodes))
    edges = {"edges": [edge._asdict() for edge in found.edges], "truncated": found.truncated}
    if call.show:
        await pages.show(call, "graph")
    return {"records": [record_json(view) for view in views]} | edges
