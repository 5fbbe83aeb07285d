"""The commands that only read. With `show`, each opens the page of its answer."""

from attrs import frozen

from waypost.operations import check, show, status
from waypost.operations.places import asked_about
from waypost_server.arguments import Texts
from waypost_server.lsp import pages
from waypost_server.lsp.call import Call, Json, NoArguments, command
from waypost_server.lsp.pages import broken, context, record, search, why


@frozen
class WhyArguments:
    history: bool = True


@frozen
class ListArguments:
    kind: str | None = None
    status: str | None = None
    tags: Texts = ()
    at: Texts = ()


@frozen
class ShowArguments:
    id: str
    history: bool = False


@frozen
class GraphArguments:
    id: str | None = None


@frozen
class CheckArguments:
    text: str | None = None


@command("why", WhyArguments)
async def why_(call: Call, given: WhyArguments) -> Json:
    if call.show:
        await pages.show(call, "why")
    return (await why.asked(call, history=given.history)).to_json()


@command("search", search.Arguments)
async def search_(call: Call, given: search.Arguments) -> Json:
    if call.show:
        await pages.show(call, "search")
    return (await search.asked(call, given)).to_json()


@command("list", ListArguments)
async def list_(call: Call, given: ListArguments) -> Json:
    at = await call.run(asked_about, given.at)
    request = show.ListRequest(given.kind, given.status, given.tags, at)
    listing = await call.run(show.list_records, request)
    if call.show:
        await pages.show(call, "browse")
    return listing.to_json()


@command("show", ShowArguments)
async def show_(call: Call, given: ShowArguments) -> Json:
    details = await call.run(show.details, show.ShowRequest(given.id, history=True))
    if call.show:
        await pages.show(call, "record", id=details.view.record.id)
    asked = details if given.history else details._replace(history=None)
    problem = await broken.problem_of(call, details.view.record.id)
    page = broken.page(problem) if problem else record.page_of(call, details)
    return asked.to_json() | {"markdown": page.markdown()}


@command("graph", GraphArguments)
async def graph(call: Call, given: GraphArguments) -> Json:
    found = await call.run(show.graph, given.id)
    if call.show:
        await pages.show(call, "graph")
    return found.to_json()


@command("check", CheckArguments)
async def check_(call: Call, given: CheckArguments) -> Json:
    path, text = call.required_selection().path, given.text
    if text is None and call.buffer:
        text = call.buffer.text
    checked = await call.run(check.check_text, check.TextRequest(path, text))
    call.say(*[finding.message for finding in checked.findings] or ["No dead end is back here."])
    return checked.to_json()


@command("compileContext", context.Arguments)
async def compile_(call: Call, given: context.Arguments) -> Json:
    if call.show:
        await pages.show(call, "context")
    return (await context.compiled(call, given)).to_json()


@command("status", NoArguments)
async def status_(call: Call, _: NoArguments) -> Json:
    found = await call.run(status.status)
    counts, answer = found.counts, found.to_json()
    call.say(
        f"Verified: {counts.verified}. Candidates: {counts.candidates}.",
        f"Need review: {counts.flagged_high}. Problems: {len(counts.problems)}.",
        *found.degraded,
    )
    # Here `problems` is documented as a count.
    return answer | {"problems": len(counts.problems), "problem_list": answer["problems"]}
