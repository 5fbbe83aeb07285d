"""`tend`: the brief for a coding agent that is to bring the records up to date."""

from waypost.operations.tend import DEFAULT_CHARS, TendRequest, tend
from waypost_server.cli.command import Call, Reply, arg, command, positive


@command(
    arg(
        "--max-chars",
        type=positive,
        default=DEFAULT_CHARS,
        metavar="N",
        help=f"the most characters that it may have; {DEFAULT_CHARS:,} by default",
    ),
    examples=["waypost tend", "waypost tend --json"],
)
def tend_(call: Call) -> Reply:
    """It lists high flags with their diffs, then records with no place or no phrases, and says how
    to answer each. It changes nothing itself: give it to an agent, which opens a pull request."""
    brief = tend(call.project, TendRequest(call.args.max_chars))
    return Reply(brief.to_json(), brief.text)
