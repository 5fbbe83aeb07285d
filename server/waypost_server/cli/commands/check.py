"""`check` and `impact`: what a change brings back, and what it touches."""

import os
from collections.abc import Iterator

from waypost.errors import InputError
from waypost.operations import places
from waypost.operations.check import CheckRequest, check, impact
from waypost.operations.publish import shared_check, shared_impact
from waypost.plural import count
from waypost.present.history import UNVERIFIED
from waypost.present.impact import doings, tally, terms
from waypost.present.records import named, reason
from waypost.privacy.display import one_line
from waypost.values.finding import NEEDS_REVIEW_HIGH, RULES, Checked
from waypost.values.impact import How, Impact, Touched
from waypost_server.cli import cards
from waypost_server.cli.command import Call, Reply, arg, command, flag
from waypost_server.cli.commits import explained
from waypost_server.cli.terminal import bold, dim, red, yellow
from waypost_server.reports import pull_request
from waypost_server.reports.findings import UPLOADED

_NAMED = 3


@command(
    arg("paths", metavar="PATH", nargs="*", help="judge these files or folders whole"),
    flag("--staged", "judge what is staged for the next commit"),
    arg("--since", metavar="REV", help="judge what has changed since HEAD left this revision"),
    flag("--all", "judge every file whole"),
    flag("--pre-commit", "judge what pre-commit asks for: a commit, a range or whole files"),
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
    if [args.staged, args.all, args.pre_commit, args.since is not None].count(True) > 1:
        raise InputError("usage", "Give only one of --staged, --since, --all and --pre-commit.")
    if call.json and args.format != "text":
        raise InputError("usage", f"Give either --json or --format {args.format}.")
    paths = [places.path_of(call.project, path, call.folder) for path in args.paths]
    is_whole = bool(paths or args.all) and args.since is None
    request = CheckRequest(paths, args.since, args.staged, is_whole)
    if args.pre_commit:
        since, until = (os.environ.get(f"PRE_COMMIT_{end}_REF") or None for end in ("FROM", "TO"))
        request = CheckRequest(paths, since, until=until, for_pre_commit=True)
    if report := UPLOADED.get(args.format):
        shared = shared_check(call.project, request)
        return Reply(None, report(shared, args.fail_on), int(shared.value.fails(args.fail_on)))
    checked = check(call.project, request)
    return Reply(checked.to_json(), _findings(checked, call), int(checked.fails(args.fail_on)))


def _findings(checked: Checked, call: Call) -> Iterator[str]:
    """As a compiler writes them."""

    def shown(path: str) -> str:
        return one_line(os.path.relpath(call.project.root / path, call.folder.resolve()))

    for finding in checked.findings:
        path, level = shown(finding.path), finding.level(call.args.fail_on)
        label = {"error": red, "warning": yellow, "note": dim}[level](f"{level}:")
        message = f"{one_line(finding.message)} {dim(f'[{finding.rule} {one_line(finding.id)}]')}"
        yield f"{bold(f'{path}:{finding.start}:1:')} {label} {message}"
    for file in checked.unexamined:
        yield f"{bold(f'{shown(file.path)}:1:1:')} {yellow('warning:')} {file.message}"
    found = count(len(checked.findings), "finding") if checked.findings else "Nothing found"
    unread = f", {len(checked.unexamined)} not examined" if checked.unexamined else ""
    yield f"{found}; {count(checked.files, 'file')} checked{unread}."
    if back := checked.dead_ends:
        id = back[0].record.id if len(back) == 1 else "ID"
        yield dim(f"To read why: waypost show {id}")
        yield dim(f"To keep the code, put this comment above it: waypost: allow {id} REASON")


@command(
    arg("--since", metavar="REV", help="judge what has changed since HEAD left this revision"),
    flag("--all", "also list the records and past fixes that are only counted"),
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
    return Reply(found.to_json(), _lines(found, unfolded=args.all))


def _lines(found: Impact, *, unfolded: bool) -> Iterator[str]:
    for touched in found.records if unfolded else found.to_decide:
        yield from (*_entry(touched), "")
    if unfolded and found.fixes:
        yield f"{bold('Past fixes whose lines this rewrites')} {dim(f'({UNVERIFIED})')}"
        for fix in found.fixes:
            yield from (*explained(fix.past, f"was at {', '.join(fix.places)}"), "")
    if unfolded and found.note:
        yield dim(found.note)
    for file in found.unexamined:
        yield f"{bold(one_line(file.path))}: {yellow(file.message)}"
    is_all = unfolded or not (found.folded or found.fixes)
    yield tally(found) if is_all else f"{tally(found)}{_minor(found)} {dim('--all lists them.')}"


def _minor(found: Impact) -> str:
    """A few records whose own code changed, since about one such change in eight does matter."""
    records = [t.view.record for t in found.folded if t.effects[0].how == How.CODE_CHANGED]
    more = ", …" if records[_NAMED:] else "."
    return f" Minor: {', '.join(map(named, records[:_NAMED]))}{more}" if records else ""


def _entry(touched: Touched) -> Iterator[str]:
    """Without its flags, which may be an earlier change's doing."""
    view, record = touched.view._replace(flags=()), touched.view.record
    yield from cards.brief(view, *map(yellow, doings(touched)))
    if touched.is_proposal:
        yield from (f"  {name}: {one_line('; '.join(values))}" for name, values in terms(view))
    why = record.body if touched.is_proposal else reason(record)
    yield from (f"  {line}".rstrip() for line in why.splitlines())
