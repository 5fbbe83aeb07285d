"""`add` and `abandon`: record something."""

import argparse
import sys
from typing import Any

from waypost import limits
from waypost.errors import InputError
from waypost.operations import add, govern
from waypost.operations.add import Created, NewRecord
from waypost.present.records import next_step
from waypost.text.source import decode_exactly
from waypost.values.record import KINDS, Status
from waypost_server.cli import cards, terminal
from waypost_server.cli.command import PLACE_HELP, Call, Reply, arg, command, flag, many

BODY = arg("--body", metavar="TEXT", help="the reason, in Markdown; - reads standard input")
VERIFIED = flag("--verified", "verify it now, and write its card")
_PROPOSE = flag("--propose", "write its card now, to take effect when it is merged")
_WHEN = many("--when", "TEXT", "a task or symptom to which it applies, in a few words")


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
        help="take the body and title from this commit, or from a passage's URL that `why` showed",
    ),
    many("--at", "PLACE", f"pin it to {PLACE_HELP}"),
    many("--scope", "GLOB", "the paths that it applies to"),
    many("--tag", "T", "a tag"),
    _WHEN,
    many("--pattern", "P", "for a dead end: an ast-grep pattern to warn about"),
    many("--error", "TEXT", "error text at which an agent is given it"),
    VERIFIED,
    _PROPOSE,
    flag("--private", "keep it in your journal, and write no card"),
    examples=[
        'waypost add decision "Retry with the same key" --at pay.py::charge --verified',
        "waypost add decision --from 1a2b3c4 --at pay.py:12-20 --propose",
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
        when=args.when,
        patterns=args.pattern,
        errors=args.error,
        from_commit=args.from_commit,
        verified=args.verified,
        private=args.private,
        propose=args.propose,
    )
    return _added(call, add.add(call.project, new))


def body_text(given: str) -> str:
    if given != "-":
        return given
    return decode_exactly(sys.stdin.buffer.read(4 * limits.CARD_BYTES + 4), "Standard input")


def _added(call: Call, result: Created) -> Reply:
    """Name the new record's duplicate, offer to verify it, and say what comes next."""
    view, duplicate = result.view, result.duplicate
    said = [f"It resembles {duplicate.id}: {duplicate.title}"] if duplicate else []
    if view.record.status == Status.CANDIDATE and call.may_ask and not call.args.propose:
        terminal.say("\n".join([cards.heading(view.record), *said]))
        if terminal.confirm("Verify it now?", default=True):
            [view] = govern.verify(call.project, [view.record.id])
    notes = [str(result.note)] if result.note else []
    reply = cards.done("Added", view, *notes, *said, next_step(view.entry).text)
    return reply._replace(data=result.to_json())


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
    _WHEN,
    VERIFIED,
    _PROPOSE,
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
        verified=args.verified,
        when=args.when,
        propose=args.propose,
    )
    return _added(call, add.abandon(call.project, attempt))
