"""`waypost.compileContext`: a small context for an agent."""

from attrs import frozen

from waypost.context.request import Request
from waypost.operations import places
from waypost.operations.compile import compile_context
from waypost_server.arguments import Count, Texts
from waypost_server.lsp.call import Call, Json, command
from waypost_server.lsp.scratch import Page


@frozen
class Arguments:
    query: str = ""
    at: Texts = ()
    scenario: str | None = None
    max_chars: Count | None = None


@command("compileContext", Arguments)
async def compile_(call: Call, given: Arguments) -> Json:
    here = [await call.run(places.as_saved, call.selection, call.buffer)] if call.selection else []
    request = Request(
        query=given.query,
        at=(*here, *await call.places(given.at)),
        scenario=given.scenario,
        max_chars=given.max_chars,
        open_files=tuple(sorted(buffer.path for buffer in call.session.buffers.values())),
    )
    manifest = await call.run(compile_context, request)
    if call.show and manifest.text:
        # Not as Markdown: it is to be copied as it is, and never rendered.
        await call.open_page("context", Page(manifest.text, suffix=".txt"))
    elif not manifest.text:
        call.say("Waypost has nothing to say about this.")
    return manifest.to_json()
