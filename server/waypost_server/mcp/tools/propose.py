"""`propose`: a candidate for a person to verify."""

from attrs import field, frozen

from waypost.operations import add
from waypost.project import Project
from waypost.records.record import Kind, Status
from waypost_server.arguments import Texts
from waypost_server.mcp.tool import (
    BRIEF_CHARS,
    PLACES,
    described,
    places_of,
    tool,
)
from waypost_server.mcp.tools.show import in_full

_KINDS = (Kind.DEADEND, Kind.DECISION, Kind.KNOWLEDGE, Kind.RISK)
_DUPLICATE_IS = {
    Status.VERIFIED: "It is already recorded.",
    Status.CANDIDATE: "It is already waiting for a person's review.",
    Status.REJECTED: "A person has rejected it, so do not propose it again.",
}


@frozen
class Arguments:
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
    Arguments,
    writes=True,
)
def propose(project: Project, given: Arguments) -> str:
    new = add.NewRecord(
        kind=given.kind,
        title=given.title,
        body=given.body,
        at=places_of(project, given.at),
        patterns=[given.pattern] if given.pattern else [],
        errors=[given.error] if given.error else [],
    )
    created = add.propose(project, new, given.code)
    record = created.view.record
    if created.is_new:
        said = f"Proposed {record.id} as a candidate. It applies once a person verifies it."
        return f"{said} {created.note}".strip()
    if created.note:
        return f"{record.id} was proposed already, and now has this code. {created.note}"
    standing = _DUPLICATE_IS.get(record.status, f"It was recorded, and then {record.status}.")
    duplicate = in_full(created.view, BRIEF_CHARS)
    return f"Nothing was added: {record.id} says the same. {standing}\n{duplicate}"
