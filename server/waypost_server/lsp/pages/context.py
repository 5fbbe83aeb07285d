"""Compiled context, rendered for the person who is about to hand it to an agent."""

import re
from collections.abc import Iterator
from itertools import groupby

from attrs import frozen

from waypost.errors import InputError
from waypost.operations import places
from waypost.operations.compile import compile_context
from waypost.plural import count
from waypost.present.agent import CLOSING, OPENING
from waypost.privacy.display import one_line
from waypost.values.manifest import Manifest
from waypost.values.request import Request
from waypost_server.arguments import Count, Texts
from waypost_server.lsp import offers
from waypost_server.lsp.call import Call
from waypost_server.lsp.page import Aside, Block, Page, Row, Section
from waypost_server.markdown import literal, safe

_TITLE = "Compiled Context"
_QUERY_CHARS = 100
_QUOTE = "  >"


@frozen
class Arguments:
    query: str = ""
    at: Texts = ()
    scenario: str | None = None
    max_chars: Count | None = None
    max_tokens: Count | None = None
    scope: str | None = None
    context: str | None = None


async def compiled(call: Call, given: Arguments) -> Manifest:
    here = [await call.run(places.as_saved, call.selection, call.buffer)] if call.selection else []
    request = Request(
        query=given.query,
        at=(*here, *await call.run(places.asked_about, given.at)),
        scenario=given.scenario,
        max_chars=given.max_chars,
        max_tokens=given.max_tokens,
        scope=given.scope,
        context=given.context,
        open_files=tuple(sorted(buffer.path for buffer in call.session.buffers.values())),
    )
    return await call.session.search(lambda project, stop: compile_context(project, request, stop))


async def page(call: Call) -> Page:
    given = call.arguments(Arguments)
    heading = f"Context for {one_line(given.query, _QUERY_CHARS)}" if given.query else "Context"
    heading = f"# {literal(heading)}"
    try:
        manifest = await compiled(call, given)
    except InputError as error:  # as a page, so that it takes the place of an earlier result
        if error.code == "not-initialized":
            raise
        return Page(_TITLE, [Section(heading, [literal(str(error.notice.without_flags))])])
    facts = [*manifest.intent.places, count(len(manifest.text), "character")]
    blocks = [Aside(literal(" · ".join(facts))), *_rendered(manifest)]
    if not manifest.text:
        blocks = ["Nothing that is recorded applies to this."]
    return Page(_TITLE, [Section(heading, blocks)], manifest.text)


def _rendered(manifest: Manifest) -> Iterator[Block]:
    """The text line by line, so that the page shows no more than an agent would get."""
    records = {found.id: found.view.record for found in manifest.selected}
    lines = manifest.text.removeprefix(OPENING).removesuffix(CLOSING).splitlines()
    for is_quote, run in groupby(lines, key=lambda line: line.startswith(_QUOTE)):
        if is_quote:
            yield safe("\n".join(line[len(_QUOTE) + 1 :] for line in run), 2)
            continue
        for line in run:
            head = re.match(r"- \[(\S+)\] (.*)", line)
            if head and head[1] in records:
                yield Row(f"**{literal(head[2])}**", offers.opening(records[head[1]]))
            elif line.startswith(("## ", "- ")):
                mark, _, text = line.partition(" ")
                yield Row(literal(text)) if mark == "-" else f"## {literal(text)}"
            else:
                yield Aside(safe(line.strip())) if line.startswith(" ") else safe(line)
