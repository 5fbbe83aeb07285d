"""`check`: look for dead ends that came back, and for broken cards."""

from functools import partial

from waypost.errors import InputError
from waypost.operations import check, places
from waypost.operations.publish import shared_check
from waypost.project import Project
from waypost.tripwires.finding import NEEDS_REVIEW_HIGH, RULES
from waypost_server.cli import reports
from waypost_server.cli.command import Call, Reply, arg, command, flag


@command(
    arg("paths", metavar="PATH", nargs="*", help="judge these files or folders whole"),
    flag("--staged", "judge what is staged for the next commit"),
    arg("--since", metavar="REV", help="judge what has changed since HEAD left this revision"),
    flag("--all", "judge every file whole"),
    arg(
        "--fail-on",
        action="append",
        default=[],
        choices=(*RULES, NEEDS_REVIEW_HIGH),
        metavar="RULE",
        help="also exit 1 for this rule: needs-review, or needs-review-high",
    ),
    arg("--format", choices=("text", *reports.UPLOADED), default="text", help="default: text"),
    examples=[
        "waypost check",
        "waypost check --staged",
        "waypost check --since origin/main --format github",
    ],
)
def check_(call: Call) -> Reply:
    """By default it judges the uncommitted changes. With --staged or --since, paths narrow it.
    It exits 1 for a dead end or an invalid card."""
    args = call.args
    if [args.staged, args.all, args.since is not None].count(True) > 1:
        raise InputError("usage", "Give only one of --staged, --since and --all.")
    if call.json and args.format != "text":
        raise InputError("usage", f"Give either --json or --format {args.format}.")
    if report := reports.UPLOADED.get(args.format):
        shared = shared_check(call.project, partial(_checked, call))
        return Reply(None, report(shared, call), int(shared.value.fails(args.fail_on)))
    checked = _checked(call, call.project)
    text = "" if call.json else reports.text(checked, call)
    return Reply(checked.to_json(), text, int(checked.fails(args.fail_on)))


def _checked(call: Call, project: Project) -> check.Checked:
    args = call.args
    paths = [places.path_of(project, path, call.folder) for path in args.paths]
    if args.staged:
        return check.staged(project, paths)
    if args.since is not None:
        return check.changes(project, paths, args.since)
    return check.files(project, paths) if paths or args.all else check.changes(project)
