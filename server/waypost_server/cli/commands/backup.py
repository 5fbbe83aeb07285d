"""`backup`, `restore` and `migrate`."""

from waypost.operations import maintenance
from waypost.plural import count
from waypost_server.cli.command import Call, Reply, arg, command, flag

_FILE = arg("file", metavar="FILE", help="a zip file")


@command(_FILE, examples=["waypost backup ~/waypost.zip"])
def backup(call: Call) -> Reply:
    """It is consistent while others write. It holds your private records: keep it private."""
    file = (call.folder / call.args.file).resolve()
    archive = maintenance.back_up(call.project, file)
    events, files = len(archive.events), len(archive.files)
    text = f"Saved {count(events, 'event')} and {count(files, 'file')} to {file}."
    return Reply({"file": str(file), "events": events, "files": files}, text)


@command(_FILE, examples=["waypost restore ~/waypost.zip"])
def restore(call: Call) -> Reply:
    """It checks the backup, saves what it replaces, and keeps cards that were added since."""
    restored = maintenance.restore(call.project, (call.folder / call.args.file).resolve())
    saved = [str(file) for file in restored.saved]
    lines = [
        f"Restored {count(restored.events, 'event')} and {count(len(restored.files), 'file')}.",
        f"What they replaced is in {saved[0]}.",
    ]
    return Reply({"events": restored.events, "files": restored.files, "saved": saved}, lines)


@command(flag("--dry-run", "only say what it would do"), examples=["waypost migrate --dry-run"])
def migrate(call: Call) -> Reply:
    """It makes a backup first."""
    found, current, saved = maintenance.migrate(call.project, dry_run=call.args.dry_run)
    if found == current:
        text = f"The journal has the current format, {current}. There is nothing to migrate."
    elif saved:
        text = f"Migrated the journal from format {found} to {current}. The old one is in {saved}."
    else:
        text = f"Would back up the journal, then migrate it from format {found} to {current}."
    return Reply({"from": found, "to": current, "backup": saved and str(saved)}, text)
