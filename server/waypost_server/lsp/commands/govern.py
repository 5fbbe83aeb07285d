"""A person's verdict on a record. Each says what it did, and a withdrawal can be undone."""

from attrs import frozen

from waypost.errors import InputError
from waypost.operations import edit, govern, places
from waypost.operations.show import get
from waypost.plural import count
from waypost.records.json import record_json
from waypost.records.record import Status, View
from waypost_server.lsp import offers, pages
from waypost_server.lsp.call import Call, Json, NoArguments, command
from waypost_server.lsp.wording import called, named, without_flags


@frozen
class VerdictArguments:
    id: str
    reason: str | None = None


@frozen
class Undo:
    id: str | None = None  # by default, the last


@command("verify", VerdictArguments)
async def verify(call: Call, given: VerdictArguments) -> Json:
    was = (await call.run(get, given.id)).record.status
    [view], notices = await call.write(govern.verify, [given.id], call.session.unsaved())
    if any(flag.is_about_a_pin for flag in view.flags):
        notices.append("That is of the code on screen, so the flag goes once you save it.")
    notices = list(map(without_flags, notices))
    return _done(call, "Confirmed" if was == Status.VERIFIED else "Verified", view, *notices)


@command("internal.confirmLow", NoArguments)
async def confirm_low(call: Call, _: NoArguments) -> Json:
    views, notices = await call.write(govern.confirm_low, call.session.unsaved())
    call.say(f"Confirmed {count(len(views), 'record')} with minor changes.", *notices)
    return {"confirmed": len(views)}


@command("reject", VerdictArguments)
async def reject(call: Call, given: VerdictArguments) -> Json:
    [view] = await call.write(govern.reject, [given.id], given.reason or "")
    return _withdrawn(call, "Rejected", view)


@command("retire", VerdictArguments)
async def retire(call: Call, given: VerdictArguments) -> Json:
    reason = given.reason
    if reason is None and call.show and call.client.has_pages:
        record = (await call.run(get, given.id)).record
        reason = await call.ask(f"Why does {named(record)} no longer apply?")
    return _withdrawn(call, "Retired", await call.write(govern.retire, given.id, reason or ""))


@command("internal.undo", Undo)
async def undo(call: Call, given: Undo) -> Json:
    undoable = call.session.undoable
    if (id := given.id or next(reversed(undoable), None)) not in undoable or id is None:
        raise InputError("illegal-transition", "There is no rejection or retirement to undo.")
    undoable.remove(id)
    view = await call.write(govern.undo, id)
    waits = view.record.status == Status.CANDIDATE
    return _done(call, "Brought back", view, "It waits for review." if waits else "It is in force.")


@command("internal.revive", VerdictArguments)
async def revive(call: Call, given: VerdictArguments) -> Json:
    view = await call.write(govern.revive, given.id)
    if call.show:
        await pages.show(call, "record", id=view.record.id)
    return _done(call, "Proposed", view, "It waits for review.")


@command("movePin", VerdictArguments)
async def move_pin(call: Call, given: VerdictArguments) -> Json:
    place = await call.run(places.of_selection, call.required_selection(), call.buffer)
    view = await call.write(edit.pin, given.id, place, call.buffer, move=True)
    return _done(call, "Moved the pin of", view, f"It is now at {place}.")


def _withdrawn(call: Call, verb: str, view: View) -> Json:
    call.session.undoable.append(view.record.id)
    call.say(f"{verb} {called(view.record)}.", then=[offers.undoing(view.record)])
    return record_json(view)


def _done(call: Call, verb: str, view: View, *notices: str) -> Json:
    call.say(f"{verb} {called(view.record)}.", *notices)
    return record_json(view)
