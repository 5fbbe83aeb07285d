"""`waypost.list`: records in every status."""

from attrs import frozen

from waypost.operations.show import list_records
from waypost.records.json import record_json
from waypost_server.lsp import pages
from waypost_server.lsp.call import Call, Json, command


@frozen
class Arguments:
    kind: str | None = None
    status: str | None = None


@command("list", Arguments)
async def list_(call: Call, given: Arguments) -> Json:
    listing = await call.run(list_records, given.kind, given.status)
    if call.show:
        await pages.show(call, "browse")
    return {"records": [record_json(view) for view in listing.records]}
