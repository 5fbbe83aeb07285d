"""What a search finds: the records, then the commits that speak of the same."""

from attrs import frozen

from waypost.operations import search
from waypost.operations.places import asked_about
from waypost.privacy.display import one_line
from waypost_server.arguments import Count, Texts
from waypost_server.lsp.call import Call, missing
from waypost_server.lsp.page import Block, Page, Section
from waypost_server.lsp.pages import history, record
from waypost_server.markdown import literal

_QUERY_CHARS = 100


@frozen
class Arguments:
    query: str = ""
    at: Texts = ()
    limit: Count | None = None
    history: bool = True


async def asked(call: Call, given: Arguments) -> search.Matches:
    if not (given.query or given.at):
        raise missing("query")
    at, limit = await call.run(asked_about, given.at), given.limit or search.DEFAULT_LIMIT
    request = search.SearchRequest(given.query, at, limit, given.history)
    return await call.session.search(lambda project, stop: search.search(project, request, stop))


async def page(call: Call) -> Page:
    given = call.arguments(Arguments)
    found = await asked(call, given)
    views = [hit.view for hit in found.hits]
    title = f"Search for {one_line(given.query or ', '.join(given.at), _QUERY_CHARS)}"
    rows: list[Block] = list(map(record.row, views))
    past = history.sections(found.history, [view.record for view in views], {})
    nothing = "No record matches." if found.history.commits else "No record or commit matches."
    return Page(title, [Section(f"# {literal(title)}", rows or [nothing]), *past])
