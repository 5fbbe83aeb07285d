"""`add`: record something."""

import sys

from waypost import limits
from waypost.records.record import KINDS, Record
from waypost.records.write.edit import Added
from waypost.repo.text.source import decode
from waypost_server.cli import cards, terminal
from waypost_server.cli.command import PLACE_HELP, Call, Reply, arg, command, flag, many

BODY = arg("--body", metavar="TEXT", help="the reason, in Markdown; - reads standard input")
VERIFIED = flag("--verified", "verify it now, and write its card")


@command(
    arg("kind", metavar="KIND", help=", ".join(KINDS)),
    arg("title", metavar="TITLE", help="one line that says it"),
    BODY,
    many("--at", "PLACE", f"pin it to {PLACE_HELP}"),
    many("--scope", "GLOB", "the paths that it applies to"),
    many("--tag", "T", "a tag"),
    many("--pattern", "P", "for a dead end: an ast-grep pattern to warn about"),
    many("--error", "TEXT", "the error that the attempt caused"),
    VERIFIED,
    flag("--private", "keep it in your journal, and write no card"),
    examples=[
        'waypost add decision "Retry with the same key" --at pay.py::charge --verified',
        "waypost add deadend \"Pickled sessions\" --pattern 'pickle.loads($X)' --scope '*.py'",
    ],
)
def add(call: Call) -> Reply:
    args = call.args
    draft = Record(
        id="",
        kind=args.kind,
        title=args.title,
        body=body_text(args.body or ""),
        status="verified" if args.verified else "candidate",
        tags=tuple(args.tag),
        scope=tuple(args.scope),
        patterns=tuple(args.pattern),
        errors=tuple(args.error),
    )
    return added(call, call.project.recorder.add(draft, call.places(args.at), private=args.private))


def body_text(given: str) -> str:
    if given != "-":
        return given
    return decode(sys.stdin.buffer.read(4 * limits.CARD_BYTES + 4)) or ""


def added(call: Call, result: Added, *notes: str) -> Reply:
    """Name the new record's twin, offer to verify it, and say what comes next."""
    entry, twin = result.entry, result.twin
    said = [f"It resembles {twin.record.id}: {twin.record.title}"] if twin else []
    if entry.record.status == "candidate" and call.may_ask:
        terminal.say("\n".join([cards.heading(entry.record), *said]))
        if terminal.confirm("Verify it now?", default=True):
            [entry] = call.project.lifecycle.verify([entry]).entries
    reply = cards.done(call, "Added", entry, *notes, *said, cards.next_step(entry))
    return reply._replace(data={**reply.data, "twin": twin and twin.record.id})
