"""`compile`: a small context for an agent."""

import argparse
import sys
from collections.abc import Iterator

from waypost.operations.compile import compile_context
from waypost.values.manifest import Manifest
from waypost.values.request import LIMITED, SCENARIOS, Request
from waypost_server.cli import terminal
from waypost_server.cli.command import PLACE_HELP, Call, Reply, arg, command, flag, many
from waypost_server.cli.terminal import bold, dim


def _amount(text: str) -> int:
    if not (text.isdecimal() and len(text) < 12):
        raise argparse.ArgumentTypeError(f'"{text}" is not a whole number')
    return int(text)


def _limit(text: str) -> tuple[str, int]:
    section, equals, amount = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f'"{text}" is not like knowledge=5')
    return section, _amount(amount)


@command(
    arg("query", metavar="QUERY", nargs="*", help="the task, a question, or a pasted error"),
    many("--at", "PLACE", PLACE_HELP),
    arg("--scope", metavar="GLOB", help="leave out what is tied only to other paths"),
    arg("--scenario", metavar="S", help=", ".join(SCENARIOS)),
    arg("--context", metavar="NAME", help="which of several parallel tasks this is for"),
    arg("--max-chars", metavar="N", type=_amount, help="the budget (4000)"),
    arg("--max-tokens", metavar="N", type=_amount, help="a budget in cautiously estimated tokens"),
    arg(
        "--limit",
        metavar="SECTION=N",
        type=_limit,
        action="append",
        default=[],
        help=f"at most N items in {', '.join(LIMITED)} (repeatable)",
    ),
    flag("--explain", "say why each record is in or out"),
    examples=[
        'waypost compile "fix the retries" --at src/pay.py',
        "waypost compile --scenario resume --max-tokens 800",
    ],
)
def compile_(call: Call) -> Reply:
    """With no query it works from your changed files and your checkpoint.
    With nothing to give, it says so on stderr."""
    args, project = call.args, call.project
    manifest = compile_context(
        project,
        Request(
            query=" ".join(args.query),
            at=call.asked_about(args.at),
            scope=args.scope,
            scenario=args.scenario,
            context=args.context,
            max_chars=args.max_chars,
            max_tokens=args.max_tokens,
            limits=dict(args.limit),
        ),
    )
    if not (manifest.text or manifest.sections or args.json):
        terminal.say(dim("Nothing recorded bears on that."), sys.stderr)
    lines = [manifest.text, *(_explained(manifest) if args.explain else ())]
    return Reply(manifest.to_json(), "\n".join(lines).strip())


def _explained(manifest: Manifest) -> Iterator[str]:
    intent = manifest.intent
    places = f", at {', '.join(intent.places[:5])}" if intent.places else ""
    used = f"{len(manifest.text):,} of {manifest.max_chars:,} characters"
    yield from ("", f"Scenario {intent.scenario}{places}; {used}.")
    if manifest.selected:
        yield bold("Included")
        yield from (
            f"  {s.id} {dim(f'({s.detail})')}: {'; '.join(s.reasons)}" for s in manifest.selected
        )
    if manifest.excluded:
        yield bold("Left out")
        yield from (f"  {item.id}: {item.reason}" for item in manifest.excluded)
