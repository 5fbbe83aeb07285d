"""`waypost.search`: find verified records."""

from attrs import frozen

from waypost.operations.search import DEFAULT_LIMIT, search
from waypost.records.json import record_json
from waypost_server.arguments import Count
from waypost_server.lsp import pages
from waypost_server.lsp.call import Call, Json, command, missing


@frozen
class Arguments:
    query: str
    limit: Count | None = None


@command("search", Arguments)
async def search_(call: Call, given: Arguments) -> Json:
    if not given.query:
        raise missing("query")
    hits = await call.run(search, given.query, limit=given.limit or DEFAULT_LIMIT)
    if call.show:
        await pages.show(call, "browse")
    return {"records": [record_json(hit.view) for hit in hits]}
