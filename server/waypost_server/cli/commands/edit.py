"""`edit`: change a record with flags, or in the person's editor."""

import os
import shlex
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from waypost.errors import InputError, WaypostError
from waypost.records.card import validate
from waypost.records.card.writer import render
from waypost.records.record import Entry, Record
from waypost.records.write.edit import in_its_source
from waypost.repo.text.source import decode
from waypost_server.cli import cards
from waypost_server.cli.command import RECORD, Call, Reply, arg, command
from waypost_server.cli.commands.add import BODY, body_text

_LISTS = {
    "scope": ("scope", "GLOB"),
    "tag": ("tags", "T"),
    "alias": ("aliases", "NAME"),
    "pattern": ("patterns", "P"),
    "error": ("errors", "TEXT"),
}


@command(
    RECORD,
    arg("--title", metavar="TEXT", help="a new title; the id stays"),
    BODY,
    arg("--kind", metavar="KIND", help="a new kind"),
    *(
        arg(f"--{name}", action="append", metavar=metavar, help=f"the new {field} (repeatable)")
        for name, (field, metavar) in _LISTS.items()
    ),
    examples=["waypost edit k3f9", "waypost edit k3f9 --scope 'src/pay/**' --tag payments"],
)
def edit(call: Call) -> Reply:
    """With no flag it opens the card in $VISUAL or $EDITOR.
    A list that you give replaces the old one, and '' empties it."""
    args, entry = call.args, call.find(call.args.id)
    given = {field: getattr(args, name) for name, (field, _) in _LISTS.items()}
    given = {field: tuple(items) for field, items in given.items() if items is not None}
    given |= {
        "title": args.title,
        "body": args.body and body_text(args.body),
        "kind": args.kind and validate.known_kind(args.kind),
    }
    given = {field: value for field, value in given.items() if value is not None}

    def changed(record: Record) -> Record:
        return record._replace(**given)

    edited = call.project.recorder.edit(entry, changed) if given else _in_editor(call, entry)
    return cards.done(call, "Unchanged" if edited == entry else "Edited", edited)


def _in_editor(call: Call, entry: Entry) -> Entry:
    if entry.home == "source":
        raise in_its_source(entry, "text")
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if call.json or not (editor or call.may_ask):
        raise InputError("usage", "Nothing to change. Give a flag such as --body, or set $EDITOR.")
    held = call.project.keeper.hold(entry)
    draft = Path(tempfile.mkdtemp(prefix="waypost-")) / f"{entry.record.id}.md"
    draft.write_bytes(render(held.record).encode())
    try:
        _run(editor or ("notepad" if os.name == "nt" else "vi"), draft)
        edited = call.project.recorder.replace_text(entry, held, decode(draft.read_bytes()) or "")
    except WaypostError as error:
        raise type(error)(error.code, f"{error.message} Your text is kept in {draft}.") from None
    draft.unlink()
    with suppress(OSError):  # the editor may have left a backup there
        draft.parent.rmdir()
    return edited


def _run(editor: str, file: Path) -> None:
    try:
        words = [word.strip('"') for word in shlex.split(editor, posix=os.name != "nt")]
        subprocess.run([*words, str(file)], check=True)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        raise InputError(
            "editor-failed", f'The editor "{editor}" failed. Check $EDITOR.'
        ) from error
