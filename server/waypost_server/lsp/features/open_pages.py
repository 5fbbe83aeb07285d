"""Pages that were written as files are written again when their project changes."""

from waypost.errors import WaypostError
from waypost_server.lsp import pages
from waypost_server.lsp.call import Call
from waypost_server.lsp.page import Page, Section
from waypost_server.lsp.server import Server
from waypost_server.markdown import literal


def register(server: Server) -> None:
    async def refresh() -> None:
        scratch = server.scratch
        for file, old in list(scratch.pages.items()):
            # An editor may not attach the server to a file outside its project.
            is_open = file == scratch.last_shown or server.projects.buffer(file.as_uri())
            if not is_open or (as_of := old.session.changes) == old.as_of:
                continue
            try:
                page = await pages.build(Call(server, [old.address]))
            except WaypostError as error:
                page = Page(old.page.title, [Section(literal(error.message))])
            if scratch.pages[file] is old:
                scratch.write(file, old._replace(page=page, as_of=as_of))
                if page != old.page:
                    server.client.refresh_lenses()

    server.chores.append(refresh)
