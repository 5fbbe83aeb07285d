"""Records and diffs as a person reads them in a terminal."""

from collections.abc import Iterable, Iterator, Sequence

from waypost.present import proposals
from waypost.present.records import outdated_citations, place_text
from waypost.privacy.display import one_line
from waypost.values.history import AttemptDiff
from waypost.values.record import (
    Authority,
    Entry,
    Flag,
    Kind,
    Priority,
    Record,
    Status,
    View,
    record_json,
)
from waypost_server.cli.command import Reply
from waypost_server.cli.terminal import bold, cyan, dim, green, red, yellow

_COLOURS = {Kind.DEADEND: red, Kind.DECISION: green, Kind.RISK: yellow}
_SHOWN_PLACES = 3


def heading(record: Record, standing: str = "") -> str:
    label = _COLOURS.get(record.kind, cyan)(f"{record.label}:")
    standing = standing or ("" if record.status == Status.VERIFIED else record.status)
    return f"{label} {bold(record.title)}{standing and yellow(f' [{standing}]')}"


def flag_line(flag: Flag) -> str:
    colour = yellow if flag.priority == Priority.HIGH else dim
    return f"{colour(f'{flag.priority.label}:')} {flag.message}"


def places(view: View) -> list[str]:
    pins = [place_text(*pair) for pair in zip(view.record.pins, view.placements, strict=True)]
    return [*pins, *view.record.scope]


def brief(view: View, *notes: str) -> Iterator[str]:
    """Two lines, and one more for each reason for review."""
    at = places(view)
    more = [f"+{len(at) - _SHOWN_PLACES} more"] if len(at) > _SHOWN_PLACES else []
    private = ["private"] if view.entry.private else []
    yield heading(view.record, proposals.standing(view.entry))
    yield "  " + dim(" · ".join([view.record.id, *private, *at[:_SHOWN_PLACES], *more]))
    yield from (f"  {flag_line(flag)}" for flag in view.flags)
    yield from (f"  {note}" for note in (*outdated_citations(view), *notes))


def with_body(view: View) -> Iterator[str]:
    return brief(view, *view.record.body.split("\n") if view.record.body else ())


def full(view: View, text: str) -> Iterator[str]:
    entry, record = view.entry, view.record
    yield heading(record, proposals.standing(entry))
    yield from map(flag_line, view.flags)
    if text:
        yield from ("", text)
    yield ""
    origin = [f"{key} {value}" for key, value in record.origin._asdict().items() if value]
    reason = record.status_reason
    yield from fields(
        ("id", [record.id]),
        ("status", [": ".join(filter(None, (record.status, "" if entry.is_leaving else reason)))]),
        ("proposal", _proposal(entry)),
        ("confirmed", record.confirmations),
        ("kept in", [kept_in(view.entry)]),
        ("created", [record.created]),
        ("origin", [", ".join([record.origin.type, *origin[1:]])]),
        ("at", places(view)[: len(record.pins)]),
        ("scope", record.scope),
        ("tags", [", ".join(record.tags)]),
        ("aliases", [", ".join(record.aliases)]),
        ("when", list(record.when)),
        ("links", [f"{link.relation} {link.target}" for link in record.links]),
        ("patterns", [one_line(pattern) for pattern in record.patterns]),
        ("errors", [one_line(error, 120) for error in record.errors]),
        ("code", ["has a fingerprint of the abandoned code"] if record.fingerprint else []),
    )


def _proposal(entry: Entry) -> list[str]:
    if entry.unconfirmed and not entry.is_leaving:
        return [proposals.UNCONFIRMED]
    reason = entry.record.status_reason if entry.is_leaving else ""
    return [reason, proposals.what_merging_does(entry), proposals.how_to_decline(entry)]


def fields(*rows: tuple[str, Iterable[str]]) -> Iterator[str]:
    """Names down the left, each with its values. A name without a value is left out."""
    width = max(len(name) for name, _ in rows)
    for name, values in rows:
        for number, value in enumerate(filter(None, values)):
            yield f"{dim(('' if number else name).ljust(width))}  {value}"


def kept_in(entry: Entry) -> str:
    if entry.authority == Authority.ABSENT:
        return f"not-in-this-checkout: `waypost share {entry.record.id}` writes its card here"
    return entry.path or ("your journal, private" if entry.private else "your journal")


def done(verb: str, view: View, *notes: str) -> Reply:
    """The answer to a command that changed one record."""
    first, *rest = brief(view, *notes)
    return Reply(record_json(view), [f"{verb} {first}", *rest])


def listed(views: Sequence[View], lines: Iterable[str], when_empty: str = "") -> Reply:
    return Reply({"records": [record_json(view) for view in views]}, lines if views else when_empty)


def in_brief(diff: AttemptDiff | None) -> Iterator[str]:
    if diff:
        yield f"  {dim(diff.caption + ':')}"
        yield from coloured(diff.short)


def coloured(diff: str) -> Iterator[str]:
    for line in diff.rstrip("\n").split("\n"):
        yield "    " + {"+": green, "-": red}.get(line[:1], dim)(line)
