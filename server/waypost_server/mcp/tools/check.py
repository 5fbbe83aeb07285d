"""`check`: whether code brings back a dead end."""

from attrs import field, frozen

from waypost.context.blocks import inert, lines_block
from waypost.context.deadends import explanation
from waypost.errors import InputError
from waypost.operations import check as checking
from waypost.operations.show import peek
from waypost.pins.pin import Place
from waypost.plural import count
from waypost.project import Project
from waypost.tripwires.finding import DEADEND, Finding
from waypost_server.mcp.tool import (
    BRIEF_CHARS,
    described,
    places_of,
    tool,
)

_MAX_FINDINGS = 20


@frozen
class Arguments:
    path: str = field(default="", metadata=described("The file that the code is for"))
    code: str | None = field(default=None, metadata=described("A snippet or the whole file"))


@tool(
    "check",
    "Whether code brings back a known dead end. Give proposed code before writing it; with no "
    "code, checks the uncommitted changes.",
    Arguments,
)
def check(project: Project, given: Arguments) -> str:
    paths = [place.path for place in places_of(project, [given.path])]
    if given.code is None:
        changes = checking.changes(project, paths)
        what = count(changes.files, "changed file")
        return _report(project, "The uncommitted code", changes.findings, what)
    if not paths:
        raise InputError("usage", 'Give "path" too: the file that the code is for.')
    checked = checking.text(project, paths[0], given.code, may_be_snippet=True)
    if checked.is_ignored:
        return f"Not checked: {inert(paths[0])} is ignored by Waypost."
    return _report(project, "This code", checked.findings, "this code")


def _report(project: Project, lead: str, findings: list[Finding], what: str) -> str:
    back = [finding for finding in findings if finding.rule == DEADEND]
    said = f"No known dead end in {what}."
    if back:
        said = explanation(lead, back, peek(project, (f.id for f in back)), BRIEF_CHARS)
    # The explanation names only the first place.
    listed = [f for f in findings if f.rule != DEADEND or len(back) > 1][:_MAX_FINDINGS]
    lines = [f"{Place(f.path, None, f.start, f.end)} [{f.id}] {f.message}" for f in listed]
    return f"{said}\n{lines_block(lines)}" if lines else said
