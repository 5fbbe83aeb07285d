"""`checkpoint` and `note`."""

from waypost.errors import InputError
from waypost.operations import work
from waypost.operations.work import NOTE_KINDS, Note, TaskUpdate
from waypost.privacy.display import one_line
from waypost_server.cli.command import Argument, Call, Reply, arg, command, flag
from waypost_server.cli.terminal import bold, dim

_CONTEXT = arg("--context", metavar="NAME", help="keep parallel tasks on one branch apart")


def _list(name: str, help: str, metavar: str = "T") -> Argument:
    return arg(name, action="append", metavar=metavar, help=f"{help} (repeatable)")


@command(
    arg("title", metavar="TITLE", nargs="?", help="what the task is"),
    arg("--progress", metavar="TEXT", help="where it stands"),
    _list("--done", "a finished step"),
    _list("--pending", "a step still to do"),
    _list("--decision", "something decided on the way"),
    _list("--risk", "something that could go wrong"),
    arg("--error", metavar="TEXT", help="the last error"),
    _list("--file", "a file of the task; by default your uncommitted ones", "PATH"),
    _CONTEXT,
    flag("--close", "the task is finished"),
    examples=[
        'waypost checkpoint "Fix the retries" --pending "Cover the timeout"',
        'waypost checkpoint --progress "Timeout covered" --pending ""',
        "waypost checkpoint --close",
    ],
)
def checkpoint(call: Call) -> Reply:
    """It changes only the fields that you give. A list replaces the old one, and '' empties it.
    It absorbs the open notes."""
    args = call.args
    update = TaskUpdate(
        title=args.title,
        progress=args.progress,
        done=args.done,
        pending=args.pending,
        decisions=args.decision,
        risks=args.risk,
        error=args.error,
        files=args.file and [place.path for place in call.places(filter(None, args.file))],
        close=args.close,
    )
    task, branch, changed = work.checkpoint(call.project, update, args.context)
    verb = "Closed" if task.closed else "Saved"
    text = f"{verb} {bold(task.title or task.context)} on {branch}."
    return Reply(
        {"task": task.to_json(), "changed": changed},
        text if changed else "Nothing changed since the last checkpoint, so nothing was stored.",
    )


@command(
    arg("text", metavar="TEXT", nargs="*", help="with none, the open notes are listed"),
    arg("--kind", metavar="K", help=", ".join(NOTE_KINDS)),
    arg("--resolve", metavar="ID", help="mark a note as dealt with"),
    _CONTEXT,
    examples=['waypost note "The sandbox drops the second POST" --kind problem', "waypost note"],
)
def note(call: Call) -> Reply:
    args, project = call.args, call.project
    if args.text and args.resolve:
        raise InputError("usage", "Give a note's text or --resolve, not both.")
    if args.resolve:
        resolved = work.resolve_note(project, args.resolve)
        return Reply(resolved._asdict(), f"Resolved {_line(resolved)}")
    if args.text:
        taken = work.add_note(project, " ".join(args.text), args.kind, args.context)
        return Reply(taken._asdict(), f"Noted {_line(taken)}")
    notes = work.open_notes(project, args.kind, args.context)
    lines = map(_line, notes) if notes else "No open notes on this branch."
    return Reply({"notes": [found._asdict() for found in notes]}, lines)


def _line(found: Note) -> str:
    return f"{bold(found.id)} {dim(found.kind + ':')} {one_line(found.text)}"
