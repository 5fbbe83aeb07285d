"""Making and editing records. An editor's dialogs verify; an agent only proposes."""

from attrs import frozen

from waypost.errors import InputError
from waypost.operations import add
from waypost.operations.show import get
from waypost.project import Project
from waypost.values.record import Kind
from waypost_server.arguments import Texts
from waypost_server.lsp.call import Call, Json, command
from waypost_server.lsp.drafts import Draft
from waypost_server.lsp.projects import real_path
from waypost_server.lsp.recording import Unwritten, ask_and_create


@frozen
class AddArguments:
    kind: str
    title: str | None = None
    body: str | None = None
    at: Texts = ()
    scope: Texts = ()
    tags: Texts = ()
    patterns: Texts = ()
    errors: Texts = ()
    private: bool = False
    from_: str | None = None  # a commit, whose message stands in for the title and the body


@frozen
class AbandonArguments:
    title: str | None = None
    reason: str | None = None
    since: str | None = None
    from_: str | None = None  # the attempt is this commit, stash or branch
    scope: Texts = ()
    patterns: Texts = ()
    errors: Texts = ()


@frozen
class ProposeArguments:
    kind: str
    title: str
    body: str = ""
    at: Texts = ()
    code: str = ""
    pattern: str = ""
    error: str = ""


@command("add", AddArguments)
async def add_(call: Call, given: AddArguments) -> Json | None:
    kind = add.known_kind(given.kind)
    # Before any question, so that nobody types a reason for a place that takes no pin.
    pins = await call.run(add.capture, await call.places(given.at), call.selection, call.buffer)

    def create(project: Project, title: str, body: str) -> add.Created:
        new = add.NewRecord(
            kind,
            title,
            body,
            pins=pins,
            scope=given.scope,
            tags=given.tags,
            patterns=given.patterns,
            errors=given.errors,
            from_commit=given.from_,
            verified=True,
            private=given.private,
        )
        return add.add(project, new)

    places = [pin.place for pin in pins]
    unwritten = Unwritten(kind, given.title, given.body, places, create)
    if given.from_ is not None:
        unwritten = unwritten._replace(title=given.title or "", body=given.body or "")
    created = await ask_and_create(call, unwritten)
    return created.to_json() if created else None


@command("abandon", AbandonArguments)
async def abandon(call: Call, given: AbandonArguments) -> Json | None:
    selection, buffer = call.selection, call.buffer

    def create(project: Project, title: str, reason: str) -> add.Created:
        attempt = add.Attempt(
            title,
            reason,
            since=given.since,
            revision=given.from_,
            scope=given.scope,
            patterns=given.patterns,
            errors=given.errors,
            verified=True,
            selection=selection,
            buffer=buffer,
        )
        return add.abandon(project, attempt)

    places = [selection] if selection else []
    unwritten = Unwritten(Kind.DEADEND, given.title, given.reason, places, create)
    created = await ask_and_create(call, unwritten)
    return created.to_json() if created else None


@command("propose", ProposeArguments)
async def propose(call: Call, given: ProposeArguments) -> Json:
    at = await call.places(given.at)
    new = add.proposal(
        given.kind, given.title, given.body, at, given.code, given.pattern, given.error
    )
    created = await call.write(add.propose, new)
    call.say(f"{'Proposed' if created.is_new else 'Already known'}: {created.view.record.title}")
    return created.to_json()


@frozen
class EditArguments:
    id: str


@frozen
class Named:
    name: str


@frozen
class Saved:
    uri: str


@command("internal.edit", EditArguments)
async def edit(call: Call, given: EditArguments) -> None:
    """A card or an ADR is edited in its own file."""
    view, drafts = await call.run(get, given.id), call.server.drafts
    if view.entry.path:
        await call.client.show(call.session.root / view.entry.path)
    else:
        await drafts.show(await drafts.edit(call.session, "record", view.record.id))


@command("internal.openDraft", Named)
async def open_draft(call: Call, given: Named) -> None:
    await call.server.drafts.show(_existing(call, given.name))


@command("internal.discardDraft", Named)
async def discard_draft(call: Call, given: Named) -> None:
    draft = _existing(call, given.name)
    title = draft.title
    call.server.drafts.release(draft, discard=True)
    call.session.note_change()
    call.say(f'Discarded the draft "{title}".')


@command("internal.storeDraft", Saved)
async def store_draft(call: Call, given: Saved) -> Json:
    """What saving does, for an editor that also saves by itself."""
    drafts = call.server.drafts
    if (draft := drafts.at(real_path(given.uri), [call.session])) is None:
        raise InputError("usage", "This file is not one of Waypost's drafts.")
    return {"stored": not draft.is_unfinished or await drafts.store(draft)}


def _existing(call: Call, name: str) -> Draft:
    draft = call.server.drafts.named(call.session, name)
    if not draft.file.is_file():
        raise InputError("unknown-id", "That draft is gone: it was stored or discarded.")
    return draft
