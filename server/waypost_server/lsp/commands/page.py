"""`waypost.internal.page`, and the commands that a page's links run."""

from posixpath import basename

from attrs import frozen

from waypost.operations import places
from waypost.operations.review import compared_code
from waypost.operations.show import get
from waypost.present.records import named
from waypost.values.pin import Place
from waypost_server.lsp import pages
from waypost_server.lsp.call import Call, Json, command


@frozen
class GoTo:
    path: str
    line: int = 1


@frozen
class Changes:
    id: str


@command("internal.page", pages.Address)
async def page(call: Call, given: pages.Address) -> Json | None:
    if call.show:
        await pages.show(call, given.page)
        return None
    asking = await pages.asking_for(call, given.page)
    return pages.to_json(asking, await pages.build(asking))


@command("internal.goTo", GoTo)
async def go_to(call: Call, given: GoTo) -> None:
    path = await call.run(places.path_of, given.path)
    await call.run(places.require_existing, Place(path))
    if (call.session.root / path).is_dir():
        await pages.show(call, "browse", folder=path)
    else:
        await call.client.show(call.session.root / path, max(given.line, 1))


@command("internal.changes", Changes)
async def changes(call: Call, given: Changes) -> Json:
    """The two sides of each changed pin, for the editor's own diff view."""
    view, root = await call.run(get, given.id), call.session.root
    sides = [
        {
            "title": f"{basename(found.place.path)} since {named(view.record)} was verified",
            "path": found.place.path,
            "uri": (root / found.place.path).as_uri() if found.line else None,
            "before": found.before,
            "line": found.line or 1,
        }
        for found in await call.run(compared_code, view, call.session.unsaved())
    ]
    answer = {"root": root.as_uri(), "id": view.record.id, "changes": sides}
    if call.show and sides and call.client.has_pages:
        call.client.notify("waypost/changes", answer)
    elif call.show:
        await pages.show(call, "record", id=view.record.id)
    return answer
