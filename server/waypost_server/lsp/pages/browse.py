"""All of a project's records, in groups that narrow the list."""

from attrs import asdict, frozen

from waypost.errors import InputError
from waypost.operations.browse import Browsed, Facet, Wanted, browse
from waypost.plural import count
from waypost.records.record import kind_label
from waypost_server.lsp import offers
from waypost_server.lsp.call import Call
from waypost_server.lsp.markdown import literal
from waypost_server.lsp.page import Aside, Page, Row, Section
from waypost_server.lsp.pages import record

# A group that is longer has a page of its own.
_ROWS_IN_A_GROUP = 25
_ROWS = 500
_GROUPS = 40


@frozen
class Arguments:
    query: str = ""
    kind: str | None = None
    status: str | None = None
    tag: str | None = None
    folder: str | None = None
    group_by: str | None = None

    @property
    def wanted(self) -> Wanted:
        return Wanted(self.query, self.kind, self.status, self.tag, self.folder)

    @property
    def facet(self) -> Facet | None:
        if self.group_by is not None and self.group_by not in tuple(Facet):
            raise InputError("usage", f"Records are grouped by one of {', '.join(Facet)}.")
        return Facet(self.group_by) if self.group_by else None


def group_label(facet: Facet | None, value: str) -> str:
    return kind_label(value) if facet in (Facet.KIND, Facet.STATUS) else value


async def page(call: Call) -> Page:
    given = call.arguments(Arguments)
    narrowed = {key: value for key, value in asdict(given).items() if value and key != "group_by"}
    facet = given.facet or (None if narrowed else Facet.KIND)
    found = await call.run(browse, given.wanted, 0 if facet else _ROWS, facet)
    facts = [count(found.total, "record"), *(f"{key}: {value}" for key, value in narrowed.items())]
    buttons = [
        offers.page(f"By {other}", "browse", f"Group by {other}", **narrowed, groupBy=other)
        for other in Facet
        if other != facet and other not in narrowed
    ]
    buttons += [offers.page("All records", "browse")] if narrowed else []
    rows = [] if facet else _rows(found)
    sections = [Section("# Records", [Aside(literal(" · ".join(facts))), *rows], buttons)]
    for number, (value, _) in enumerate(found.groups if facet else ()):
        only = {str(facet): value}
        limit = _ROWS_IN_A_GROUP if number < _GROUPS else 0
        group = await call.run(browse, given.wanted._replace(**only), limit)
        rest = offers.page(f"Only {value}", "browse", **narrowed | only)
        heading = f"## {literal(group_label(facet, value))} ({group.total})"
        sections.append(Section(heading, _rows(group, rest)))
    return Page("Records", sections)


def _rows(found: Browsed, rest: offers.Offer | None = None) -> list[Row]:
    left_out = found.total - len(found.records)
    more = [Row(f"{left_out:,} more" + ("" if rest else ": narrow the list to see them"), rest)]
    return [*map(record.row, found.records), *(more if left_out else ())]
