"""Reviewing, and a person's verdicts. Each says what it did, and a withdrawal can be undone."""

from collections.abc import Sequence
from contextlib import suppress

from attrs import frozen

from waypost.errors import InputError
from waypost.operations import edit, govern, places, targets
from waypost.operations.review import inbox, lacks_reason
from waypost.operations.show import get, get_many
from waypost.plural import count
from waypost.present.records import called, flag_sentence, headline, named, next_step
from waypost.values.record import Priority, Status, View, record_json
from waypost_server.arguments import Texts
from waypost_server.lsp import offers, pages
from waypost_server.lsp.call import Call, Json, NoArguments, Unanswered, command, missing
from waypost_server.lsp.client import CannotAsk
from waypost_server.lsp.protocol import LongList

# A message has room for few buttons.
_BUTTONS = 5


@frozen
class VerdictArguments:
    id: str
    reason: str | None = None


@frozen
class Undo:
    id: str | None = None  # by default, the last


@command("verify", VerdictArguments)
async def verify(call: Call, given: VerdictArguments) -> Json:
    before = await call.run(get, given.id)
    was = before.record.status
    if call.show and was == Status.CANDIDATE and lacks_reason(before):
        await _ask_for_reason(call, before)
    [view] = await call.write(govern.verify, [given.id], call.session.unsaved())
    notices = call.take_notices() if call.show else []
    if any(flag.is_about_a_pin for flag in view.flags):
        notices.append("That is of the code on screen, so the flag goes once you save it.")
    return _done(call, "Confirmed" if was == Status.VERIFIED else "Verified", view, *notices)


async def _ask_for_reason(call: Call, view: View) -> None:
    """A dead end warns with its reason, so it should have one."""
    record = view.record
    question = f"Why did {named(record)} fail?"
    with suppress(CannotAsk):
        if call.client.prompts:
            if why := await call.ask(f"{question} Leave it empty if nobody knows."):
                body = f"{why}\n\n{record.body}".strip()
                await call.write(edit.edit, record.id, edit.NewValues(body=body))
        elif await call.choose(question, ["Write the reason first", "Nobody knows"]) == 0:
            await call.client.run(call.session.root, call.offers_for(view)["edit"])
            raise Unanswered("")


@command("internal.confirmLow", NoArguments)
async def confirm_low(call: Call, _: NoArguments) -> Json:
    views = await call.write(govern.confirm_low, call.session.unsaved())
    call.say(f"Confirmed {count(len(views), 'record')} with minor changes.")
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
    [view] = await call.write(govern.retire, [given.id], reason or "")
    return _withdrawn(call, "Retired", view)


@command("internal.share", VerdictArguments)
async def share(call: Call, given: VerdictArguments) -> Json:
    view = await call.write(govern.share, given.id)
    return _done(call, "Shared", view, next_step(view.entry).text)


@command("internal.undo", Undo)
async def undo(call: Call, given: Undo) -> None:
    undoable = call.session.undoable
    if (id := given.id or next(reversed(undoable), None)) not in undoable or id is None:
        raise InputError("illegal-transition", "There is nothing to undo.")
    branch = str(undoable[id].arguments["branch"])
    await call.run(targets.require, targets.Target(branch))  # so that it can still be undone there
    call.note_effect()
    await call.client.run(call.session.root, undoable.pop(id))


@command("internal.restore", VerdictArguments)
async def restore(call: Call, given: VerdictArguments) -> Json:
    view = await call.write(govern.undo, given.id)
    waits = view.record.status == Status.CANDIDATE
    return _done(call, "Brought back", view, "It waits for review." if waits else "It is in force.")


@command("internal.revive", VerdictArguments)
async def revive(call: Call, given: VerdictArguments) -> Json:
    view = await call.write(govern.revive, given.id)
    if call.show:
        await pages.show(call, "record", id=view.record.id)
    return _done(call, "Proposed", view, "It waits for review.")


@frozen
class Move:
    id: str
    root: str | None = None
    here: bool = False  # the record is from a list of `root`, and the client added the selection


@command("movePin", Move)
async def move_pin(call: Call, given: Move) -> Json:
    if given.here and given.root:
        own = call.with_arguments(uri=None).session
        if own is not call.session:
            cause = f"The record is in {own.root.name}, but the selection is not."
            raise InputError("usage", cause, "Select code of that project.")
    place = await call.run(places.of_selection, call.required_selection(), call.buffer)
    view = await call.write(edit.pin, given.id, place, call.buffer, move=True)
    return _done(call, "Moved the pin of", view, f"It is now at {place}.")


def _withdrawn(call: Call, verb: str, view: View) -> Json:
    record = view.record
    undo = offers.Offer("Undo", "internal.restore", {"id": record.id})
    call.offer_undo(f"{verb} {called(record)}.", record.id, undo)
    return record_json(view)


def _done(call: Call, verb: str, view: View, *notices: str) -> Json:
    call.say(f"{verb} {called(view.record)}.", *notices)
    return record_json(view)


@frozen
class OpenArguments:
    ids: Texts


@command("open", OpenArguments)
async def open_(call: Call, given: OpenArguments) -> None:
    if not given.ids:
        raise missing("ids")
    views = await call.run(get_many, given.ids)
    if not call.client.has_pages:
        with suppress(CannotAsk):
            views = [await _chosen(call, "Which record?", views)]
            if views[0].priority == Priority.HIGH:
                await _ask_about(call, views[0], flag_sentence(views[0].flags[0]))
                return
    ids = [view.record.id for view in views]
    await (
        pages.show(call, "records", ids=ids) if ids[1:] else pages.show(call, "record", id=ids[0])
    )


@command("review", NoArguments)
async def review(call: Call, _: NoArguments) -> Json:
    found = await call.run(inbox, with_changes=not call.show)
    items, twins = found.items, found.duplicates
    has_drafts = bool(call.server.drafts.unfinished(call.session))
    has_low = any(item.view.priority == Priority.LOW for item in items)
    if not (items or twins or has_drafts):
        call.say("Waypost's inbox is empty.")
    elif call.show:
        try:
            if call.client.has_pages or has_drafts or has_low or twins or len(items) > _BUTTONS:
                raise CannotAsk
            reasons = {item.view.record.id: item.reasons[0] for item in items}
            view = await _chosen(call, "Review which record?", [item.view for item in items])
            await _ask_about(call, view, f"({reasons[view.record.id]})")
        except CannotAsk:
            await pages.show(call, "inbox")
    return {"records": LongList(found.each_json())}


async def _chosen(call: Call, question: str, views: Sequence[View]) -> View:
    if len(views) == 1:
        return views[0]
    labels = [
        headline(view.record) + (f" ({view.priority.label.lower()})" if view.priority else "")
        for view in views
    ]
    return views[await call.choose(question, labels)]


async def _ask_about(call: Call, view: View, why: str) -> None:
    offered = call.offers_for(view)
    reading = offered.get("changes") or offers.opening(view.record)._replace(label="Read it")
    menu = [reading, *offers.verdicts(view).values(), offered["edit"]]
    choice = await call.choose(f'"{view.record.title}" {why}', [offer.label for offer in menu])
    await call.client.run(call.session.root, call.bound(menu[choice]))
