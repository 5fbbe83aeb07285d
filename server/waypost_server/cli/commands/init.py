"""`init`: set up a repository."""

from waypost.records.setup import set_up
from waypost.repo.layout import find_layout
from waypost_server.cli.command import Call, Reply, command, flag


@command(flag("--no-mine", "do not look for reverted commits"), examples=["waypost init"])
def init(call: Call) -> Reply:
    layout = find_layout(call.folder)
    return Reply({"root": str(layout.root), "created": set_up(layout)}, f"Set up {layout.root}.")
