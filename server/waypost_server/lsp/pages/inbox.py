"""What waits for a person, each item with enough to judge it where it stands."""

from waypost.operations.drafts import broken_cards
from waypost.operations.review import attempt_diff, code_changes, inbox
from waypost.plural import count
from waypost.values.record import Priority
from waypost.values.review import InboxItem
from waypost_server.lsp import offers
from waypost_server.lsp.call import Call
from waypost_server.lsp.page import Aside, Page, Row, Section
from waypost_server.lsp.pages import broken, record
from waypost_server.markdown import literal

# The evidence for each costs a run of git.
_IN_FULL = 30


async def page(call: Call) -> Page:
    items, twins, _ = await call.run(inbox)
    pressing = [item for item in items if item.view.priority != Priority.LOW]
    low = [item.view for item in items if item.view.priority == Priority.LOW]
    lead = Aside(f"{count(len(pressing), 'record')} to review")
    faults = list(map(broken.row, (await call.run(broken_cards)).values()))
    nothing = "" if faults else "Nothing to review."
    sections = [Section("# Inbox", [lead if pressing else nothing], [offers.TEND] if items else [])]
    if faults:
        sections.append(Section("## Broken cards", faults))
    sections += [await _item(call, item) for item in pressing[:_IN_FULL]]
    if later := pressing[_IN_FULL:]:
        sections.append(Section("## And after those", [record.row(item.view) for item in later]))
    if low:
        about = Aside("Their code changed, but nothing that they speak of.")
        rows = map(record.row, low)
        sections.append(Section("## Minor changes", [about, *rows], [offers.CONFIRM_LOW]))
    if drafts := call.server.drafts.unfinished(call.session):
        waiting = [Row(literal(draft.title), draft.opening) for draft in drafts]
        sections.append(Section("## Unfinished drafts", waiting))
    if twins:
        sections.append(Section("## Near-duplicates", list(map(_repeat, twins))))
    return Page("Inbox", sections)


def _repeat(item: InboxItem) -> Row:
    repeating = item.view.record
    return Row(literal(f"{repeating.title}: {item.reasons[0]}"), offers.opening(repeating))


async def _item(call: Call, item: InboxItem) -> Section:
    view = item.view
    notes = [] if view.flags else [literal(f"{r[:1].upper()}{r[1:]}.") for r in item.reasons]
    evidence = record.diffs(await call.run(code_changes, view, code_only=True))
    if not view.flags and (tried := await call.run(attempt_diff, view)):
        evidence += [literal(f"{tried.caption}:"), *record.diffs([tried.short])]
    return record.in_brief(call, view, notes, evidence)
