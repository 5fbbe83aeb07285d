"""`check` and `impact`: what a change brings back, and what it touches."""

import os
from collections.abc import Iterator

from waypost.errors import InputError
from waypost.operations import places
from waypost.operations.check import CheckRequest, check, impact
from waypost.operations.publish import shared_check, shared_impact
from waypost.plural import count
from waypost.present.history import UNVERIFIED
from waypost.present.impact import sentence, tally
from waypost.present.records import reason
from waypost.privacy.display import one_line
from waypost.values.finding import NEEDS_REVIEW_HIGH, RULES, Checked
from waypost.values.impact import Impact
from waypost_server.cli import cards
from waypost_server.cli.cards import explained
from waypost_server.cli.command import Call, Reply, arg, command, flag
from waypost_server.cli.terminal import bold, dim, red, yellow
from waypost_server.reports import pull_request
from waypost_server.reports.findings import UPLOADED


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
    arg("--format", choices=("text", *UPLOADED), default="text", help="default: text"),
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
    paths = [places.path_of(call.project, path, call.folder) for path in args.paths]
    is_whole = bool(paths or args.all) and args.since is None
    request = CheckRequest(paths, args.since, args.staged, is_whole)
    if report := UPLOADED.get(args.format):
        shared = shared_check(call.project, request)
        return Reply(None, report(shared, args.fail_on), int(shared.value.fails(args.fail_on)))
    checked = check(call.project, request)
    return Reply(checked.to_json(), _findings(checked, call), int(checked.fails(args.fail_on)))


def _findings(checked: Checked, call: Call) -> Iterator[str]:
    """As a compiler writes them."""
    for finding in checked.findings:
        path = one_line(os.path.relpath(call.project.root / finding.path, call.folder.resolve()))
        level = finding.level(call.args.fail_on)
        label = {"error": red, "warning": yellow, "note": dim}[level](f"{level}:")
        message = f"{one_line(finding.message)} {dim(f'[{finding.rule} {one_line(finding.id)}]')}"
        yield f"{bold(f'{path}:{finding.start}:1:')} {label} {message}"
    found = count(len(checked.findings), "finding") if checked.findings else "Nothing found"
    yield f"{found}; {count(checked.files, 'file')} checked."
    if back := checked.dead_ends:
        id = back[0].record.id if len(back) == 1 else "ID"
        yield dim(f"To read why: waypost show {id}")
        yield dim(f"To keep the code, put this comment above it: waypost: allow {id} REASON")


@command(
    arg("--since", metavar="REV", help="judge what has changed since HEAD left this revision"),
    arg("--format", choices=("text", "markdown"), default="text", help="default: text"),
    examples=["waypost impact", "waypost impact --since origin/main --format markdown"],
)
def impact_(call: Call) -> Reply:
    """By default it judges the uncommitted changes. It only informs: `check` is what fails."""
    args = call.args
    if call.json and args.format != "text":
        raise InputError("usage", f"Give either --json or --format {args.format}.")
    if args.format == "markdown":
        return Reply(None, pull_request.comment(shared_impact(call.project, args.since)))
    found = impact(call.project, args.since)
    return Reply(found.to_json(), _lines(found))


def _lines(found: Impact) -> Iterator[str]:
    for view, effects in found.records:
        first, *rest = cards.brief(view)
        how = [f"  {yellow(sentence(effect.text))}" for effect in effects]
        why = [f"  {text}" for text in [reason(view.record)] if text]
        yield from (first, *rest, *how, *why, "")
    if found.fixes:
        yield f"{bold('Past fixes whose lines this removes')} {dim(f'({UNVERIFIED})')}"
    for fix in found.fixes:
        yield from (*explained(fix.past, f"was at {', '.join(fix.places)}"), "")
    yield tally(found)
