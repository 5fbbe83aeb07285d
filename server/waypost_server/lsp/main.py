"""`waypost lsp`: the language server on standard input and output."""

import gc
import logging
import sys


def serve() -> int:
    """Serve until the client says so, or goes."""
    protocol, sys.stdout = sys.stdout.buffer, sys.stderr  # a stray print must not reach the client
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    # pygls logs every refusal with a traceback. `Server` logs what is really unexpected.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    # LSP's types are tens of thousands of objects that live for ever: never scan them for garbage.
    gc.disable()
    from waypost_server.lsp import features
    from waypost_server.lsp.server import Server

    server = Server()
    features.register(server)
    gc.freeze()
    gc.enable()
    server.start_io(sys.stdin.buffer, protocol)
    return 0
