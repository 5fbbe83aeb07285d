"""`resume`: where was I."""

from collections.abc import Iterator

from waypost.operations import work
from waypost_server.cli.command import Call, Reply, arg, command
from waypost_server.cli.terminal import bold, cyan, dim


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


def _lines(resumed: work.Resumed) -> Iterator[str]:
    if task := resumed.task:
        when = f"on {resumed.branch}, {'closed' if task.closed else 'saved'} {task.time}"
        yield f"{bold(task.title or task.context)} {dim(when)}"
    else:
        yield f'No open task on {resumed.branch}. Start one with `waypost checkpoint "TITLE"`.'
    for heading, items in resumed.sections():
        yield from ("", cyan(heading))
        yield from (f"  {line}" for item in items for line in item.split("\n"))
