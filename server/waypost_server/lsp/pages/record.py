"""A record in full: its text, its code, its links, the evidence for it, and its history."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence

from attrs import frozen

from waypost.operations import show
from waypost.operations.document import document
from waypost.present import proposals
from waypost.present.records import (
    NO_LONGER_IN_GIT,
    caption,
    headline,
    outdated_citations,
    place_text,
    relation_words,
)
from waypost.values.pin import PinState
from waypost.values.record import AuditEntry, Link, Status, View
from waypost_server.arguments import Texts
from waypost_server.lsp import offers
from waypost_server.lsp.call import Call
from waypost_server.lsp.page import Aside, Block, Page, Row, Section
from waypost_server.markdown import code, fenced, literal, safe, shortened


@frozen
class One:
    id: str


@frozen
class Several:
    ids: Texts


async def one(call: Call) -> Page:
    from waypost_server.lsp.pages.prose import prose_of  # its parsers would slow the server's start

    details = await call.run(show.details, show.ShowRequest(call.arguments(One).id, history=True))
    whole = await call.run(document, details.view.entry)
    text, label = await asyncio.to_thread(prose_of, whole, details.view.record.title)
    return page_of(call, details, text if text.text else "", label, whole.recognises)


def page_of(
    call: Call,
    details: show.Details,
    text: Block | None = None,
    label: str = "",
    recognises: str = "",
) -> Page:
    """Without a `text` it has the record's body, as the JSON does."""
    view, record = details.view, details.view.record
    changes, tried = details.changes, details.attempt
    blocks = [
        Aside(literal(" · ".join(filter(None, (label, *_standing(view)))))),
        *flags(view),
        _proposal(view),
        literal(f"{record.status.capitalize()}: {record.status_reason}")
        if record.status_reason and not view.entry.is_leaving
        else "",
        safe(record.body, 1) if text is None else text,
        *_under("Applies when", (Row(literal(phrase)) for phrase in record.when)),
        *_under("What changed since it was verified", _changes(view, changes)),
        *(_under(literal(tried.caption), diffs([tried.whole])) if tried else ()),
        *_under("Code", _places(view)),
        *_under("Links", _links(view, details.linked_from, details.linked)),
        *_under("Evidence", _evidence(view, recognises)),
        *_under("History", map(_step, reversed(details.history or ()))),
        Aside(f"Id: {code(record.id)}"),
    ]
    buttons = call.offers_for(view)
    if not changes:
        buttons.pop("changes", None)
    heading = f"# {literal(headline(record))}"
    return Page(record.title, [Section(heading, blocks, list(buttons.values()))])


async def several(call: Call) -> Page:
    views = await call.run(show.get_many, call.arguments(Several).ids)
    return Page("Records", [Section("# Records"), *(in_brief(call, view) for view in views)])


def in_brief(
    call: Call, view: View, notes: Sequence[str] = (), more: Iterable[Block] = ()
) -> Section:
    """A record among others, under what there is to note about it: by default, its flags."""
    body, buttons = shortened(view.record.body), call.offers_for(view)
    needs_judging = view.flags or view.record.status == Status.CANDIDATE
    blocks = [
        *(notes or flags(view)),
        _proposal(view),
        *map(literal, outdated_citations(view)),
        safe(body, 2),
        "…" if body != view.record.body else "",
        *more,
        *_places(view),
        *(_source(view) if view.record.origin.type == "manifest" else ()),
    ]
    return Section(
        f"## {literal(headline(view.record))}",
        blocks,
        [*(buttons.values() if needs_judging else ()), offers.opening(view.record)],
    )


def row(view: View, lead: str = "") -> Row:
    """A record in a list."""
    text = f"{literal(view.record.title)} ({caption(view).lower()})"
    return Row(text, offers.opening(view.record), lead)


def flags(view: View) -> list[str]:
    return [f"**{flag.priority.label}:** {safe(flag.message)}." for flag in view.flags]


def diffs(changes: Iterable[str]) -> list[str]:
    return [fenced(diff.rstrip("\n"), "diff") for diff in changes]


def _standing(view: View) -> Iterator[str]:
    record = view.record
    yield record.status.capitalize()
    yield proposals.standing(view.entry)
    yield from ["private"] if view.entry.private else ()
    yield from [record.created] if record.created else ()
    yield from [", ".join(record.tags)] if record.tags else ()


def _proposal(view: View) -> str:
    entry = view.entry
    if entry.unconfirmed:
        return proposals.UNCONFIRMED
    reason = view.record.status_reason if entry.is_leaving else ""
    why = reason and f'The reason: "{reason}".'
    sentences = (proposals.what_merging_does(entry), why, proposals.how_to_decline(entry))
    return literal(" ".join(sentences))


def _under(heading: str, blocks: Iterable[Block]) -> list[Block]:
    blocks = list(blocks)
    return [f"## {heading}", *blocks] if blocks else []


def _changes(view: View, changes: Sequence[str]) -> list[str]:
    if changes or not any(flag.is_about_a_pin for flag in view.flags):
        return diffs(changes)
    return [NO_LONGER_IN_GIT]


def _places(view: View) -> Iterator[Row]:
    for pin, placed in zip(view.record.pins, view.placements, strict=True):
        link = None
        if placed.path and placed.state != PinState.UNAVAILABLE:
            link = offers.going_to(placed.path, placed.start)
        yield Row(code(place_text(pin, placed)), link)
    yield from (Row(code(glob), lead="Any file of ") for glob in view.record.scope)


def _links(view: View, inward: Sequence[Link], others: dict[str, View]) -> Iterator[Row]:
    named = [(relation_words(link.relation), link.target) for link in view.record.links]
    named += [(relation_words(link.relation, backwards=True), link.target) for link in inward]
    for relation, id in dict.fromkeys(named):
        absent = Row(f"{code(id)} (not in this checkout)", lead=f"{relation}: ")
        yield row(others[id], f"{relation}: ") if id in others else absent


def _source(view: View) -> Iterator[Row]:
    origin = view.record.origin
    if view.entry.path and view.entry.path == origin.path:
        yield Row(code(origin.path), offers.going_to(origin.path, 1), "Read from ")
    elif origin.path:
        link = offers.going_to(origin.path, 1) if origin.type == "manifest" else None
        yield Row(code(origin.path), link, "Taken from ")
    elif origin.type == "manifest":
        yield Row("Proposed from the project's folders")


def _evidence(view: View, recognises: str) -> Iterator[Row]:
    record, origin = view.record, view.record.origin
    yield from _source(view)
    if origin.type == "agent":
        yield Row("Proposed by an agent")
    if origin.attempt:
        yield Row(code(origin.attempt[:10]), lead="Tried in commit ")
    if origin.commit:
        lead = "Reverted in commit " if origin.type == "revert" else "Explained in commit "
        yield Row(code(origin.commit[:10]), lead=lead)
    if record.fingerprint:
        yield Row(literal(recognises or "the code that failed"), lead="It recognises ")
    yield from (Row(code(pattern), lead="It warns about ") for pattern in record.patterns)
    yield from (Row(code(error), lead="It answers the error ") for error in record.errors)


def _step(step: AuditEntry) -> Row:
    who = f" ({step.actor})" if step.actor else ""
    return Row(literal(step.action + who), lead=f"{step.time[:10]} ")
