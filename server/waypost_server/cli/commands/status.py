"""`status`: what is stored, and what wants attention."""

from contextlib import suppress

from waypost import __version__
from waypost.errors import StoreError
from waypost.privacy.display import count
from waypost.records.census import Census, take_census
from waypost.records.record import kind_label
from waypost_server.cli import cards
from waypost_server.cli.command import Call, Reply, command
from waypost_server.cli.terminal import bold, yellow


@command(examples=["waypost status"])
def status(call: Call) -> Reply:
    project = call.project
    census, branch = take_census(project.catalog, project.views), project.branches.current()
    tasks = []
    with suppress(StoreError):  # reported as degraded
        tasks = project.tasks.open_tasks()
    data = {
        "version": __version__,
        "root": str(project.root),
        "local": str(project.layout.local),
        "branch": branch.name,
        **census.to_json(),
        "tasks": [task.to_json() for task in tasks],
        "activity": project.activity.enabled,
        "degraded": project.catalog.degraded,
    }
    kinds = [f"{kind_label(kind).lower()} {number:,}" for kind, number in census.kinds.items()]
    others = [f"{name} {n:,}" for name, n in census.statuses.items() if name != "verified"]
    facts = cards.fields(
        ("branch", [branch.name]),
        ("verified", [", ".join(kinds) or "none yet"]),
        ("others", [", ".join(others)]),
        ("task", [task.title or task.context for task in tasks]),
        ("activity", ["on" if project.activity.enabled else "off"]),
    )
    wanted = _attention(census)
    return Reply(data, [bold(str(project.root)), *facts, *([""] if wanted else []), *wanted])


def _attention(census: Census) -> list[str]:
    waiting = [
        *([count(census.candidates, "candidate")] if census.candidates else []),
        *([count(census.flagged, "flagged record")] if census.flagged else []),
    ]
    lines = [yellow(str(problem)) for problem in census.problems]
    if waiting:
        lines.append(f"{' and '.join(waiting)} to look at: run `waypost review`.")
    if census.absent:
        some = ", ".join(census.absent[:3]) + (", …" if len(census.absent) > 3 else "")
        lines.append(f"Not in this checkout: {some}. `waypost share ID` writes a card here.")
    if not census.has_project:
        advice = "`waypost init --guided` asks three questions."
        lines.append(f"The memory is incomplete until a project record is verified. {advice}")
    return lines
