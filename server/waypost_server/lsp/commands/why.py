"""`waypost.why`: why the code at the cursor is as it is."""

from waypost.history.answer import History
from waypost.operations.why import history, why
from waypost_server.lsp.call import Call, Json, NoArguments, command


@command("why", NoArguments)
async def why_(call: Call, _: NoArguments) -> Json:
    place = call.required_selection()
    found = await call.run(why, place, call.buffer)
    past: History = await call.run(history, place, call.buffer)
    listed = await call.listed(f"Why {place}", found.records, f"Nothing is recorded about {place}.")
    return listed | past.to_json()
