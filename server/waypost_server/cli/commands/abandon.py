"""`abandon`: record an attempt as a dead end."""

from waypost.operations import add
from waypost_server.cli.command import PLACE_HELP, Call, Reply, arg, command, many
from waypost_server.cli.commands.add import VERIFIED, added, body_text


@command(
    arg("title", metavar="TITLE", help="one line that says what was tried"),
    arg("--reason", required=True, metavar="TEXT", help="why it failed; - reads standard input"),
    arg(
        "--from", dest="revision", metavar="REV", help="the attempt is this commit, stash or branch"
    ),
    arg("--since", metavar="REV", help="take in what was committed since this revision"),
    many("--at", "PLACE", f"only the changes in {PLACE_HELP}"),
    many("--error", "TEXT", "the error that the attempt caused"),
    many("--pattern", "P", "an ast-grep pattern to warn about as well"),
    many("--scope", "GLOB", "warn only in these paths"),
    VERIFIED,
    examples=[
        'waypost abandon "Cache tokens per thread" --reason "Leaks across tenants"',
        'waypost abandon "Batch writes" --reason "Reorders refunds" --since main --at src/pay',
        'waypost abandon "Shard by region" --reason "Hot shards" --from stash',
    ],
)
def abandon(call: Call) -> Reply:
    """Run it before you undo the attempt, or later with --from. Your code is left as it is."""
    args = call.args
    attempt = add.Attempt(
        title=args.title,
        reason=body_text(args.reason),
        at=call.places(args.at),
        since=args.since,
        revision=args.revision,
        scope=args.scope,
        patterns=args.pattern,
        errors=args.error,
    )
    result = add.abandon(call.project, attempt, verified=args.verified)
    reply = added(call, result, result.note)
    return reply._replace(data={**reply.data, "note": result.note})
