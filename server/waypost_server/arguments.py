"""The arguments of an LSP command or an MCP tool, structured into its class by cattrs.

A null counts as absent. The usual slips are understood: one item for a list, a list as JSON text,
and `4000.0` or `"4000"` for a number.
"""

import json
import re
from collections.abc import Mapping
from typing import Any, NewType, TypeVar

import cattrs

T = TypeVar("T")

Texts = tuple[str, ...]
Count = NewType("Count", int)  # above 0


class BadArgument(Exception):
    """`wanted` says what the value must be. It is None for a value that is missing."""

    def __init__(self, name: str, wanted: str | None) -> None:
        super().__init__(name)
        self.name = name
        self.wanted = wanted


# A hook refuses a value with a ValueError that says what it must be.
converter = cattrs.Converter()


def structure(given: Mapping[str, Any], shape: type[T]) -> T:
    """An instance of the attrs class `shape`. Names that it lacks are passed over."""
    try:
        return converter.structure({k: v for k, v in given.items() if v is not None}, shape)
    except cattrs.ClassValidationError as error:
        [(cause, note), *_], _ = error.group_exceptions()
        wanted = None if isinstance(cause, KeyError) else str(cause)
        raise BadArgument(note.name, wanted) from None


def _text(value: object, _: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("a string")
    return value


def _truth(value: object, _: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("true or false")
    return value


def _number(value: object, _: Any) -> int:
    if not (digits := re.fullmatch(r"(-?[0-9]{1,11})(?:\.0)?", str(value))):
        raise ValueError("a whole number")
    return int(digits[1])


def _count(value: object, _: Any) -> int:
    if (number := _number(value, int)) <= 0:
        raise ValueError("a whole number above 0")
    return number


def _texts(value: object, _: Any) -> Texts:
    items = _list_in(value) if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise ValueError("a list of strings")
    return tuple(items)


def _list_in(text: str) -> object:
    """None for a list that cannot be read. `[id]/page.tsx` and `[x] Done` are single items."""
    if not re.match(r"""\s*\[\s*(?:["'{]|[^][]*\]\s*$)""", text):
        return [text]
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


converter.register_structure_hook(str, _text)
converter.register_structure_hook(bool, _truth)
converter.register_structure_hook(int, _number)
converter.register_structure_hook(Count, _count)
converter.register_structure_hook_func(lambda shape: shape == Texts, _texts)
