"""`waypost.add`, `abandon` and `propose`. An editor's dialogs verify; an agent only proposes."""

from attrs import frozen

from waypost.operations import add
from waypost.project import Project
from waypost.records.json import record_json
from waypost.records.record import Kind
from waypost_server.arguments import Texts
from waypost_server.lsp.call import Call, Json, command
from waypost_server.lsp.recording import Unwritten, ask_and_create


@frozen
class AddArguments:
    kind: str
    title: str | None = None
    body: str | None = None
    at: Texts = ()
    private: bool = False
    from_: str | None = None  # a commit, whose message stands in for the title and the body


@frozen
class AbandonArguments:
    title: str | None = None
    reason: str | None = None


@frozen
class ProposeArguments:
    kind: str
    title: str
    body: str = ""
    at: Texts = ()
    code: str = ""


@command("add", AddArguments)
async def add_(call: Call, given: AddArguments) -> Json | None:
    kind = add.known_kind(given.kind)
    # Before any question, so that nobody types a reason for a place that takes no pin.
    pins = await call.run(add.capture, await call.places(given.at), call.selection, call.buffer)

    def create(project: Project, title: str, body: str) -> add.Created:
        new = add.NewRecord(kind, title, body, pins=pins, from_commit=given.from_)
        return add.add(project, new, verified=True, private=given.private)

    places = [pin.place for pin in pins]
    unwritten = Unwritten(kind, given.title, given.body, places, create)
    if given.from_ is not None:
        unwritten = unwritten._replace(title=given.title or "", body=given.body or "")
    created = await ask_and_create(call, unwritten)
    return _answer(created) if created else None


@command("abandon", AbandonArguments)
async def abandon(call: Call, given: AbandonArguments) -> Json | None:
    selection, buffer = call.selection, call.buffer

    def create(project: Project, title: str, reason: str) -> add.Created:
        attempt = add.Attempt(title, reason)
        if selection:
            return add.abandon_selection(project, attempt, selection, buffer)
        return add.abandon(project, attempt, verified=True)

    places = [selection] if selection else []
    unwritten = Unwritten(Kind.DEADEND, given.title, given.reason, places, create)
    created = await ask_and_create(call, unwritten)
    return _answer(created) | {"note": created.note} if created else None


@command("propose", ProposeArguments)
async def propose(call: Call, given: ProposeArguments) -> Json:
    new = add.NewRecord(given.kind, given.title, given.body, await call.places(given.at))
    created = await call.write(add.propose, new, given.code)
    call.say(f"{'Proposed' if created.is_new else 'Already known'}: {created.view.record.title}")
    return _answer(created) | {"note": created.note}


def _answer(created: add.Created) -> Json:
    return record_json(created.view) | {"twin": created.duplicate and created.duplicate.id}
