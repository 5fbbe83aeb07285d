"""`integrate`: set up a coding agent's hooks and MCP server."""

from collections.abc import Iterator

from waypost.errors import InputError
from waypost.layout import find_layout
from waypost.plural import count
from waypost_server.cli.command import Call, Reply, arg, command, flag
from waypost_server.cli.terminal import bold, dim, green, red
from waypost_server.integrations.hosts import INSTRUCTIONS, INTEGRATIONS
from waypost_server.integrations.set_up import SetUp, set_up, take_out


@command(
    arg("host", metavar="HOST", help=", ".join(INTEGRATIONS)),
    flag("--apply", "make the change"),
    flag("--remove", "take Waypost out of the host's settings"),
    examples=["waypost integrate claude", "waypost integrate claude --apply"],
)
def integrate(call: Call) -> Reply:
    """Shows the change as a diff. It upgrades what an older Waypost wrote, and keeps the rest."""
    host, apply, remove = call.args.host, call.args.apply, call.args.remove
    if apply and remove:
        raise InputError("usage", "Give --apply or --remove, not both.")
    if remove:
        done = take_out(find_layout(call.folder).root, host)
    else:
        done = set_up(call.project.root, host, apply=apply)
    if done.problem:
        call.warn(done.problem)
    return Reply(done.to_json(), _report(done, remove=remove))


def _report(done: SetUp, *, remove: bool) -> Iterator[str]:
    host, changes = done.host, done.changes
    for change in changes:
        yield from map(_coloured, change.diff().split("\n"))
    files = count(len(changes), "file")
    if remove:
        yield f"Took Waypost out of {files}." if changes else f"Waypost is not set up for {host}."
        return
    if not changes:
        yield f"Waypost is already set up for {host}."
    elif done.applied:
        yield f"Changed {files}. Commit the change to share it with your team."
        yield from INTEGRATIONS[host].notes
    else:
        yield f"Nothing is changed yet. Run `waypost integrate {host} --apply` to change {files}."
    if done.answers:
        yield green("The hook answers.")
    yield f"\n{dim('If you like, paste this into AGENTS.md or CLAUDE.md:')}\n\n{INSTRUCTIONS}"


def _coloured(line: str) -> str:
    if line.startswith(("+++ ", "--- ")):
        return bold(line)
    return {"+": green, "-": red, "@": dim}.get(line[:1], str)(line)
