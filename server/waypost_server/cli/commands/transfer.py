"""Commands that bring records in, and write them out."""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from waypost.operations import transfer
from waypost.operations.maintenance import note_site
from waypost.operations.publish import shared_export, team_memory
from waypost.operations.review import attempt_diff
from waypost.operations.transfer import DEFAULT_LIMIT, mine
from waypost.plural import count
from waypost.present.records import reason
from waypost.values.record import Status, View
from waypost_server.cli import cards
from waypost_server.cli.cards import in_brief
from waypost_server.cli.command import Call, Reply, arg, command, flag, positive
from waypost_server.cli.terminal import dim, yellow
from waypost_server.site.build import build
from waypost_server.site.folder import SiteFolder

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
    request = transfer.ImportRequest(source, args.keep_status, args.dry_run)
    imported = transfer.import_from(call.project, request)
    done = imported.done
    shown = done.warnings if call.json else done.warnings[:_SHOWN_WARNINGS]
    for warning in shown:
        call.warn(str(warning))
    if more := len(done.warnings) - len(shown):
        call.warn(f"{more:,} more. With --json, all are listed.")
    return Reply(imported.to_json(), _report(imported))


def _report(imported: transfer.ImportedRecords) -> Iterator[str]:
    done, dry_run = imported.done, imported.dry_run
    checkpoints, notes = imported.checkpoints, imported.notes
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


@command(
    arg(
        "--limit",
        type=positive,
        default=DEFAULT_LIMIT,
        metavar="N",
        help="consider the best N reverts, those already proposed included (default: 10)",
    ),
    examples=["waypost mine", "waypost mine --limit 30"],
)
def mine_(call: Call) -> Reply:
    limit = call.args.limit
    mined = mine(call.project, limit)
    return Reply(mined.to_json(), _lines(call, mined.proposed, mined.remaining, limit))


def _lines(call: Call, views: list[View], remaining: int, limit: int) -> Iterator[str]:
    for view in views:
        yield from cards.brief(view, reason(view.record))
        yield from in_brief(attempt_diff(call.project, view))
        yield ""
    if views:
        yield f"Proposed {count(len(views), 'dead end')}. `waypost review` goes through them."
    else:
        yield "No new dead ends to propose."
    if remaining:
        more = count(remaining, "more revert")
        yield f"{more} ranked lower: `waypost mine --limit {limit + remaining}` looks at them all."


@command(
    arg("dir", metavar="DIR", help="a new or empty folder, or one that holds an earlier site"),
    examples=["waypost site ../memory"],
)
def site(call: Call) -> Reply:
    """It has the cards and ADRs, and excerpts of the code that they are pinned to.
    Private records, candidates and work state are left out."""
    folder = SiteFolder(call.folder / call.args.dir)
    memory = team_memory(call.project)
    build(memory, call.project.root, folder, call.progress)
    note_site(call.project, folder.root)
    if memory.value.is_shallow:
        call.warn("This clone is shallow, so histories are cut short. Run `git fetch --unshallow`.")
    index, records = folder.root / "index.html", len(memory.value.records)
    text = f"Wrote a site of {count(records, 'record')}. Open {index.as_uri()}"
    return Reply({"index": str(index), "records": records}, text)
