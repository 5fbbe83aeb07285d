"""`waypost.show`: one record, and what has changed under it."""

from attrs import frozen

from waypost.operations.review import code_changes
from waypost.operations.show import get
from waypost.records.json import record_json
from waypost_server.lsp import pages
from waypost_server.lsp.call import Call, Json, command


@frozen
class Arguments:
    id: str


@command("show", Arguments)
async def show(call: Call, given: Arguments) -> Json:
    return await show_record(call, given.id, as_page=call.show)


async def show_record(call: Call, id: str, *, as_page: bool) -> Json:
    view = await call.run(get, id)
    changes = await call.run(code_changes, view)
    page = pages.record_page(view, changes)
    if as_page:
        await call.open_page(view.record.id, page)
    return {**record_json(view), "markdown": page.text, "changes": changes}
