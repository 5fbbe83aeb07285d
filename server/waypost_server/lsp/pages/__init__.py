"""The pages. Each is made from an address: the arguments of `waypost.internal.page`.

So a client keeps a page current, and brings it back after a restart, by asking for it again.
"""

import re
from collections.abc import Awaitable, Callable
from typing import Any

from attrs import astuple, frozen

from waypost.errors import InputError
from waypost_server.lsp.call import Call, Json
from waypost_server.lsp.page import Aside, Block, Page, Row, Section
from waypost_server.lsp.pages import (
    agent,
    broken,
    browse,
    context,
    graph,
    inbox,
    output,
    record,
    search,
    task,
    tend,
    why,
)
from waypost_server.lsp.scratch import PageFile
from waypost_server.markdown import literal

_PAGES: dict[str, Callable[[Call], Awaitable[Page]]] = {
    "record": record.one,
    "records": record.several,
    "browse": browse.page,
    "graph": graph.page,
    "why": why.page,
    "inbox": inbox.page,
    "task": task.page,
    "context": context.page,
    "search": search.page,
    "tend": tend.page,
    "agent": agent.page,
    "output": output.page,
}


@frozen
class Address:
    page: str
    id: str | None = None


async def build(call: Call) -> Page:
    name, id = astuple(call.arguments(Address))
    if name not in _PAGES:
        raise InputError("usage", f'No page "{name[:40]}".', f"Use one of {', '.join(_PAGES)}.")
    _ = call.target  # before the page is read, so that its buttons never claim a later branch
    problem = await broken.problem_of(call, id) if id else None
    page = broken.page(problem) if problem else await _PAGES[name](call)
    page = page._replace(sections=[_bound(call, section) for section in page.sections])
    if not (project := call.project_name):
        return page
    first, *others = page.sections
    first = first._replace(blocks=[*first.blocks, Aside(f"In the project {literal(project)}")])
    return page._replace(title=f"{project}: {page.title}", sections=[first, *others])


def _bound(call: Call, section: Section) -> Section:
    def bound(block: Block) -> Block:
        if isinstance(block, Row) and block.link:
            return block._replace(link=call.bound(block.link))
        return block

    buttons = list(map(call.bound, section.buttons))
    return section._replace(blocks=list(map(bound, section.blocks)), buttons=buttons)


async def asking_for(call: Call, name: str, **arguments: Any) -> Call:
    """The call that makes a page of the project as it is now, about the code that `call` is on."""
    asking = await call.with_arguments(page=name, branch=None, task=None, **arguments).anchored()
    await asking.follow_anchor()
    return asking


async def show(call: Call, name: str, **arguments: Any) -> None:
    """Open a page about what the call is about."""
    asking = await asking_for(call, name, **arguments)
    as_of, page = call.session.changes, await build(asking)
    if call.client.has_pages:
        call.client.notify("waypost/page", to_json(asking, page))
        return
    address, scratch = asking.arguments(Address), call.server.scratch
    stem = re.sub(r"[^\w.-]", "-", address.id) if name == "record" and address.id else name
    # What is to be copied is not Markdown, and must never be rendered.
    file = scratch.file_for(call.session, stem + (".txt" if page.copy else ".md"))
    scratch.write(file, PageFile(call.session, page, asking.address, as_of))
    scratch.last_shown = file
    await call.client.show(file)


def to_json(call: Call, page: Page) -> Json:
    offers = [
        offer.to_json(call.session.root) | {"first": first, "last": last, "isLink": is_link}
        for offer, (first, last), is_link in page.offers()
    ]
    texts = {"markdown": page.markdown(), "html": page.html(), "copy": page.copy}
    return {"address": call.address, "title": page.title, "offers": offers} | texts
