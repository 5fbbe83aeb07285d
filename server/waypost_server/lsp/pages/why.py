"""Why some lines are as they are: the dead ends that warn there, the records, then history."""

from textwrap import dedent

from waypost.operations.buffers import proposed_in
from waypost.operations.why import Why, WhyRequest, why
from waypost.present.records import BACK_HERE
from waypost.text.source import SourceText
from waypost.values.pin import Place
from waypost_server.lsp.call import Call
from waypost_server.lsp.page import Aside, Block, Page, Section
from waypost_server.lsp.pages import history, record
from waypost_server.markdown import fenced, literal

_QUOTED_LINES = 4
_QUOTED_CHARS = 200


async def asked(call: Call, *, history: bool = True) -> Why:
    request = WhyRequest(call.required_selection(), call.buffer, history)
    if not history:
        return await call.run(why, request)
    return await call.session.search(lambda project, stop: why(project, request, stop))


async def page(call: Call) -> Page:
    found = await asked(call)
    place = found.place
    folder, _, name = str(place).rpartition("/")
    title = f"Why {name}"
    lead: list[Block] = [Aside(literal(f"In {folder}"))] if folder else []
    lead.append(_quoted(found.source, place))
    if not found.records:
        lead.append(f"Nothing is recorded about {'these lines' if place.start else 'this file'}.")
    sections = [Section(f"# {literal(title)}", lead)]
    for view in found.here:
        notes = [f"**{BACK_HERE}**"] if found.is_back(view) else []
        sections.append(record.in_brief(call, view, notes))
    where = {name: call.address.get(name) for name in ("uri", "range", "anchor")}
    sections += history.sections(found.history, [view.record for view in found.records], where)
    sections += [record.in_brief(call, view) for view in await call.run(proposed_in, place.path)]
    others = {"About the whole file": found.wider, "Elsewhere in this file": found.elsewhere}
    sections += [
        Section(f"## {heading}", list(map(record.row, views)))
        for heading, views in others.items()
        if views
    ]
    return Page(title, sections)


def _quoted(source: SourceText | None, place: Place) -> str:
    lines = source.safe_lines[place.start - 1 : place.end] if source and place.start else []
    shown = [line[:_QUOTED_CHARS] for line in lines[:_QUOTED_LINES]]
    text = dedent("\n".join(shown)) + ("\n…" if len(lines) > len(shown) else "")
    return fenced(text) if text.strip() else ""
