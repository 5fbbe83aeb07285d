"""`import` and `export`."""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from waypost.operations import transfer
from waypost.operations.publish import shared_export
from waypost.operations.work import Task
from waypost.plural import count
from waypost.privacy.secrets import redact
from waypost.records.record import Status
from waypost_server.cli import cards
from waypost_server.cli.command import Call, Reply, arg, command, flag
from waypost_server.cli.terminal import dim, yellow

_SHOWN_RECORDS = 20
_SHOWN_WARNINGS = 20


@command(
    arg("path", metavar="PATH", help="a file, a folder or a tool's project; - is standard input"),
    flag("--keep-status", "keep the source's statuses, and write cards for what it has verified"),
    flag("--dry-run", "say what would happen, and change nothing"),
    examples=[
        "waypost import .pmem --dry-run",
        "waypost import memory-bank",
        "waypost -C ../old export | waypost import - --keep-status",
    ],
)
def import_(call: Call) -> Reply:
    """Reads Markdown notes, JSON Lines, pmem, fluffy-context, CodeTour and legendary.
    The source is never changed, and importing it again adds nothing."""
    args = call.args
    source = sys.stdin.buffer if args.path == "-" else call.folder / Path(args.path)
    formats, done = transfer.import_from(
        call.project, source, keep_status=args.keep_status, dry_run=args.dry_run
    )
    shown = done.doubts if call.json else done.doubts[:_SHOWN_WARNINGS]
    for doubt in shown:
        call.warn(str(doubt))
    if more := len(done.doubts) - len(shown):
        call.warn(f"{more:,} more. With --json, all are listed.")
    checkpoints = sum(isinstance(item, Task) for item in done.work)
    data = {
        "formats": formats,
        "dry_run": args.dry_run,
        "imported": len(done.records),
        "checkpoints": checkpoints,
        "notes": len(done.work) - checkpoints,
        "known": done.known,
        "records": [
            {
                "id": r.id,
                "kind": r.kind,
                "title": r.title,
                "status": r.status,
                "twin": done.twins.get(r.id),
            }
            for r in done.records
        ],
        "skipped": [{"where": redact(where), "reason": redact(why)} for where, why in done.skipped],
    }
    return Reply(data, _report(done, checkpoints, dry_run=args.dry_run))


def _report(done: transfer.Imported, checkpoints: int, *, dry_run: bool) -> Iterator[str]:
    notes = len(done.work) - checkpoints
    amounts = [(len(done.records), "record"), (checkpoints, "checkpoint"), (notes, "note")]
    what = ", ".join(count(*amount) for amount in amounts if amount[0]) or "nothing"
    known = f" {count(done.known, 'was', 'were')} here already." if done.known else ""
    yield f"{'Would import' if dry_run else 'Imported'} {what}.{known}"
    twins_first = sorted(done.records, key=lambda record: record.id not in done.twins)
    for record in twins_first[:_SHOWN_RECORDS]:
        twin = f" It resembles {done.twins[record.id]}." if record.id in done.twins else ""
        yield f"  {cards.heading(record)}{dim(twin)}"
    if more := len(twins_first[_SHOWN_RECORDS:]):
        yield dim(f"  and {more:,} more")
    if done.skipped:
        yield yellow(f"Skipped {len(done.skipped):,}:")
        yield from (f"  {remark}" for remark in done.skipped)
    statuses = Counter(record.status for record in done.records)
    if dry_run:
        yield "Nothing was changed."
    elif statuses[Status.CANDIDATE]:
        yield "Candidates show nowhere until you verify them: run `waypost review`."
    elif statuses[Status.VERIFIED]:
        yield "Commit .waypost/cards to share them."


@command(
    flag("--private", "also what only you have: private records and candidates"),
    examples=["waypost export > records.jsonl"],
    takes_json=False,
)
def export(call: Call) -> Reply:
    """It holds the team's records. Checkpoints and notes are never in it: see `backup`."""
    project = call.project
    lines = transfer.export_all(project) if call.args.private else shared_export(project).value
    sys.stdout.buffer.writelines(f"{line}\n".encode(errors="replace") for line in lines)
    sys.stdout.buffer.flush()
    return Reply(None)
