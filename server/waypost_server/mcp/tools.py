"""The tools that an agent may call. None of them changes a status."""

from attrs import asdict, field, frozen

from waypost.errors import InputError
from waypost.operations import add, work
from waypost.operations import check as checking
from waypost.operations.compile import compile_context
from waypost.operations.show import ShowRequest, details
from waypost.plural import count
from waypost.present.agent import explanation, in_full, inert, line, lines_block
from waypost.present.work import checkpoint_sentence
from waypost.project import Project
from waypost.values.finding import DEADEND, Checked
from waypost.values.pin import Place
from waypost.values.record import Kind, Status
from waypost.values.request import SCENARIOS, Request
from waypost.values.work import TaskUpdate
from waypost_server.arguments import Texts
from waypost_server.mcp.tool import (
    BRIEF_CHARS,
    MAX_ANSWER_CHARS,
    PLACES,
    described,
    places_of,
    tool,
)

_PARALLEL = "Which of parallel tasks"
_MAX_FINDINGS = 20

_KINDS = (Kind.DEADEND, Kind.DECISION, Kind.KNOWLEDGE, Kind.RISK)
_DUPLICATE_IS = {
    Status.VERIFIED: "It is already recorded.",
    Status.CANDIDATE: "It is already waiting for a person's review.",
    Status.REJECTED: "A person has rejected it, so do not propose it again.",
}


@frozen
class ContextArguments:
    query: str = field(default="", metadata=described("The task, question or error text"))
    at: Texts = field(default=(), metadata=described(PLACES))
    scenario: str = field(default="", metadata=described(choices=SCENARIOS))
    max_chars: int | None = None
    context: str = field(default="", metadata=described(_PARALLEL))
    scope: str = ""
    max_tokens: int | None = None


@tool(
    "context",
    "The decisions, knowledge and dead ends that bear on a task or on code. Call it before a "
    "change or when debugging. With `at`: also the commits that explain that code. "
    "With no arguments: where this branch's task stands.",
    ContextArguments,
)
def context(project: Project, given: ContextArguments) -> str:
    request = Request(
        query=given.query,
        at=places_of(project, given.at),
        scenario=given.scenario or None,
        context=given.context or None,
        scope=given.scope or None,
        max_tokens=given.max_tokens,
        max_chars=None if given.max_chars is None else min(given.max_chars, MAX_ANSWER_CHARS),
    )
    manifest = compile_context(project, request)
    if not manifest.text and manifest.sections:
        return "Nothing fits: call context with a larger max_chars."
    return manifest.text or "Nothing recorded bears on that."


@frozen
class CheckArguments:
    path: str = field(default="", metadata=described("The file that the code is for"))
    code: str | None = field(default=None, metadata=described("A snippet or the whole file"))


@tool(
    "check",
    "Whether code brings back a known dead end. Give proposed code before writing it; with no "
    "code, checks the uncommitted changes.",
    CheckArguments,
)
def check(project: Project, given: CheckArguments) -> str:
    paths = [place.path for place in places_of(project, [given.path])]
    if given.code is None:
        changes = checking.check(project, checking.CheckRequest(paths))
        return _report("The uncommitted code", changes, count(changes.files, "changed file"))
    if not paths:
        raise InputError("usage", 'Give "path" too: the file that the code is for.')
    request = checking.TextRequest(paths[0], given.code, may_be_snippet=True)
    checked = checking.check_text(project, request)
    if not checked.files:
        return f"Not checked: {inert(paths[0])} is ignored by Waypost."
    return _report("This code", checked, "this code")


def _report(lead: str, checked: Checked, what: str) -> str:
    findings = checked.findings
    back = [finding for finding in findings if finding.rule == DEADEND]
    said = f"No known dead end in {what}."
    if back:
        said = explanation(lead, back, checked.dead_ends, BRIEF_CHARS)
    # The explanation names only the first place.
    listed = [f for f in findings if f.rule != DEADEND or len(back) > 1][:_MAX_FINDINGS]
    lines = [f"{Place(f.path, None, f.start, f.end)} [{f.id}] {f.message}" for f in listed]
    return f"{said}\n{lines_block(lines)}" if lines else said


@frozen
class ShowArguments:
    id: str


@tool("show", "One record in full.", ShowArguments)
def show(project: Project, given: ShowArguments) -> str:
    found = details(project, ShowRequest(given.id.strip().strip("[]")))
    return in_full(found.view, MAX_ANSWER_CHARS, found.linked_from)


@frozen
class ProposeArguments:
    kind: str = field(metadata=described(choices=map(str, _KINDS)))
    title: str = field(metadata=described("One line that says it"))
    body: str = field(default="", metadata=described("The reason and the evidence"))
    at: Texts = field(default=(), metadata=described(PLACES))
    code: str = field(
        default="", metadata=described("Of a dead end: what failed. Default: the change at `at`")
    )
    pattern: str = field(
        default="", metadata=described("Of a dead end: code to warn about, like pickle.loads($X)")
    )
    error: str = field(
        default="", metadata=described("Of a dead end: the error text that it caused")
    )


@tool(
    "propose",
    "Propose something durable that the code does not show, such as an approach that failed "
    "and why. It waits for a person's review. Not for progress: use checkpoint.",
    ProposeArguments,
    writes=True,
)
def propose(project: Project, given: ProposeArguments) -> str:
    at = places_of(project, given.at)
    new = add.proposal(
        given.kind, given.title, given.body, at, given.code, given.pattern, given.error
    )
    created = add.propose(project, new)
    record = created.view.record
    if created.is_new:
        said = f"Proposed {record.id} as a candidate. It applies once a person verifies it."
        return f"{said} {created.note or ''}".strip()
    if created.note:
        return f"{record.id} was proposed already, and now has this code. {created.note}"
    standing = _DUPLICATE_IS.get(record.status, f"It was recorded, and then {record.status}.")
    duplicate = in_full(created.view, BRIEF_CHARS)
    return f"Nothing was added: {record.id} says the same. {standing}\n{duplicate}"


@frozen
class CheckpointArguments:
    title: str | None = field(default=None, metadata=described("The task"))
    progress: str | None = None
    done: Texts | None = None
    pending: Texts | None = None
    decisions: Texts | None = None
    risks: Texts | None = None
    error: str | None = field(default=None, metadata=described("The last unsolved error"))
    files: Texts | None = None
    context: str = field(default="", metadata=described(_PARALLEL))
    close: bool = field(default=False, metadata=described("The task is finished"))


@tool(
    "checkpoint",
    "Save where this branch's task stands, for the next conversation. An omitted field is "
    "kept; a list replaces the old one.",
    CheckpointArguments,
    writes=True,
)
def checkpoint(project: Project, given: CheckpointArguments) -> str:
    fields = asdict(given)
    context = fields.pop("context")
    fields["files"] = given.files and [place.path for place in places_of(project, given.files)]
    saved = work.checkpoint(project, TaskUpdate(**fields), context)
    return line(checkpoint_sentence(saved)).rstrip()


TOOLS = (context, check, show, propose, checkpoint)
