"""`add`: record something."""

import argparse
import sys
from typing import Any

from waypost import limits
from waypost.errors import InputError
from waypost.operations import govern
from waypost.operations.add import Created, NewRecord, add
from waypost.records.record import KINDS, Status
from waypost.repo.text.source import decode_exactly
from waypost_server.cli import cards, terminal
from waypost_server.cli.command import PLACE_HELP, Call, Reply, arg, command, flag, many

BODY = arg("--body", metavar="TEXT", help="the reason, in Markdown; - reads standard input")
VERIFIED = flag("--verified", "verify it now, and write its card")


class _Optional(argparse.Action):
    """A positional that may be left out. With `nargs="?"`, it could not follow a flag."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.required = False

    def __call__(self, _: object, args: argparse.Namespace, value: object, *__: object) -> None:
        setattr(args, self.dest, value)


@command(
    arg("kind", metavar="KIND", help=", ".join(KINDS)),
    arg("title", metavar="[TITLE]", action=_Optional, help="one line that says it"),
    BODY,
    arg(
        "--from",
        dest="from_commit",
        metavar="REV",
        help="take this commit's explanation as the body, and its subject if there is no title",
    ),
    many("--at", "PLACE", f"pin it to {PLACE_HELP}"),
    many("--scope", "GLOB", "the paths that it applies to"),
    many("--tag", "T", "a tag"),
    many("--pattern", "P", "for a dead end: an ast-grep pattern to warn about"),
    many("--error", "TEXT", "the error that the attempt caused"),
    VERIFIED,
    flag("--private", "keep it in your journal, and write no card"),
    examples=[
        'waypost add decision "Retry with the same key" --at pay.py::charge --verified',
        "waypost add decision --from 1a2b3c4 --at pay.py:12-20",
        "waypost add deadend \"Pickled sessions\" --pattern 'pickle.loads($X)' --scope '*.py'",
    ],
)
def add_(call: Call) -> Reply:
    args = call.args
    if args.title is None and args.from_commit is None:
        raise InputError("usage", "Give a TITLE, or --from with a commit whose subject will do.")
    new = NewRecord(
        kind=args.kind,
        title=args.title or "",
        body=body_text(args.body or ""),
        at=call.places(args.at),
        scope=args.scope,
        tags=args.tag,
        patterns=args.pattern,
        errors=args.error,
        from_commit=args.from_commit,
    )
    return added(call, add(call.project, new, verified=args.verified, private=args.private))


def body_text(given: str) -> str:
    if given != "-":
        return given
    return decode_exactly(sys.stdin.buffer.read(4 * limits.CARD_BYTES + 4), "Standard input")


def added(call: Call, result: Created, *notes: str) -> Reply:
    """Name the new record's duplicate, offer to verify it, and say what comes next."""
    view, duplicate = result.view, result.duplicate
    said = [f"It resembles {duplicate.id}: {duplicate.title}"] if duplicate else []
    if view.record.status == Status.CANDIDATE and call.may_ask:
        terminal.say("\n".join([cards.heading(view.record), *said]))
        if terminal.confirm("Verify it now?", default=True):
            [view] = govern.verify(call.project, [view.record.id]).records
    reply = cards.done("Added", view, *notes, *said, cards.next_step(view.entry))
    return reply._replace(data={**reply.data, "twin": duplicate and duplicate.id})
