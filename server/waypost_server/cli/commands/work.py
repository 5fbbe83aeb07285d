"""Commands for a branch's task, notes and activity."""

from collections.abc import Iterator

from waypost.errors import InputError
from waypost.operations import work
from waypost.operations.work import DistilledRecords, distill
from waypost.plural import count
from waypost.present.work import checkpoint_sentence, resumed_parts
from waypost.privacy.display import one_line
from waypost.values.work import NOTE_KINDS, Note, Resumed, TaskUpdate
from waypost_server.cli import cards
from waypost_server.cli.command import Argument, Call, Reply, arg, command, flag, positive
from waypost_server.cli.terminal import bold, cyan, dim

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
    saved = work.checkpoint(call.project, update, args.context)
    # Here `task` is the one that was saved, though it may be closed.
    return Reply(saved.to_json() | {"task": saved.task.to_json()}, checkpoint_sentence(saved))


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


@command(
    arg(
        "--from",
        dest="branch",
        metavar="BRANCH",
        help="another branch's, even a deleted one's; NAME~1 had the name before",
    ),
    arg("--context", metavar="NAME", help="one of several parallel tasks"),
    examples=["waypost resume", "waypost resume --from fix-retries"],
)
def resume(call: Call) -> Reply:
    resumed = work.resume(call.project, call.args.branch, call.args.context)
    return Reply(resumed.to_json(), _lines(resumed))


def _lines(resumed: Resumed) -> Iterator[str]:
    if task := resumed.task:
        when = f"on {resumed.branch}, {'closed' if task.closed else 'saved'} {task.time}"
        yield f"{bold(task.title or task.context)} {dim(when)}"
    else:
        yield f'No open task on {resumed.branch}. Start one with `waypost checkpoint "TITLE"`.'
    for _, heading, items in resumed_parts(resumed):
        yield from ("", cyan(heading))
        yield from (f"  {line}" for item in items for line in item.split("\n"))


@command(
    arg("--limit", metavar="N", type=positive, default=50, help="the latest N events (50)"),
    examples=["waypost activity"],
)
def activity(call: Call) -> Reply:
    """Changed paths, switches and commits are seen while an editor or `waypost watch` runs."""
    branch, events, enabled = found = work.activity(call.project, call.args.limit)
    lines = [f"{dim(event.time)}  {event}" for event in events]
    lines = lines or [f"No activity on {branch}. An editor or `waypost watch` records it."]
    if not enabled:
        lines.append(dim("Recording is off. `waypost config activity.enabled true` turns it on."))
    return Reply(found.to_json(), lines)


@command(examples=['waypost note "Retries reuse the key" --kind decision', "waypost distill"])
def distill_(call: Call) -> Reply:
    """Decisions become decisions, observations knowledge, and unresolved problems risks."""
    done = distill(call.project)
    return Reply(done.to_json(), _distilled(done))


def _distilled(done: DistilledRecords) -> Iterator[str]:
    for view, other in done.proposed:
        notes = [f"It may belong in {other.id}: {other.title}"] if other else []
        yield from cards.brief(view, *notes)
    for title, record in done.known:
        if record.origin.type != "distill":
            yield f'{record.id} already says "{title}".'
    if done.proposed:
        records = count(len(done.proposed), "record")
        yield f"\nProposed {records}. `waypost review` goes through them."
    elif done.known:
        yield "Nothing new to propose."
    else:
        yield "This branch has no decisions or notes yet. `waypost note TEXT` takes one."
