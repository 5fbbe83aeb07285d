"""Why some lines are as they are: the dead ends that warn there, the records, then history."""

from textwrap import dedent

from waypost.history.answer import History, PastCommit
from waypost.operations import check, places, show
from waypost.operations.why import history, why
from waypost.pins.pin import Place
from waypost.records.record import Kind, View
from waypost_server.lsp.call import Call
from waypost_server.lsp.offers import Offer
from waypost_server.lsp.page import Aside, Block, Page, Section
from waypost_server.lsp.pages import record
from waypost_server.lsp.text import Lines
from waypost_server.markdown import fenced, literal, safe

_QUOTED_LINES = 4
_QUOTED_CHARS = 200


async def history_at(call: Call, place: Place) -> History:
    buffer = call.buffer
    return await call.session.search(lambda project, stop: history(project, place, buffer, stop))


async def page(call: Call) -> Page:
    place = call.required_selection()
    warning = await _warning_at(call, place)
    warned = {view.record.id for view in warning}
    here = (await call.run(why, place, call.buffer)).records
    past = await history_at(call, place)
    folder, _, name = str(place).rpartition("/")
    title = f"Why {name}"
    lead: list[Block] = [Aside(literal(f"In {folder}"))] if folder else []
    lead.append(await _quoted(call, place))
    if not (warning or here):
        lead.append(f"Nothing is recorded about {'these lines' if place.start else 'this file'}.")
        if elsewhere := (await call.run(why, Place(place.path))).records:
            lead += ["Elsewhere in this file:", *map(record.row, elsewhere)]
    note = "**This code brings a dead end back.**"
    sections = [
        Section(f"# {literal(title)}", lead),
        *(record.in_brief(call, view, [note]) for view in warning),
        *(record.in_brief(call, view) for view in here if view.record.id not in warned),
    ]
    if past.commits or past.note:
        about = Aside("Quoted from git. Nobody has verified it.")
        sections.append(Section("## History", [about, literal(past.note or "")]))
    recorded = {view.record.origin.commit for view in here}
    sections += [_commit(call, commit, commit.commit in recorded) for commit in past.commits]
    return Page(title, sections)


async def _warning_at(call: Call, place: Place) -> list[View]:
    found = await call.run(check.text, place.path, call.buffer.text if call.buffer else None)
    asked = place.start and place.end and Lines(place.start, place.end)
    ids = (f.id for f in found.findings if not asked or asked.touches(Lines(f.start, f.end)))
    return await call.run(show.get_many, list(dict.fromkeys(ids)))


async def _quoted(call: Call, place: Place) -> str:
    source = await call.run(places.text_of, place.path, call.buffer)
    lines = source.safe_lines[place.start - 1 : place.end] if source and place.start else []
    shown = [line[:_QUOTED_CHARS] for line in lines[:_QUOTED_LINES]]
    text = dedent("\n".join(shown)) + ("\n…" if len(lines) > len(shown) else "")
    return fenced(text) if text.strip() else ""


def _commit(call: Call, past: PastCommit, is_recorded: bool) -> Section:
    facts = [past.date, past.author, past.short_id, *past.issues]
    facts += ["a revert"] if past.revert else []
    facts += ["changed the lines around"] if past.nearby else []
    facts += [f"explained by the merge {past.merge[:10]}"] if past.merge else []
    where = {name: call.address.get(name) for name in ("uri", "range")}
    buttons = [
        Offer(
            f"Record as {what}",
            "add",
            {"kind": kind, "from": past.commit, **where},
            f"Record commit {past.short_id} as {what}",
        )
        for kind, what in ((Kind.DECISION, "a decision"), (Kind.KNOWLEDGE, "knowledge"))
    ]
    blocks: list[Block] = [Aside(literal(" · ".join(facts))), safe(past.reason, 3)]
    return Section(f"### {literal(past.subject)}", blocks, () if is_recorded else buttons)
