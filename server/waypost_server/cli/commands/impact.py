"""`impact`: the records and past fixes that a change touches."""

from collections.abc import Iterator

from waypost.errors import InputError
from waypost.impact.report import Impact
from waypost.operations.impact import impact
from waypost.operations.publish import shared_impact
from waypost.tripwires.finding import reason
from waypost_server.cli import cards, commits, pull_request
from waypost_server.cli.command import Call, Reply, arg, command
from waypost_server.cli.terminal import bold, dim, yellow


@command(
    arg("--since", metavar="REV", help="judge what has changed since HEAD left this revision"),
    arg("--format", choices=("text", "markdown"), default="text", help="default: text"),
    examples=["waypost impact", "waypost impact --since origin/main --format markdown"],
)
def impact_(call: Call) -> Reply:
    """By default it judges the uncommitted changes. It only informs: `check` is what fails."""
    args = call.args
    if call.json and args.format != "text":
        raise InputError("usage", f"Give either --json or --format {args.format}.")
    if args.format == "markdown":
        return Reply(None, pull_request.comment(shared_impact(call.project, args.since)))
    found = impact(call.project, args.since)
    return Reply(found.to_json(), _lines(found))


def _lines(found: Impact) -> Iterator[str]:
    for view, effects in found.records:
        first, *rest = cards.brief(view)
        how = [f"  {yellow(pull_request.sentence(effect.text))}" for effect in effects]
        why = [f"  {text}" for text in [reason(view.record)] if text]
        yield from (first, *rest, *how, *why, "")
    if found.fixes:
        yield f"{bold('Past fixes whose lines this removes')} {dim('(from git, unverified)')}"
    for fix in found.fixes:
        yield from (*commits.explained(fix.past, f"was at {', '.join(fix.places)}"), "")
    yield pull_request.tally(found)
