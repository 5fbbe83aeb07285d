"""The editor opens, edits, saves and closes documents, and adds and removes folders."""

from lsprotocol import types

from waypost_server.lsp.features import lenses
from waypost_server.lsp.projects import real_path
from waypost_server.lsp.server import Server

_KEPT_BY_PYGLS = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
)


def register(server: Server) -> None:
    for method in _KEPT_BY_PYGLS:  # see `text` for why the server keeps its own copy
        del server.protocol.fm.builtin_features[method]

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
