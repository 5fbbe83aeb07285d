"""The editor opens, edits, saves and closes documents, and adds and removes folders."""

from lsprotocol import types

from waypost.errors import WaypostError
from waypost_server.lsp import pages
from waypost_server.lsp.call import Call
from waypost_server.lsp.features import lenses
from waypost_server.lsp.page import Page, Section
from waypost_server.lsp.projects import real_path
from waypost_server.lsp.server import Server
from waypost_server.markdown import literal

_KEPT_BY_PYGLS = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
)


def register(server: Server) -> None:
    for method in _KEPT_BY_PYGLS:  # see `text` for why the server keeps its own copy
        del server.protocol.fm.builtin_features[method]
    _keep_pages_current(server)

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        server.begin(params)
        if not server.client.has_lenses:
            lenses.register_hints(server)

    @server.feature(types.INITIALIZED)
    def initialized(_: types.InitializedParams) -> None:
        folders = [folder.uri for folder in server.workspace.folders.values()]
        server.projects.change_folders(folders or [server.workspace.root_uri or ""], [])

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def change_folders(params: types.DidChangeWorkspaceFoldersParams) -> None:
        added, removed = params.event.added, params.event.removed
        server.projects.change_folders([f.uri for f in added], [f.uri for f in removed])

    @server.feature(types.SHUTDOWN)
    def shutdown(_: None) -> None:
        server.finish()

    @server.feature(types.EXIT)
    def exit_(_: None) -> None:
        server.shutdown(server.protocol.exit_status)

    _register_documents(server)


def _register_documents(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        if not server.drafts.at(real_path(document.uri), server.projects):
            server.projects.open(document.uri, document.text, document.version)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        if buffer := server.projects.buffer(params.text_document.uri):
            for change in params.content_changes:
                buffer.text = buffer.text.edited(change)
            buffer.version = params.text_document.version
            if found := server.projects.find(buffer.uri):
                found[0].mark(buffer)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        if found := server.projects.find(params.text_document.uri):
            found[0].notice([found[1].path])

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        server.projects.close(params.text_document.uri)
        if draft := server.drafts.at(real_path(params.text_document.uri), server.projects):
            server.drafts.release(draft)
            draft.session.note_change()  # the inbox lists it if it is unfinished


def _keep_pages_current(server: Server) -> None:
    """Pages that were written as files are written again when their project changes."""

    async def refresh() -> None:
        scratch = server.scratch
        for file, old in list(scratch.pages.items()):
            # An editor may not attach the server to a file outside its project.
            is_open = file == scratch.last_shown or server.projects.buffer(file.as_uri())
            if not is_open or (as_of := old.session.changes) == old.as_of:
                continue
            try:
                call = Call(server, [old.address])
                await call.follow_anchor()
                page = await pages.build(call)
            except WaypostError as error:
                page = Page(old.page.title, [Section(literal(error.message))])
            if scratch.pages[file] is old:
                scratch.write(file, old._replace(page=page, as_of=as_of))
                if page != old.page:
                    server.client.refresh_lenses()

    server.chores.append(refresh)
