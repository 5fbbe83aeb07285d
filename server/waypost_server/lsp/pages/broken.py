"""In place of a record whose card cannot be read. An older text of it must not be shown."""

from waypost.operations.drafts import broken_cards
from waypost.values.record import Problem
from waypost_server.lsp import offers
from waypost_server.lsp.call import Call
from waypost_server.lsp.page import Page, Row, Section
from waypost_server.markdown import code, literal

HEADING = "This card is broken"


async def problem_of(call: Call, id: str) -> Problem | None:
    return (await call.run(broken_cards)).get(id)


def page(problem: Problem) -> Page:
    return Page(HEADING, [Section(f"# {HEADING}", [row(problem)], [offers.mending(problem)])])


def row(problem: Problem) -> Row:
    text = f"{code(f'{problem.path}:{problem.line}')} {literal(problem.message)}"
    return Row(text, offers.mending(problem))
