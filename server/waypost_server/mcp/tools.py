"""The tools that an agent may call. None of them changes a status."""

from attrs import asdict, field, frozen

from waypost.errors import InputError
from waypost.operations import add, work
from waypost.operations import amend as amending
from waypost.operations import check as checking
from waypost.operations.compile import compile_context
from waypost.operations.show import ShowRequest, details
from waypost.plural import count
from waypost.present.agent import explanation, in_full, inert, line, lines_block
from waypost.present.records import flag_sentence, next_step
from waypost.present.work import checkpoint_sentence
from waypost.project import Project
from waypost.values.finding import DEADEND, Checked
from waypost.values.pin import Place
from waypost.values.record import Kind
from waypost.values.request import SCENARIOS, Request
from waypost.values.review import Amendment, Verdict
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
_WHEN = "Short phrases for the tasks and symptoms that it applies to, in words its title lacks"
_MAX_FINDINGS = 20

_KINDS = (Kind.DEADEND, Kind.DECISION, Kind.KNOWLEDGE, Kind.RISK)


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
    "change or when debugging. Also the commits that explain them. "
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
    lines += [f"{file.path}: {file.message}" for file in checked.unexamined[:_MAX_FINDINGS]]
    return f"{said}\n{lines_block(lines)}" if lines else said


@frozen
class ShowArguments:
    id: str


@tool("show", "One record in full.", ShowArguments)
def show(project: Project, given: ShowArguments) -> str:
    found = details(project, ShowRequest(_id(given.id)))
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
    error: str = field(default="", metadata=described("Error text that it explains"))
    when: Texts = field(default=(), metadata=described(_WHEN))
    supersedes: str = field(default="", metadata=described("The id of a record that it replaces"))
    private: bool = field(default=False, metadata=described("Write no card: for this person only"))


@tool(
    "propose",
    "Propose a record of what the code and the commit message cannot tell: why an approach "
    "failed, an outside constraint, a trap that will recur. Give two or three `when` phrases. "
    "It writes a card to commit with your change, in force once merged. "
    "Not for progress: use checkpoint.",
    ProposeArguments,
    writes=True,
)
def propose(project: Project, given: ProposeArguments) -> str:
    at = places_of(project, given.at)
    new = add.proposal(
        given.kind, given.title, given.body, at, given.code, given.pattern, given.error
    )._replace(
        when=given.when, supersedes=_id(given.supersedes), private=given.private, propose=True
    )
    created = add.propose(project, new)
    return created.for_an_agent


@frozen
class AmendArguments:
    id: str
    verdict: str = field(default="", metadata=described(choices=map(str, Verdict)))
    reason: str = field(default="", metadata=described("For the verdict, in a sentence"))
    when: Texts = field(default=(), metadata=described("Phrases to add, as for propose"))
    at: Texts = field(default=(), metadata=described("Places to add, or where lost code now is"))


@tool(
    "amend",
    "Answer for a record whose code you changed: `holds` confirms it for the new code, `obsolete` "
    "proposes to retire it. Or add phrases and places. Commit its card with your change. "
    "To reword it, use propose with `supersedes`.",
    AmendArguments,
    writes=True,
)
def amend(project: Project, given: AmendArguments) -> str:
    word = given.verdict.strip().lower()
    if word and word not in tuple(Verdict):
        raise InputError("usage", '"verdict" must be holds or obsolete.')
    verdict, at = Verdict(word) if word else None, places_of(project, given.at)
    when = [phrase for phrase in given.when if phrase.strip()]
    amended = amending.amend(project, Amendment(_id(given.id), verdict, given.reason, when, at))
    view, id = amended.view, amended.view.record.id
    if not amended.changed:
        said = [f"Nothing was changed. {amended.instead or f'{id} has all of that already.'}"]
    elif verdict == Verdict.OBSOLETE:
        said = [f"Proposed to retire {id}. {next_step(view.entry).text} Until then it applies."]
    else:
        step = f"Commit {amended.card} with your change." if amended.card else "It has no card."
        said = [f"{'Confirmed' if verdict else 'Amended'} {id}. {step}"]
    flags = [] if amended.instead else map(flag_sentence, view.flags[:_MAX_FINDINGS])
    return "".join(map(line, [*said, *flags])).rstrip()


def _id(given: str) -> str:
    """Models copy the brackets in which they were given an id."""
    return given.strip().strip("[]")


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


TOOLS = (context, check, show, propose, amend, checkpoint)
