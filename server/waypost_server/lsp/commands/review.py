"""`waypost.open` and `waypost.review`: reading and judging, with menus where pages cannot act."""

from collections.abc import Sequence
from contextlib import suppress

from attrs import frozen

from waypost.operations.review import inbox, near_duplicates
from waypost.operations.show import get_many
from waypost.records.json import record_json
from waypost.records.record import Priority, View
from waypost.records.text import headline
from waypost_server.arguments import Texts
from waypost_server.lsp import offers, pages
from waypost_server.lsp.call import Call, Json, NoArguments, command, missing
from waypost_server.lsp.client import CannotAsk
from waypost_server.lsp.wording import flag_sentence

# A message has room for few buttons.
_BUTTONS = 5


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
    items = await call.run(inbox)
    twins = await call.run(near_duplicates)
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
    return {
        "records": [
            record_json(item.view)
            | {"reasons": list(item.reasons), "on_this_branch": item.on_this_branch}
            for item in items + twins
        ]
    }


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
    await call.client.run(call.session.root, menu[choice])
