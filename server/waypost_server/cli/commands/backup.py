"""`backup`, `restore` and `migrate`."""

from collections.abc import Iterator, Sequence

from waypost.operations import maintenance
from waypost.plural import count
from waypost_server.cli import terminal
from waypost_server.cli.command import Call, Reply, arg, command, flag

_FILE = arg("file", metavar="FILE", help="a zip file")
_DRY_RUN = flag("--dry-run", "only say what it would do")


@command(_FILE, examples=["waypost backup ~/waypost.zip"])
def backup(call: Call) -> Reply:
    """It is consistent while others write. It holds your private records: keep it private."""
    file = (call.folder / call.args.file).resolve()
    archive = maintenance.back_up(call.project, file)
    events, files = len(archive.events), len(archive.files)
    text = f"Saved {count(events, 'event')} and {count(files, 'file')} to {file}."
    return Reply({"file": str(file), "events": events, "files": files}, text)


@command(
    _FILE,
    _DRY_RUN,
    flag("--reinstate", "also bring back what was withdrawn, deleted or forgotten since"),
    examples=["waypost restore ~/waypost.zip --dry-run", "waypost restore ~/waypost.zip"],
)
def restore(call: Call) -> Reply:
    """It adds what the backup has to what is here. Where both have a thing, the newer wins."""
    args, file = call.args, (call.folder / call.args.file).resolve()
    if call.may_ask and not args.dry_run:
        trial = maintenance.restore(call.project, file, reinstate=args.reinstate, dry_run=True)
        if risks := [*_foreign(trial), *_overwritten(trial, "Would overwrite")]:
            terminal.say("\n".join(risks))
            if not terminal.confirm("Restore it?", default=False):
                return Reply(None, "Nothing was changed.")
    restored = maintenance.restore(
        call.project, file, reinstate=args.reinstate, dry_run=args.dry_run
    )
    for warning in (*_foreign(restored), *restored.repairs):
        call.warn(warning)
    return Reply(restored.to_json(), _restored(restored))


def _restored(restored: maintenance.Restored) -> Iterator[str]:
    plan = restored.plan
    what = f"{count(len(plan.events), 'event')} and {count(len(plan.files), 'file')}"
    yield f"Restored {what}." if restored.saved else f"Would restore {what}."
    yield from _overwritten(restored, "Overwrote" if restored.saved else "Would overwrite")
    heading = "Withdrawn since the backup, and left so (--reinstate brings them back)"
    yield from _listed(heading, restored.plan.withdrawn)
    if plan.forgotten:
        yield f"Left out {count(plan.forgotten, 'record')} that you have forgotten since."
    if restored.saved and plan.overwritten:
        yield f"What they replaced is in {restored.saved[0]}."


def _overwritten(restored: maintenance.Restored, verb: str) -> list[str]:
    return _listed(verb, restored.plan.overwritten)


def _foreign(restored: maintenance.Restored) -> Iterator[str]:
    if (name := restored.plan.other_project) is not None:
        yield f'This is a backup of another project, "{name}". Its records join those here.'


def _listed(heading: str, items: Sequence[str]) -> list[str]:
    return [f"{heading}:", *(f"  {item}" for item in items)] if items else []


@command(_DRY_RUN, examples=["waypost migrate --dry-run"])
def migrate(call: Call) -> Reply:
    """It makes a backup first. Commit what it changes."""
    done = maintenance.migrate(call.project, dry_run=call.args.dry_run)
    current, saved = done.format, done.backup
    lines = _listed("Converted to UTF-8" if saved else "Would convert to UTF-8", done.cards)
    lines += _listed("Pinned again" if saved else "Would pin again", done.repinned)
    lines += _listed("Made to merge well" if saved else "Would make merge well", done.spaced)
    lines += _listed("Added" if saved else "Would add", done.created)
    if saved:
        lines.append(f"What was there before is in {saved}.")
    for reason in done.left:
        call.warn(reason)
    nothing = f"The journal has the current format, {current}. There is nothing to migrate."
    return Reply(done.to_json(), lines or nothing)
