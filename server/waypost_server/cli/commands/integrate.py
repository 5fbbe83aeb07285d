"""`integrate`: set up a coding agent's hooks and MCP server."""

from collections.abc import Iterator

from waypost.errors import InputError, did_you_mean
from waypost.layout import find_layout
from waypost.plural import count
from waypost_server.cli.command import Call, Reply, arg, command, flag
from waypost_server.cli.terminal import bold, dim, green, red
from waypost_server.integrations.changes import SettingsChange, plan
from waypost_server.integrations.hosts import INSTRUCTIONS, INTEGRATIONS
from waypost_server.integrations.status import path_problem


@command(
    arg("host", metavar="HOST", help=", ".join(INTEGRATIONS)),
    flag("--apply", "make the change"),
    flag("--remove", "take Waypost out of the host's settings"),
    examples=["waypost integrate claude", "waypost integrate claude --apply"],
)
def integrate(call: Call) -> Reply:
    """Shows the change as a diff. It upgrades what an older Waypost wrote, and keeps the rest."""
    host, apply, remove = call.args.host.lower(), call.args.apply, call.args.remove
    if host not in INTEGRATIONS:
        advice = did_you_mean(host, INTEGRATIONS, f"Give one of {', '.join(INTEGRATIONS)}.")
        raise InputError("usage", f'No host "{call.args.host}".', advice)
    if apply and remove:
        raise InputError("usage", "Give --apply or --remove, not both.")
    # Taking Waypost out must still work after `.waypost/` has gone.
    root = find_layout(call.folder).root if remove else call.project.root
    changes = plan(root, host, remove=remove)
    for change in changes if apply or remove else ():
        change.make(root)
    if not remove and (problem := path_problem()):
        call.warn(problem)
    data = {
        "host": host,
        "applied": apply or remove,
        "changes": [{"path": change.file.path, "diff": change.diff()} for change in changes],
    }
    return Reply(data, _report(host, changes, apply=apply, remove=remove))


def _report(
    host: str, changes: list[SettingsChange], *, apply: bool, remove: bool
) -> Iterator[str]:
    for change in changes:
        yield from map(_coloured, change.diff().split("\n"))
    files = count(len(changes), "file")
    if remove:
        yield f"Took Waypost out of {files}." if changes else f"Waypost is not set up for {host}."
        return
    if not changes:
        yield f"Waypost is already set up for {host}."
    elif apply:
        yield f"Changed {files}. Commit the change to share it with your team."
        yield from INTEGRATIONS[host].notes
    else:
        yield f"Nothing is changed yet. Run `waypost integrate {host} --apply` to change {files}."
    yield f"\n{dim('If you like, paste this into AGENTS.md or CLAUDE.md:')}\n\n{INSTRUCTIONS}"


def _coloured(line: str) -> str:
    if line.startswith(("+++ ", "--- ")):
        return bold(line)
    return {"+": green, "-": red, "@": dim}.get(line[:1], str)(line)
