"""The tools as an agent sees them. Every word here is in its context at every turn."""

from typing import Any, NamedTuple

from waypost.context.request import SCENARIOS
from waypost.errors import InputError, did_you_mean
from waypost.privacy.display import printable

INSTRUCTIONS = (
    "Waypost is this repository's memory of decisions, knowledge and dead ends. "
    "Call `context` before a change, and `propose` when an approach fails."
)


class Parameter(NamedTuple):
    type: type
    about: str = ""
    choices: tuple[str, ...] = ()
    required: bool = False


class Tool(NamedTuple):
    name: str
    about: str
    parameters: dict[str, Parameter]
    writes: bool = False


_PLACES = "PATH, PATH:12-20 or PATH::Class.method"
_TYPES = {str: "string", int: "integer", bool: "boolean", list: "array"}
_WANTED = {str: "a string", int: "a whole number", bool: "true or false", list: "a list of strings"}

TOOLS = (
    Tool(
        "context",
        "The decisions, knowledge and dead ends that bear on a task or on code. Call it before a "
        "change or when debugging. With no arguments: where this branch's task stands.",
        {
            "query": Parameter(str, "The task, question or error text"),
            "at": Parameter(list, _PLACES),
            "scenario": Parameter(str, choices=SCENARIOS),
            "max_chars": Parameter(int),
        },
    ),
    Tool(
        "check",
        "Whether code brings back a known dead end. Give proposed code before writing it; with no "
        "code, checks the uncommitted changes.",
        {
            "path": Parameter(str, "The file that the code is for"),
            "code": Parameter(str, "A snippet or the whole file"),
        },
    ),
    Tool("show", "One record in full.", {"id": Parameter(str, required=True)}),
    Tool(
        "propose",
        "Propose something durable that the code does not show, such as an approach that failed "
        "and why. It waits for a person's review. Not for progress: use checkpoint.",
        {
            "kind": Parameter(
                str, choices=("deadend", "decision", "knowledge", "risk"), required=True
            ),
            "title": Parameter(str, "One line that says it", required=True),
            "body": Parameter(str, "The reason and the evidence"),
            "at": Parameter(list, _PLACES),
            "pattern": Parameter(str, "Of a dead end: code to warn about, like pickle.loads($X)"),
            "error": Parameter(str, "Of a dead end: the error text that it caused"),
        },
        writes=True,
    ),
    Tool(
        "checkpoint",
        "Save where this branch's task stands, for the next conversation. An omitted field is "
        "kept; a list replaces the old one.",
        {
            "title": Parameter(str, "The task"),
            "progress": Parameter(str),
            "done": Parameter(list),
            "pending": Parameter(list),
            "decisions": Parameter(list),
            "risks": Parameter(list),
            "error": Parameter(str, "The last unsolved error"),
            "close": Parameter(bool, "The task is finished"),
        },
        writes=True,
    ),
)


def definition(tool: Tool) -> dict[str, Any]:
    schema: dict[str, Any] = {
        "type": "object",
        "properties": {name: _property(found) for name, found in tool.parameters.items()},
    }
    if required := [name for name, found in tool.parameters.items() if found.required]:
        schema["required"] = required
    hints = {"readOnlyHint": not tool.writes, "openWorldHint": False}
    if tool.writes:
        hints |= {"destructiveHint": False, "idempotentHint": True}
    return {
        "name": tool.name,
        "description": tool.about,
        "inputSchema": schema,
        "annotations": hints,
    }


def checked(tool: Tool, given: dict[str, Any]) -> dict[str, Any]:
    """The arguments, with the slips that models make put right: nulls, and one item for a list."""
    arguments = {name: value for name, value in given.items() if value is not None}
    for name in arguments.keys() - tool.parameters.keys():
        advice = f"{did_you_mean(name, tool.parameters)} It takes {', '.join(tool.parameters)}."
        raise InputError("usage", f'{tool.name} has no "{printable(name[:40])}". {advice.strip()}')
    for name, parameter in tool.parameters.items():
        if name in arguments:
            arguments[name] = _value(name, parameter.type, arguments[name])
        elif parameter.required:
            raise InputError("usage", f'{tool.name} needs "{name}".')
    return arguments


def _property(parameter: Parameter) -> dict[str, Any]:
    described = {
        "type": _TYPES[parameter.type],
        "items": {"type": "string"} if parameter.type is list else None,
        "enum": list(parameter.choices),
        "description": parameter.about,
    }
    return {key: value for key, value in described.items() if value}


def _value(name: str, wanted: type, value: Any) -> Any:
    if isinstance(value, str) and wanted is list:
        value = [value]
    elif wanted is int and str(value).removesuffix(".0").isdecimal() and len(str(value)) < 12:
        value = int(float(value))
    items = value if isinstance(value, list) else ()
    if type(value) is not wanted or not all(isinstance(item, str) for item in items):
        raise InputError("usage", f'"{name}" must be {_WANTED[wanted]}.')
    return value
