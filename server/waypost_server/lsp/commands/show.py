"""`waypost.show`: one record, and what has changed under it."""

from waypost.operations.review import code_changes
from waypost.operations.show import get
from waypost.records.json import record_json
from waypost_server.lsp import pages
from waypost_server.lsp.call import Call, Json, command
from waypost_server.lsp.pages import record


@command("show", record.One)
async def show(call: Call, given: record.One) -> Json:
    view = await call.run(get, given.id)
    if call.show:
        await pages.show(call, "record", id=view.record.id)
    markdown = (await record.one(call)).markdown()
    return record_json(view) | {"markdown": markdown, "changes": await call.run(code_changes, view)}
