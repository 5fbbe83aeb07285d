"""Why some lines are as they are: the dead ends that warn there, the records, then history."""

from textwrap import dedent

from waypost.operations.why import Why, WhyRequest, why
from waypost.present.history import commit_facts
from waypost.present.records import BACK_HERE
from waypost.text.source import SourceText
from waypost.values.history import PastCommit
from waypost.values.pin import Place
from waypost.values.record import Kind
from waypost_server.lsp.call import Call
from waypost_server.lsp.offers import Offer
from waypost_server.lsp.page import Aside, Block, Page, Section
from waypost_server.lsp.pages import record
from waypost_server.markdown import fenced, literal, safe

_QUOTED_LINES = 4
_QUOTED_CHARS = 200


async def asked(call: Call, *, history: bool = True) -> Why:
    request = WhyRequest(call.required_selection(), call.buffer, history)
    if not history:
        return await call.run(why, request)
    return await call.session.search(lambda project, stop: why(project, request, stop))


async def page(call: Call) -> Page:
    found = await asked(call)
    place, here, past = found.place, found.records, found.history
    folder, _, name = str(place).rpartition("/")
    title = f"Why {name}"
    lead: list[Block] = [Aside(literal(f"In {folder}"))] if folder else []
    lead.append(_quoted(found.source, place))
    if not here:
        lead.append(f"Nothing is recorded about {'these lines' if place.start else 'this file'}.")
    if found.elsewhere:
        lead += ["Elsewhere in this file:", *map(record.row, found.elsewhere)]
    sections = [Section(f"# {literal(title)}", lead)]
    for view in here:
        notes = [f"**{BACK_HERE}**"] if found.is_back(view) else []
        sections.append(record.in_brief(call, view, notes))
    if past.commits or past.note:
        about = Aside("Quoted from git. Nobody has verified it.")
        sections.append(Section("## History", [about, literal(past.note or "")]))
    recorded = {view.record.origin.commit for view in here}
    sections += [_commit(call, commit, commit.commit in recorded) for commit in past.commits]
    return Page(title, sections)


def _quoted(source: SourceText | None, place: Place) -> str:
    lines = source.safe_lines[place.start - 1 : place.end] if source and place.start else []
    shown = [line[:_QUOTED_CHARS] for line in lines[:_QUOTED_LINES]]
    text = dedent("\n".join(shown)) + ("\n…" if len(lines) > len(shown) else "")
    return fenced(text) if text.strip() else ""


def _commit(call: Call, past: PastCommit, is_recorded: bool) -> Section:
    facts = [*commit_facts(past), past.short_id]
    facts += ["a revert"] if past.revert else []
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
