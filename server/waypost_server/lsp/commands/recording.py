"""Commands that make a record. An editor's own dialogs verify; an agent only proposes."""

from collections.abc import Callable
from functools import partial

from waypost.pins.pin import Pin, Place
from waypost.project import Project
from waypost.records.json import record_json
from waypost.records.record import Entry, Origin, Record, kind_label
from waypost_server.lsp import pages, selection
from waypost_server.lsp.call import Call, Json
from waypost_server.lsp.client import CannotAsk

Made = tuple[Entry, Json]  # the record, and what else the answer holds: `twin`, perhaps `note`
Make = Callable[[Project, str, str], Made]  # from a title and a body

_QUESTIONS = {
    "decision": ("What was decided?", "Why?"),
    "knowledge": ("What should the next person know?", "Any details?"),
    "deadend": ("What was tried?", "Why did it fail?"),
}


async def add(call: Call) -> Json | None:
    from waypost.records.card import validate

    kind, private = validate.known_kind(call.required("kind")), call.flag("private")
    # Before any question, so that nobody types a reason for a place that takes no pin.
    pins = await call.run(partial(_pins, call))

    def make(project: Project, title: str, body: str) -> Made:
        added = project.recorder.add(Record("", kind, title, body, pins=pins), private=private)
        return added.entry, {"twin": added.twin and added.twin.record.id}

    return await _recorded(call, kind, call.text("body"), [pin.place for pin in pins], make)


async def abandon(call: Call) -> Json | None:
    source = await call.run(call.source) if call.path else None
    at = call.here()
    if source and call.lines:
        at = [Place(source.path, None, *selection.trimmed(source, call.lines))]

    def make(project: Project, title: str, reason: str) -> Made:
        added, note = project.abandoner.abandon(title, reason, at=at, text=source, verified=True)
        return added.entry, {"twin": added.twin and added.twin.record.id, "note": note}

    return await _recorded(call, "deadend", call.text("reason"), at, make)


async def propose(call: Call) -> Json:
    kind, title, body = call.required("kind"), call.required("title"), call.text("body") or ""

    def make(project: Project) -> tuple[Entry, Entry | None]:
        draft = Record("", kind, title, body, origin=Origin("agent"))
        added = project.recorder.propose(draft, call.at(project))
        return added.entry, added.twin

    view, twin = await call.write(make)
    call.say(f"{'Already known' if twin else 'Proposed'}: {view.record.title}")
    return {**record_json(view), "twin": twin and twin.record.id}


def selected(call: Call, project: Project) -> Place:
    source = call.source(project) if call.lines else None
    return selection.place_of(source, call.lines) if source and call.lines else Place(call.file())


def _pins(call: Call, project: Project) -> tuple[Pin, ...]:
    capture = project.recorder.capture
    here = [capture(selected(call, project), call.source(project))] if call.path else []
    return (*here, *map(capture, call.at(project)))


async def _recorded(
    call: Call, kind: str, body: str | None, places: list[Place], make: Make
) -> Json | None:
    title = call.text("title")
    if title is None or (body is None and call.show and call.editor.prompts):
        what, why = _QUESTIONS.get(kind, ("What is it called?", "Any details?"))
        try:
            title = title or await call.editor.ask(f"{kind_label(kind)}: {what}")
            if title and body is None:
                body = await call.editor.ask(why)
        except CannotAsk:
            await call.server.drafts.open(call.session, kind, places, partial(_from_draft, make))
            return None
        if not title or body is None:
            return None
    view, more = await call.write(lambda project: make(project, title, body or ""))
    call.say(f"Recorded {pages.called(view.record)}.", _remarks(more))
    return record_json(view) | more


def _from_draft(make: Make, project: Project, title: str, body: str) -> tuple[Entry, str]:
    entry, more = make(project, title, body)
    return entry, _remarks(more)


def _remarks(more: Json) -> str:
    return " ".join(
        filter(None, [more.get("note"), more["twin"] and f"It resembles {more['twin']}."])
    )
