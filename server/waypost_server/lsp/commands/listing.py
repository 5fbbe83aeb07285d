"""`waypost.list`: records in every status."""

from attrs import frozen

from waypost.operations.show import list_records
from waypost_server.lsp.call import Call, Json, command


@frozen
class Arguments:
    kind: str | None = None
    status: str | None = None


@command("list", Arguments)
async def list_(call: Call, given: Arguments) -> Json:
    listing = await call.run(list_records, given.kind, given.status)
    return await call.listed("Records", listing.records, "No record matches.")
