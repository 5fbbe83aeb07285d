"""The pages. Each is made from an address: the arguments of `waypost.internal.page`.

So a client keeps a page current, and brings it back after a restart, by asking for it again.
"""

import re
from collections.abc import Awaitable, Callable
from typing import Any

from attrs import frozen

from waypost.errors import InputError
from waypost_server.lsp.call import Call, Json
from waypost_server.lsp.page import Aside, Page
from waypost_server.lsp.pages import browse, context, graph, inbox, record, task, why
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
}


@frozen
class Address:
    page: str
    id: str | None = None


async def build(call: Call) -> Page:
    name = call.arguments(Address).page
    if name not in _PAGES:
        raise InputError("usage", f'No page "{name[:40]}".', f"Use one of {', '.join(_PAGES)}.")
    page = await _PAGES[name](call)
    if not (project := call.project_name):
        return page
    first, *others = page.sections
    first = first._replace(blocks=[*first.blocks, Aside(f"In the project {literal(project)}")])
    return page._replace(title=f"{project}: {page.title}", sections=[first, *others])


async def show(call: Call, name: str, **arguments: Any) -> None:
    """Open a page about what the call is about."""
    asking = call.with_arguments(page=name, **arguments)
    as_of, page = call.session.changes, await build(asking)
    if call.client.has_pages:
        call.client.notify("waypost/page", to_json(asking, page))
        return
    address, scratch = asking.arguments(Address), call.server.scratch
    stem = re.sub(r"[^\w.-]", "-", address.id) if name == "record" and address.id else name
    # What is to be copied is not Markdown, and must never be rendered.
    file = scratch.file_for(call.session, stem + (".txt" if name == "context" else ".md"))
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
