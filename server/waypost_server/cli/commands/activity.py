"""`activity`: this branch's timeline."""

from waypost.operations import work
from waypost_server.cli.command import Call, Reply, arg, command, positive
from waypost_server.cli.terminal import dim


@command(
    arg("--limit", metavar="N", type=positive, default=50, help="the latest N events (50)"),
    examples=["waypost activity"],
)
def activity(call: Call) -> Reply:
    """Changed paths, switches and commits are seen while an editor or `waypost watch` runs."""
    branch, events, enabled = work.activity(call.project, call.args.limit)
    lines = [f"{dim(event.time)}  {event}" for event in events]
    lines = lines or [f"No activity on {branch}. An editor or `waypost watch` records it."]
    if not enabled:
        lines.append(dim("Recording is off. `waypost config activity.enabled true` turns it on."))
    data = {"branch": branch, "enabled": enabled, "events": [event.to_json() for event in events]}
    return Reply(data, lines)
