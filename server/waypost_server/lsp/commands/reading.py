"""Commands that only read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from waypost import limits
from waypost.privacy.display import printable
from waypost.privacy.secrets import redact
from waypost.project import Project
from waypost.records import review
from waypost.records.index import schema
from waypost.records.json import record_json
from waypost.records.record import View
from waypost.repo.text.source import SourceText
from waypost_server.lsp import pages
from waypost_server.lsp.call import Call, Json
from waypost_server.lsp.scratch import Page

if TYPE_CHECKING:
    from waypost.context.manifest import Manifest

_HITS = 10


async def compile_context(call: Call) -> Json:
    from waypost.context.request import Request

    open_files = tuple(sorted(buffer.path for buffer in call.session.buffers.values()))

    def compiled(project: Project) -> Manifest:
        request = Request(
            query=call.text("query") or "",
            at=(*call.here(), *call.at(project)),
            scenario=call.text("scenario"),
            max_chars=call.number("maxChars"),
            open_files=open_files,
        )
        return project.compiler.compile(request)

    manifest = await call.look_up(compiled)
    if call.show and manifest.text:
        # Not as Markdown: it is to be copied as it is, and never rendered.
        await call.open_page("context", Page(manifest.text, suffix=".txt"))
    elif not manifest.text:
        call.say("Waypost has nothing to say about this.")
    return manifest.to_json()


async def why(call: Call) -> Json:
    call.file()
    [place] = call.here()
    views = await call.look_up(lambda project: project.views.at(place, search=False))
    return await call.listed(f"Why {place}", views, f"Nothing is recorded about {place}.")


async def search(call: Call) -> Json:
    query, limit = call.required("query"), call.number("limit") or _HITS
    hits = await call.look_up(lambda project: project.search.find(query, limit=limit))
    return await call.listed(query, (hit.view for hit in hits), "No record matches.")


async def list_(call: Call) -> Json:
    from waypost.records.index.listing import listed

    kind, status = call.text("kind"), call.text("status")
    views = await call.run(lambda project: project.views.of(listed(project.catalog, kind, status)))
    return await call.listed("Records", views, "No record matches.")


async def show(call: Call) -> Json:
    return await show_record(call, call.required("id"), as_page=call.show)


async def show_record(call: Call, id: str, *, as_page: bool) -> Json:
    def found(project: Project) -> tuple[View, list[str]]:
        view = project.views.one(project.catalog.find(id))
        diffs = review.evidence(view, project.locator)
        return view, [printable(redact(diff)) for diff in diffs]

    view, changes = await call.run(found)
    page = pages.record_page(view, changes)
    if as_page:
        await call.open_page(view.record.id, page)
    return {**record_json(view), "markdown": page.text, "changes": changes}


async def graph(call: Call) -> Json:
    from waypost.records.graph import graph_around, whole_graph

    def drawn(project: Project) -> tuple[list[View], Json]:
        catalog, id = project.catalog, call.text("id")
        found = graph_around(catalog.find(id), catalog) if id else whole_graph(catalog)
        edges = [edge._asdict() for edge in found.edges]
        views = project.views.of(found.nodes.values())
        return views, {"edges": edges, "truncated": found.truncated}

    views, edges = await call.run(drawn)
    return await call.listed("Linked records", views, "No record has a link.") | edges


async def check(call: Call) -> Json:
    path, given = call.file(), call.text("text")
    size, advice = len(given or ""), "Check a part of it."
    limits.require_within("The text", size, limits.SOURCE_BYTES, "characters", advice)

    def scanned(project: Project) -> list[Json]:
        source = call.source(project) if given is None else SourceText(path, given)
        found = project.guard.scan(source, project.guard.baseline(path)) if source else ()
        return [finding._asdict() for finding in found]

    findings = await call.run(scanned)
    call.say(*[finding["message"] for finding in findings] or ["No dead end is back here."])
    return {"findings": findings}


async def status(call: Call) -> Json:
    def counted(project: Project) -> Json:
        catalog = project.catalog
        return {
            "root": str(project.root),
            "verified": catalog.count(schema.ACTIVE),
            "candidates": len(review.candidates(catalog)),
            "needs_review": len(project.views.flagged()),
            "problems": len(catalog.problems()),
            "degraded": catalog.degraded,
        }

    counts = await call.run(counted)
    call.say(
        "Verified: {verified}. Candidates: {candidates}. Need review: {needs_review}. "
        "Problems: {problems}.".format_map(counts),
        *counts["degraded"],
    )
    return counts
