"""`lsp`, `mcp`, `hook` and `watch`: commands that serve another program, and print no result."""

import signal
import sys
import threading
from contextlib import suppress

from waypost_server.cli import terminal
from waypost_server.cli.command import Call, Reply, arg, command, flag


@command(
    flag("--stdio", "accepted for clients that always pass it"),
    examples=["waypost lsp"],
    takes_json=False,
)
def lsp(_call: Call) -> Reply:
    """Your editor starts it, and speaks to it on standard input and output."""
    from waypost_server.lsp.main import serve

    return Reply(None, status=serve())


@command(
    flag("--read-only", "offer no tool that writes"), examples=["waypost mcp"], takes_json=False
)
def mcp(call: Call) -> Reply:
    """Your agent starts it. `waypost integrate HOST` sets that up."""
    from waypost_server.mcp.main import serve

    return Reply(None, status=serve(call.folder, read_only=call.args.read_only))


@command(
    arg("host", metavar="HOST", help="claude, codex, cursor, gemini, copilot or opencode"),
    examples=["waypost hook claude < event.json"],
    takes_json=False,
)
def hook(call: Call) -> Reply:
    """It reads the host's event on standard input, and never fails the host's action."""
    from waypost_server.hooks.entry import run_hook

    run_hook([call.args.host], str(call.folder))


@command(examples=["waypost watch"], takes_json=False)
def watch(call: Call) -> Reply:
    """It runs until you stop it."""
    from waypost.operations.watch import activity_observer

    project = call.project
    observer = activity_observer(project)
    stopped = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopped.set())
    observer.start()
    with suppress(KeyboardInterrupt):
        observer.ready.wait()
        terminal.say(f"Watching {project.root}. Press Ctrl-C to stop.", sys.stderr)
        while not stopped.wait(1):  # Windows cannot interrupt a wait without an end
            pass
    observer.stop()
    return Reply(None)
