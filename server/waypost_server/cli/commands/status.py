"""`status` and `doctor`: what is stored, and whether it is sound."""

from collections import Counter
from collections.abc import Iterator

from waypost.layout import find_layout
from waypost.operations.hook_errors import last_failure
from waypost.operations.maintenance import Report, Symptom, diagnose
from waypost.operations.status import status
from waypost.plural import count
from waypost.values.record import Status, kind_label
from waypost_server.cli import cards
from waypost_server.cli.command import Call, Reply, command, flag
from waypost_server.cli.terminal import bold, green, red, yellow
from waypost_server.integrations.status import Installed, installed

_SHOWN_OF_A_KIND = 10


@command(examples=["waypost status"])
def status_(call: Call) -> Reply:
    found = status(call.project)
    counts, tasks = found.counts, found.tasks
    kinds = [f"{kind_label(kind).lower()} {number:,}" for kind, number in counts.kinds.items()]
    others = [f"{name} {n:,}" for name, n in counts.statuses.items() if name != Status.VERIFIED]
    facts = cards.fields(
        ("branch", [found.branch]),
        ("main line", found.main_line.split("/", 2)[2:]),
        ("verified", [", ".join(kinds) or "none yet"]),
        ("others", [", ".join(others)]),
        ("task", [task.title or task.context for task in tasks]),
        ("activity", ["on" if found.records_activity else "off"]),
    )
    wanted = [*(yellow(str(problem)) for problem in counts.problems), *map(str, found.attention)]
    lines = [bold(str(found.root)), *facts, *([""] if wanted else []), *wanted]
    return Reply(found.to_json(), lines)


@command(
    flag("--fix", "salvage a damaged journal, keeping the damaged file; never changes a status"),
    flag("--rebuild", "build the index again from the cards and the journal"),
    examples=["waypost doctor", "waypost doctor --fix"],
)
def doctor(call: Call) -> Reply:
    """It exits 1 for a damaged store, card or setting. Advice does not fail it."""
    project = call.project
    report = diagnose(project, fix=call.args.fix, rebuild=call.args.rebuild)
    hosts, failure = installed(project.root), last_failure(find_layout(project.root))
    report.symptoms.extend(
        Symptom("integration", f"{host.host}: {host.problem}") for host in hosts if host.problem
    )
    if failure:
        message = f"The {failure.host} hook last failed, harmlessly, at {failure.time}"
        report.symptoms.append(Symptom("hook-failure", f"{message}: {failure.cause}"))
    data = report.to_json() | {
        "integrations": [host._asdict() for host in hosts],
        "last_hook_failure": failure and failure._asdict(),
    }
    agents = [_set_up_for(host) for host in hosts if host.hooks or host.mcp]
    return Reply(data, _lines(report, agents), status=0 if report.healthy else 1)


def _set_up_for(host: Installed) -> str:
    parts = [name for name, is_there in (("hooks", host.hooks), ("MCP", host.mcp)) if is_there]
    return f"{host.host} ({' and '.join(parts)})"


def _lines(report: Report, agents: list[str]) -> Iterator[str]:
    yield from (f"{green('fixed:')} {repair}" for repair in report.repairs)
    if report.counts:
        statuses = [f"{number:,} {status}" for status, number in report.counts.statuses.items()]
        yield from cards.fields(
            ("journal", [f"{count(report.events, 'event')}; the chain is sound"]),
            ("index", ["matches the cards and the journal"]),
            ("records", [", ".join(statuses) or "none yet"]),
            ("agents", [", ".join(agents) or "none set up; see `waypost integrate --help`"]),
        )
        yield ""
    seen: Counter[str] = Counter()
    for symptom in sorted(report.symptoms, key=lambda symptom: not symptom.fails):
        seen[symptom.code] += 1
        if seen[symptom.code] <= _SHOWN_OF_A_KIND:
            yield f"{red('fault:') if symptom.fails else yellow('advice:')} {symptom.message}"
    if hidden := sum(max(number - _SHOWN_OF_A_KIND, 0) for number in seen.values()):
        yield f"{hidden:,} more like these are in `waypost doctor --json`."
    if not report.symptoms:
        yield green("All is well.")
