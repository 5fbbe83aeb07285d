"""Commands that change a record's text, its pins or its links."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from waypost.errors import InputError, WaypostError
from waypost.operations import edit, show
from waypost.text.source import decode_exactly
from waypost.values.record import RELATIONS
from waypost_server.cli import cards
from waypost_server.cli.command import PLACE_HELP, RECORD, Call, Reply, arg, command, flag
from waypost_server.cli.commands.add import BODY, body_text

_LISTS = {
    "scope": ("scope", "GLOB"),
    "tag": ("tags", "T"),
    "alias": ("aliases", "NAME"),
    "when": ("when", "TEXT"),
    "pattern": ("patterns", "P"),
    "error": ("errors", "TEXT"),
}

_PLACE = arg("place", metavar="PLACE", help=PLACE_HELP)
_RELATION = arg("relation", metavar="RELATION", help=", ".join(RELATIONS))
_TARGET = arg("target", metavar="ID", help="the record that it points to")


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
def edit_(call: Call) -> Reply:
    """With no flag it opens the card in $VISUAL or $EDITOR.
    A list that you give replaces the old one, and '' empties it."""
    args = call.args
    lists = {field: getattr(args, name) for name, (field, _) in _LISTS.items()}
    values = edit.NewValues(args.title, args.body and body_text(args.body), args.kind, **lists)
    edited = (
        in_editor(call, args.id)
        if values == edit.NewValues()
        else edit.edit(call.project, args.id, values)
    )
    return cards.done("Edited" if edited.changed else "Unchanged", edited.view)


def in_editor(call: Call, id: str) -> edit.Edited:
    card = edit.open_card(call.project, id)
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if call.json or not (editor or call.may_ask):
        raise InputError(
            "usage", "Nothing to change.", "Give a flag such as --body, or set $EDITOR."
        )
    draft = edit.draft_file(call.project, card)
    try:
        _run(editor or ("notepad" if os.name == "nt" else "vi"), draft)
        edited = edit.save_card(call.project, card, decode_exactly(draft.read_bytes(), "The card"))
    except WaypostError as error:
        if draft.exists() and draft.read_bytes() != card.text.encode():
            kept = f"Your text is kept in {draft}."
            raise type(error)(error.code, error.cause, *error.hints, kept) from None
        shutil.rmtree(draft.parent, ignore_errors=True)
        raise
    shutil.rmtree(draft.parent, ignore_errors=True)
    return edited


def _run(editor: str, file: Path) -> None:
    try:
        words = [word.strip('"') for word in shlex.split(editor, posix=os.name != "nt")]
        subprocess.run([*words, str(file)], check=True)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        raise InputError(
            "editor-failed", f'The editor "{editor}" failed.', "Check $EDITOR."
        ) from error


@command(
    RECORD,
    _PLACE,
    flag("--move", "replace its lost or changed pins, or its only one"),
    examples=[
        "waypost pin k3f9 src/pay.py::Gateway.charge",
        "waypost pin k3f9 pay.py:40-52 --move",
    ],
)
def pin(call: Call) -> Reply:
    args = call.args
    return cards.done(
        "Pinned", edit.pin(call.project, args.id, call.place(args.place), move=args.move)
    )


@command(RECORD, _PLACE, examples=["waypost unpin k3f9 src/pay.py:12-20"])
def unpin(call: Call) -> Reply:
    """Give the place as the card has it or as it is today. A bare path means every pin there."""
    args = call.args
    return cards.done("Unpinned", edit.unpin(call.project, args.id, call.place(args.place)))


@command(RECORD, _RELATION, _TARGET, examples=["waypost link k3f9 depends-on 7hq2"])
def link(call: Call) -> Reply:
    args = call.args
    target = show.get(call.project, args.target).record.id
    view = edit.link(call.project, args.id, args.relation, target)
    return cards.done("Linked", view, f"{args.relation} {target}")


@command(RECORD, _RELATION, _TARGET, examples=["waypost unlink k3f9 depends-on 7hq2"])
def unlink(call: Call) -> Reply:
    args = call.args
    return cards.done("Unlinked", edit.unlink(call.project, args.id, args.relation, args.target))
