"""`init`: set up a repository, and find what it already remembers."""

from collections import Counter
from collections.abc import Iterator

from waypost.errors import InputError
from waypost.operations import init
from waypost.plural import count
from waypost.values.record import Record, kind_label
from waypost_server.cli import cards, terminal
from waypost_server.cli.command import Call, Reply, arg, command, flag, many
from waypost_server.cli.terminal import bold, cyan, dim


@command(
    many("--adr", "PATH", "read the decision records in this folder or log, and look for no other"),
    flag("--no-mine", "do not look for reverted commits"),
    flag("--guided", "ask what the project is, its stage, and what comes next"),
    arg("--answers", metavar="FILE", help="take those as `what`, `stage` and `next` from a file"),
    examples=[
        "waypost init",
        "waypost init --adr docs/decisions --no-mine",
        "waypost init --guided",
    ],
)
def init_(call: Call) -> Reply:
    """Running it again is safe, and adds only what is new."""
    request = init.InitRequest(call.folder, call.args.adr, _described(call), not call.args.no_mine)
    root, created, found, activity = done = init.init(request, "cli", call.progress)
    opening = f"Set up {root}." if created else f"{root} was set up already."
    return Reply(done.to_json(), [bold(opening), *_report(found, bool(created), activity)])


def _described(call: Call) -> Record | None:
    if call.args.answers is None and not call.args.guided:
        return None
    if call.args.answers is not None:
        return init.describe_from_file(call.folder / call.args.answers)
    if call.json:
        raise InputError("usage", "With --json nothing is asked.", "Give --answers FILE instead.")
    return init.describe_from_questions(terminal.ask)


def _report(found: init.Survey, is_new: bool, activity: bool) -> Iterator[str]:
    if is_new:
        yield "Commit .waypost/ and .waypostignore to share the memory with your team."
    if activity:
        yield "Activity is on: changed paths, branches and commits, never content, on this machine."
        yield dim("`waypost config activity.enabled false` turns it off for you.")
    kinds = Counter(kind_label(entry.record.kind).lower() for entry in found.proposed)
    binding = sum(entry.active for entry in found.adrs)
    adrs = f"{len(found.adrs):,} in {', '.join(found.adr_folders)}; {binding:,} in force"
    facts = cards.fields(
        ("ADRs", [adrs if found.adrs else ""]),
        ("not read", [f"{f}: `waypost init --adr {f}` adds it" for f in found.other_folders]),
        ("proposed", [", ".join(count(number, kind) for kind, number in kinds.items())]),
        ("not proposed", _not_proposed(found)),
        (
            "project",
            [f"{found.project.record.title} ({found.project.path})" if found.project else ""],
        ),
        ("can import", [f"{store.name} ({store.tool})" for store in found.stores]),
    )
    yield ""
    yield from list(facts) or [f"Found nothing {'to start from' if is_new else 'new'}."]
    yield ""
    yield f"Next: {cyan(f'`{found.next_step.command}`')} {found.next_step.why}."


def _not_proposed(found: init.Survey) -> Iterator[str]:
    if found.other_reverts:
        reverts = count(found.other_reverts, "revert")
        yield f"{reverts}, mostly for want of a reason or a place: `waypost mine` offers those"
    if found.undescribed_modules:
        yield f"{count(found.undescribed_modules, 'module')} with no description"
