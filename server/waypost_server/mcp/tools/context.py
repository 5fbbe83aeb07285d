"""`context`: what bears on a task or on some code."""

from attrs import field, frozen

from waypost.context.request import SCENARIOS, Request
from waypost.operations.compile import compile_context
from waypost.project import Project
from waypost_server.arguments import Texts
from waypost_server.mcp.tool import (
    MAX_ANSWER_CHARS,
    PLACES,
    described,
    places_of,
    tool,
)


@frozen
class Arguments:
    query: str = field(default="", metadata=described("The task, question or error text"))
    at: Texts = field(default=(), metadata=described(PLACES))
    scenario: str = field(default="", metadata=described(choices=SCENARIOS))
    max_chars: int | None = None
    context: str = field(default="", metadata=described("Which of parallel tasks"))


@tool(
    "context",
    "The decisions, knowledge and dead ends that bear on a task or on code. Call it before a "
    "change or when debugging. With `at`: also the commits that explain that code. "
    "With no arguments: where this branch's task stands.",
    Arguments,
)
def context(project: Project, given: Arguments) -> str:
    request = Request(
        query=given.query,
        at=places_of(project, given.at),
        scenario=given.scenario or None,
        context=given.context or None,
        max_chars=None if given.max_chars is None else min(given.max_chars, MAX_ANSWER_CHARS),
    )
    manifest = compile_context(project, request)
    if not manifest.text and manifest.sections:
        return "Nothing fits: call context with a larger max_chars."
    return manifest.text or "Nothing recorded bears on that."
