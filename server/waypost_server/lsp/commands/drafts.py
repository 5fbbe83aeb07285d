"""Editing a record, and the drafts in which it is done."""

from attrs import frozen

from waypost.errors import InputError
from waypost.operations.show import get
from waypost_server.lsp.call import Call, Json, command
from waypost_server.lsp.drafts import Draft
from waypost_server.lsp.projects import real_path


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
