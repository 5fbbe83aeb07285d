"""`status`: what is stored, and what wants attention."""

from waypost import __version__
from waypost.operations.status import Counts, status
from waypost.plural import count
from waypost.records.record import Status, kind_label
from waypost_server.cli import cards
from waypost_server.cli.command import Call, Reply, command
from waypost_server.cli.terminal import bold, dim, yellow


@command(examples=["waypost status"])
def status_(call: Call) -> Reply:
    found = status(call.project)
    counts, tasks = found.counts, found.tasks
    for warning in found.unshared:
        call.warn(warning)
    data = {
        "version": __version__,
        "root": str(found.root),
        "local": str(found.local),
        "branch": found.branch,
        **counts.to_json(),
        "tasks": [task.to_json() for task in tasks],
        "activity": found.records_activity,
        "degraded": found.degraded,
    }
    kinds = [f"{kind_label(kind).lower()} {number:,}" for kind, number in counts.kinds.items()]
    others = [f"{name} {n:,}" for name, n in counts.statuses.items() if name != Status.VERIFIED]
    facts = cards.fields(
        ("branch", [found.branch]),
        ("verified", [", ".join(kinds) or "none yet"]),
        ("others", [", ".join(others)]),
        ("task", [task.title or task.context for task in tasks]),
        ("activity", ["on" if found.records_activity else "off"]),
    )
    wanted = _attention(counts)
    return Reply(data, [bold(str(found.root)), *facts, *([""] if wanted else []), *wanted])


def _attention(counts: Counts) -> list[str]:
    waiting = [
        *([count(counts.candidates, "candidate")] if counts.candidates else []),
        *([count(counts.flagged_high, "flagged record")] if counts.flagged_high else []),
    ]
    lines = [yellow(str(problem)) for problem in counts.problems]
    if waiting:
        lines.append(f"{' and '.join(waiting)} to look at: run `waypost review`.")
    if low := counts.flagged - counts.flagged_high:
        advice = "`waypost review` lists them, and `waypost verify --low` confirms them."
        lines.append(dim(f"{count(low, 'record')} with minor changes: {advice}"))
    if counts.absent:
        some = ", ".join(counts.absent[:3]) + (", …" if len(counts.absent) > 3 else "")
        lines.append(f"Not in this checkout: {some}. `waypost share ID` writes a card here.")
    if not counts.has_project:
        advice = "`waypost init --guided` asks three questions."
        lines.append(f"The memory is incomplete until a project record is verified. {advice}")
    return lines
