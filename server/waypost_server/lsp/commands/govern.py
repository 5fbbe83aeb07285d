"""`waypost.verify`, `reject`, `retire` and `movePin`: a person's verdict on a record."""

from attrs import frozen

from waypost.operations import edit, govern, places
from waypost.records.json import record_json
from waypost.records.record import View
from waypost_server.lsp import pages
from waypost_server.lsp.call import Call, Json, command


@frozen
class Verdict:
    id: str
    reason: str = ""


@command("verify", Verdict)
async def verify(call: Call, given: Verdict) -> Json:
    [view], notices = await call.write(govern.verify, [given.id])
    return _done(call, "Verified", view, *notices)


@command("reject", Verdict)
async def reject(call: Call, given: Verdict) -> Json:
    [view] = await call.write(govern.reject, [given.id], given.reason)
    return _done(call, "Rejected", view)


@command("retire", Verdict)
async def retire(call: Call, given: Verdict) -> Json:
    return _done(call, "Retired", await call.write(govern.retire, given.id, given.reason))


@command("movePin", Verdict)
async def move_pin(call: Call, given: Verdict) -> Json:
    place = await call.run(places.of_selection, call.required_selection(), call.buffer)
    view = await call.write(edit.pin, given.id, place, call.buffer, move=True)
    return _done(call, "Moved the pin of", view, f"It is now at {place}.")


def _done(call: Call, verb: str, view: View, *notices: str) -> Json:
    call.say(f"{verb} {pages.called(view.record)}.", *notices)
    return record_json(view)
