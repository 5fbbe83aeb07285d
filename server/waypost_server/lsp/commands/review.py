"""`waypost.open` and `waypost.review`: the menus with which a person reads and judges."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

from attrs import frozen

from waypost.operations.review import Action, allowed_actions, inbox
from waypost.operations.show import get_many
from waypost.records.json import record_json
from waypost.records.record import View
from waypost.records.text import headline
from waypost_server.arguments import Texts
from waypost_server.lsp import pages
from waypost_server.lsp.call import Call, Json, NoArguments, command, missing
from waypost_server.lsp.client import CannotAsk
from waypost_server.lsp.commands import govern
from waypost_server.lsp.commands.show import show_record

# A message has room for few buttons.
_BUTTONS = 5
_VERDICTS = {
    Action.VERIFY: ("Verify", govern.verify),
    Action.REJECT: ("Reject", govern.reject),
    Action.CONFIRM: ("Still true", govern.verify),
    Action.RETIRE: ("Retire", govern.retire),
}


@frozen
class OpenArguments:
    ids: Texts


@command("open", OpenArguments)
async def open_(call: Call, given: OpenArguments) -> None:
    if not given.ids:
        raise missing("ids")
    views = await call.run(get_many, given.ids)
    try:
        if (view := await _chosen(call, "Which record?", views)) is None:
            return
    except CannotAsk:
        await call.open_page("records", pages.list_page("Records", ((v, ()) for v in views)))
        return
    with suppress(CannotAsk):
        if view.flags:
            await _ask_about(call, view, f"needs review: {view.flags[0].message}.")
            return
    await _open(call, view)


@command("review", NoArguments)
async def review(call: Call, _: NoArguments) -> Json:
    items = await call.run(inbox)
    if not items:
        call.say("Waypost's inbox is empty.")
    elif call.show:
        try:
            if len(items) > _BUTTONS and not call.client.prompts:
                raise CannotAsk
            reasons = {item.view.record.id: item.reasons[0] for item in items}
            if view := await _chosen(call, "Review which record?", [item.view for item in items]):
                await _ask_about(call, view, f"({reasons[view.record.id]})")
        except CannotAsk:
            lead = "To judge a record, put the cursor on it and ask for code actions."
            page = pages.list_page("Inbox", ((item.view, item.reasons) for item in items), lead)
            await call.open_page("inbox", page)
    return {
        "records": [
            record_json(item.view)
            | {"reasons": list(item.reasons), "on_this_branch": item.on_this_branch}
            for item in items
        ]
    }


async def _chosen(call: Call, question: str, views: Sequence[View]) -> View | None:
    if len(views) == 1:
        return views[0]
    labels = [headline(v.record) + (" (needs review)" if v.flags else "") for v in views]
    choice = await call.client.choose(question, labels)
    return None if choice is None else views[choice]


async def _ask_about(call: Call, view: View, why: str) -> None:
    id = view.record.id
    read = "See what changed" if pages.is_stale(view) else "Read it"
    steps: dict[str, Callable[[], Awaitable[object]]] = {
        read: partial(show_record, call, id, as_page=True)
    }
    for action in allowed_actions(view):
        if action in _VERDICTS:
            label, verdict = _VERDICTS[action]
            steps[label] = partial(verdict.run, call, govern.Verdict(id))
    if view.entry.path:
        steps["Open it"] = partial(_open, call, view)
    choice = await call.client.choose(f'"{view.record.title}" {why}', list(steps))
    if choice is not None:
        await list(steps.values())[choice]()


async def _open(call: Call, view: View) -> None:
    if view.entry.path:
        await call.client.show(call.session.root / view.entry.path)
    else:
        await show_record(call, view.record.id, as_page=True)
