"""Records as the rows of a client's lists, each with the actions that would work on it."""

from collections.abc import Sequence

from attrs import frozen

from waypost.operations.browse import Facet, browse, groups
from waypost.operations.buffers import proposed_in
from waypost.operations.drafts import broken_cards
from waypost.operations.review import inbox
from waypost.operations.why import WhyRequest, why
from waypost.present.records import caption, place_text, summary
from waypost.privacy.display import one_line
from waypost.values.record import View
from waypost_server.arguments import Count
from waypost_server.lsp import offers
from waypost_server.lsp.call import Call, Json, NoArguments, command
from waypost_server.lsp.pages.browse import Arguments, group_label
from waypost_server.lsp.protocol import LongList

_SUMMARY_CHARS = 240
_ROWS = Count(500)


@frozen
class BrowseArguments(Arguments):
    limit: Count = _ROWS


@command("internal.browse", BrowseArguments)
async def browse_(call: Call, given: BrowseArguments) -> Json:
    found = await call.run(browse, given.wanted, given.limit)
    return {"rows": [_row(call, view) for view in found.records], "total": found.total}


@command("internal.groups", Arguments)
async def groups_(call: Call, given: Arguments) -> list[Json]:
    facet = given.facet or Facet.KIND
    found = await call.run(groups, given.wanted, facet, 0)
    return [
        {"value": value, "label": group_label(facet, value), "count": group.total}
        for value, group in found.items()
    ]


@command("internal.inFile", NoArguments)
async def in_file(call: Call, _: NoArguments) -> Json:
    """The records about a file, and those that it is the card or the source of."""
    place = call.required_selection()
    found = await call.run(why, WhyRequest(place, call.buffer, history=False))
    open_here = (
        buffer for buffer in list(call.session.buffers.values()) if buffer.path == place.path
    )
    held = [view for buffer in open_here for view in (await call.session.marks_of(buffer)).held]
    views = [*found.records, *await call.run(proposed_in, place.path)]
    return {"rows": [_row(call, v) for v in views], "held": [_row(call, v) for v in held]}


@command("internal.inbox", NoArguments)
async def inbox_(call: Call, _: NoArguments) -> Json:
    root = call.session.root
    drafts = [
        {"title": draft.title, "file": str(draft.file)}
        | {
            "offers": {
                "open": draft.opening.to_json(root),
                "discard": draft.discarding.to_json(root),
            }
        }
        for draft in call.server.drafts.unfinished(call.session)
    ]
    found = await call.run(inbox)
    rows = LongList(_row(call, item.view, item.reasons) for item in found.items)
    twins = LongList(_row(call, item.view, item.reasons) for item in found.duplicates)
    faults = [
        {"id": id, "reason": problem.message, "path": problem.path, "line": problem.line}
        | {"offers": {"open": offers.mending(problem).to_json(root)}}
        for id, problem in (await call.run(broken_cards)).items()
    ]
    return {
        "broken": faults,
        "rows": rows,
        "drafts": drafts,
        "duplicates": twins,
        "confirmLow": call.bound(offers.CONFIRM_LOW).to_json(root),
    }


def _row(call: Call, view: View, reasons: Sequence[str] = ()) -> Json:
    record, pairs = view.record, list(zip(view.record.pins, view.placements, strict=True))
    placed = next((placed for _, placed in pairs if placed.path), None)
    offered = {"open": offers.opening(record)} | call.offers_for(view)
    return {
        "id": record.id,
        "kind": record.kind,
        "label": record.label,
        "title": record.title,
        "status": record.status,
        "priority": view.priority,
        "caption": caption(view),
        "summary": summary(record.body) or one_line(record.body, _SUMMARY_CHARS),
        "reasons": list(reasons or (flag.message for flag in view.flags)),
        "places": [place_text(*pair) for pair in pairs],
        "path": placed.path if placed else view.entry.path,
        "line": (placed and placed.start) or 1,
        "source": view.entry.path if view.entry.path == record.origin.path else None,
        "offers": {
            name: call.bound(offer).to_json(call.session.root) for name, offer in offered.items()
        },
    }
