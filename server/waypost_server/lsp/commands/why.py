"""`waypost.why`: why the code at the cursor is as it is."""

from attrs import frozen

from waypost.history.answer import History
from waypost.operations.why import why
from waypost.records.json import record_json
from waypost_server.lsp import pages
from waypost_server.lsp.call import Call, Json, command
from waypost_server.lsp.pages.why import history_at


@frozen
class Arguments:
    history: bool = True


@command("why", Arguments)
async def why_(call: Call, given: Arguments) -> Json:
    place = call.required_selection()
    if call.show:
        await pages.show(call, "why")
    found = await call.run(why, place, call.buffer)
    past = await history_at(call, place) if given.history else History()
    return {"records": [record_json(view) for view in found.records]} | past.to_json()
