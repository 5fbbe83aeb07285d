"""Commands with which a person looks at a record, and judges it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from waypost.errors import InputError
from waypost.project import Project
from waypost.records.json import record_json
from waypost.records.record import Entry, View
from waypost.records.text import headline
from waypost_server.lsp import pages
from waypost_server.lsp.call import Call, Json
from waypost_server.lsp.client import CannotAsk
from waypost_server.lsp.commands.reading import show_record
from waypost_server.lsp.commands.recording import selected

Verdict = Callable[
    [Project, Entry], tuple[Entry, Sequence[str]]
]  # the record after it, and notices

# A message has room for few buttons.
_BUTTONS = 5


async def open_(call: Call) -> None:
    ids = call.texts("ids")
    if not ids:
        raise InputError("usage", "This command needs `ids`: a list of records.")
    views = await call.run(lambda project: project.views.of(map(project.catalog.find, ids)))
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


async def review(call: Call) -> Json:
    items = await call.run(lambda project: project.inbox())
    if not items:
        call.say("Waypost's inbox is empty.")
    elif call.show:
        try:
            if len(items) > _BUTTONS and not call.editor.prompts:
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
            {**record_json(view), "reasons": list(reasons), "on_this_branch": on_this_branch}
            for view, reasons, on_this_branch in items
        ]
    }


async def verify(call: Call) -> Json:
    return await _judge(call, call.required("id"), "Verified", _verified)


async def reject(call: Call) -> Json:
    return await _judge(call, call.required("id"), "Rejected", partial(_rejected, call))


async def retire(call: Call) -> Json:
    return await _judge(call, call.required("id"), "Retired", partial(_retired, call))


async def move_pin(call: Call) -> Json:
    def moved(project: Project, entry: Entry) -> tuple[Entry, Sequence[str]]:
        place = selected(call, project)
        entry = project.recorder.pin(entry, place, call.source(project), move=True)
        return entry, [f"It is now at {place}."]

    return await _judge(call, call.required("id"), "Moved the pin of", moved)


async def _judge(call: Call, id: str, verb: str, verdict: Verdict) -> Json:
    view, notices = await call.write(lambda project: verdict(project, project.catalog.find(id)))
    call.say(f"{verb} {pages.called(view.record)}.", *notices)
    return record_json(view)


def _verified(project: Project, entry: Entry) -> tuple[Entry, Sequence[str]]:
    [entry], notices = project.lifecycle.verify([entry])
    return entry, notices


def _rejected(call: Call, project: Project, entry: Entry) -> tuple[Entry, Sequence[str]]:
    return project.lifecycle.reject([entry], call.text("reason") or "")[0], ()


def _retired(call: Call, project: Project, entry: Entry) -> tuple[Entry, Sequence[str]]:
    return project.lifecycle.retire(entry, call.text("reason") or ""), ()


async def _chosen(call: Call, question: str, views: Sequence[View]) -> View | None:
    if len(views) == 1:
        return views[0]
    labels = [headline(view.record) + " (needs review)" * bool(view.flags) for view in views]
    choice = await call.editor.choose(question, labels)
    return None if choice is None else views[choice]


async def _ask_about(call: Call, view: View, why: str) -> None:
    id = view.record.id
    judge = partial(_judge, call, id)
    look = partial(show_record, call, id, as_page=True)
    if view.flags:
        see = "See what changed" if pages.is_stale(view) else "Read it"
        steps = {see: look, "Still true": partial(judge, "Verified", _verified)}
        if view.entry.home != "source":
            steps["Retire"] = partial(judge, "Retired", partial(_retired, call))
    else:
        steps = {"Read it": look, "Verify": partial(judge, "Verified", _verified)}
        steps["Reject"] = partial(judge, "Rejected", partial(_rejected, call))
    choices = [*steps, *(["Open it"] if view.entry.path else [])]
    choice = await call.editor.choose(f'"{view.record.title}" {why}', choices)
    if choice is not None:
        await steps.get(choices[choice], partial(_open, call, view))()


async def _open(call: Call, view: View) -> None:
    if view.entry.path:
        await call.editor.show(call.session.root / view.entry.path)
    else:
        await show_record(call, view.record.id, as_page=True)
