"""`waypost.search`: find verified records."""

from attrs import frozen

from waypost.operations.search import DEFAULT_LIMIT, search
from waypost_server.arguments import Count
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
    return await call.listed(given.query, (hit.view for hit in hits), "No record matches.")
