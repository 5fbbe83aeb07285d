"""What an MCP tool is: a class of arguments, a function, and the schema that an agent sees."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar, get_args

import attrs

from waypost.errors import InputError, did_you_mean
from waypost.operations import places
from waypost.privacy.display import printable
from waypost.project import Project
from waypost.values.pin import Place
from waypost_server.arguments import BadArgument, Texts, structure

A = TypeVar("A")

PLACES = "PATH, PATH:12-20 or PATH::Class.method"
# Hosts warn at 10,000 tokens of a tool's output, and cut it at 25,000.
MAX_ANSWER_CHARS = 30_000
# For a record or an explanation inside an answer.
BRIEF_CHARS = 4_000

_JSON_TYPES: dict[Any, str] = {str: "string", int: "integer", bool: "boolean", Texts: "array"}


class Tool(NamedTuple):
    """Every word of `about`, and of its arguments', is in an agent's context at every turn."""

    name: str
    about: str
    arguments: type[Any]
    run: Callable[[Project, Any], str]
    writes: bool

    @property
    def parameters(self) -> dict[str, "attrs.Attribute[Any]"]:
        return attrs.fields_dict(self.arguments)

    def definition(self) -> dict[str, Any]:
        """The tool as `tools/list` gives it."""
        schema: dict[str, Any] = {
            "type": "object",
            "properties": {name: _property(field) for name, field in self.parameters.items()},
        }
        required = [name for name, f in self.parameters.items() if f.default is attrs.NOTHING]
        if required:
            schema["required"] = required
        hints = {"readOnlyHint": not self.writes, "openWorldHint": False}
        if self.writes:
            hints |= {"destructiveHint": False, "idempotentHint": True}
        return {
            "name": self.name,
            "description": self.about,
            "inputSchema": schema,
            "annotations": hints,
        }

    def parse(self, given: dict[str, Any]) -> Any:
        """The arguments as its class. An unknown name is refused: a model meant something by it."""
        for name in sorted(given.keys() - self.parameters.keys()):
            if given[name] is not None:
                takes = (
                    f"{did_you_mean(name, self.parameters)} It takes {', '.join(self.parameters)}."
                )
                raise InputError(
                    "usage", f'{self.name} has no "{printable(name[:40])}".', takes.strip()
                )
        try:
            return structure(given, self.arguments)
        except BadArgument as bad:
            if bad.wanted is None:
                raise InputError("usage", f'{self.name} needs "{bad.name}".') from None
            raise InputError("usage", f'"{bad.name}" must be {bad.wanted}.') from None


def tool(
    name: str, about: str, arguments: type[A], *, writes: bool = False
) -> Callable[[Callable[[Project, A], str]], Tool]:
    """Decorates the function that answers a tool, with text for the agent."""
    return lambda run: Tool(name, about, arguments, run, writes)


def described(about: str = "", choices: Iterable[str] = ()) -> dict[str, Any]:
    """The metadata of an argument: what its schema says besides the type."""
    return {"enum": list(choices), "description": about}


def places_of(project: Project, texts: Iterable[str]) -> tuple[Place, ...]:
    """Models send an empty string for no place."""
    return places.parse(project, (text for text in texts if text.strip()))


def _property(field: "attrs.Attribute[Any]") -> dict[str, Any]:
    shape = next(t for t in (field.type, *get_args(field.type)) if t in _JSON_TYPES)
    items = {"type": "string"} if shape == Texts else None
    found = {"type": _JSON_TYPES[shape], "items": items, **field.metadata}
    return {key: value for key, value in found.items() if value}
