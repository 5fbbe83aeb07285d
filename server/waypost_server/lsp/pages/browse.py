"""All of a project's records, in groups that narrow the list."""

from attrs import asdict, frozen

from waypost.errors import InputError
from waypost.operations.browse import Browsed, Facet, Wanted, browse, groups
from waypost.values.record import kind_label
from waypost_server.lsp import offers
from waypost_server.lsp.call import Call
from waypost_server.lsp.page import Aside, Block, Page, Row, Section
from waypost_server.lsp.pages import record
from waypost_server.markdown import literal

# On one page. A group that does not fit has a page of its own.
_ROWS = 400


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
    buttons = [
        offers.page(f"By {other}", "browse", f"Group by {other}", **narrowed, groupBy=other)
        for other in Facet
        if other != facet and other not in narrowed
    ]
    buttons += [offers.page("All records", "browse")] if narrowed else []
    about = Aside(literal(" · ".join(f"{key}: {value}" for key, value in narrowed.items())))
    blocks: list[Block] = [about] if narrowed else []
    grouped = await call.run(groups, given.wanted, facet, _ROWS) if facet else {}
    if not grouped:
        blocks += _rows(await call.run(browse, given.wanted, _ROWS)) or ["No record matches."]
    sections = [Section("# Records", blocks, buttons)]
    for value, group in grouped.items():
        rest = offers.page(f"Only {value}", "browse", **narrowed | {str(facet): value})
        heading = f"## {literal(group_label(facet, value))} ({group.total})"
        sections.append(Section(heading, _rows(group, rest)))
    return Page("Records", sections)


def _rows(found: Browsed, rest: offers.Offer | None = None) -> list[Row]:
    left_out = found.total - len(found.records)
    more = [Row(f"{left_out:,} more" + ("" if rest else ": narrow the list to see them"), rest)]
    return [*map(record.row, found.records), *(more if left_out else ())]
