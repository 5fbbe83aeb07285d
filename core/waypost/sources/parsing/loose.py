"""JSON and YAML as people and other tools write them, read into typed values.

Keys match in any case and spelling (`createdAt`, `created-at`), null is a missing value, a number
is text where text is wanted, and one value is a list of one.
"""

import json
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar, get_args, get_origin

import attrs
import cattrs
from cattrs.gen import make_dict_structure_fn

from waypost.errors import InputError
from waypost.sources.parsing.prose import key_of
from waypost.text.jsonc import as_plain_json

T = TypeVar("T")

_YES, _NO = ("true", "yes", "y", "on", "1"), ("false", "no", "n", "off", "0")


def structure(data: object, shape: type[T]) -> T:
    """The data as an instance of the attrs class `shape`. Keys that it lacks are passed over."""
    try:
        return _converter().structure(data, shape)
    except (cattrs.BaseValidationError, ValueError) as error:
        faults = cattrs.transform_error(error, format_exception=_fault)
        why, _, path = faults[0].rpartition(" @ $")
        subject = f"`{path.removeprefix('.')}`" if path else "It"
        raise InputError("bad-shape", f"{subject} {why}.") from None


def parse_json(text: str) -> Any:
    """Parse JSON that may have comments and trailing commas. Raises `json.JSONDecodeError`."""
    try:
        return _loads(text)
    except json.JSONDecodeError:
        return _loads(as_plain_json(text))


def unfenced(text: str) -> str:
    """The text without the code fence of a README or a chat. Line numbers stay as they were."""
    if not text.lstrip().startswith("```"):
        return text
    return re.sub(r"(?m)^```[\w ]*$", "", text)


def not_json(error: json.JSONDecodeError, *, line: bool = True) -> InputError:
    where = f"line {error.lineno}, column {error.colno}" if line else f"column {error.colno}"
    return InputError("bad-json", f"It is not JSON: {error.msg.removesuffix(' at')} at {where}.")


def _loads(text: str) -> Any:
    try:
        return json.loads(text, strict=False, parse_int=_integer, object_pairs_hook=_object)
    except RecursionError:
        raise json.JSONDecodeError("Nested too deeply", text, 0) from None


def _integer(digits: str) -> int | str:
    """A number, or its digits if they are very many.

    Python refuses a number of thousands of digits.
    """
    return int(digits) if len(digits) < 100 else digits


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found and found[key] != value:
            raise InputError("bad-json", f'"{key[:40]}" is given twice.', "Keep one of them.")
        found[key] = value
    return found


@cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter()
    converter.register_structure_hook_func(lambda t: t is object, lambda value, _: value)
    converter.register_structure_hook(str, _text)
    converter.register_structure_hook(bool, _truth)
    converter.register_structure_hook(int, _number)
    converter.register_structure_hook_factory(_is_a(tuple), _list_hook)
    converter.register_structure_hook_factory(_is_a(dict), _mapping_hook)
    converter.register_structure_hook_factory(attrs.has, _object_hook)
    return converter


def _is_a(container: object) -> Callable[[Any], bool]:
    return lambda shape: get_origin(shape) is container


def _object_hook(shape: Any, converter: cattrs.BaseConverter) -> Callable[[Any, Any], Any]:
    exact = make_dict_structure_fn(shape, converter)

    def hook(data: Any, _: Any) -> Any:
        if not isinstance(data, Mapping):
            raise ValueError("must be an object")
        return exact({key_of(k): v for k, v in data.items() if v not in (None, "")}, shape)

    return hook


def _list_hook(shape: Any, converter: cattrs.BaseConverter) -> Callable[[Any, Any], Any]:
    item_shape = get_args(shape)[0]
    item = converter.get_structure_hook(item_shape)
    return lambda data, _: tuple(
        item(value, item_shape)
        for value in (data if isinstance(data, list) else [data])
        if value is not None
    )


def _mapping_hook(shape: Any, converter: cattrs.BaseConverter) -> Callable[[Any, Any], Any]:
    value_shape = get_args(shape)[1]

    def hook(data: Any, _: Any) -> Any:
        if not isinstance(data, Mapping):
            raise ValueError("must be an object")
        return {key: converter.structure(value, value_shape) for key, value in data.items()}

    return hook


def _text(value: object, _: Any) -> str:
    if not isinstance(value, str | int | float) or isinstance(value, bool):
        raise ValueError("must be text")
    return str(value)


def _truth(value: object, _: Any) -> bool:
    word = str(value).strip().lower()
    if word not in _YES + _NO:
        raise ValueError("must be true or false")
    return word in _YES


def _number(value: object, _: Any) -> int:
    if not (digits := re.fullmatch(r"([0-9]{1,9})(?:\.0+)?", str(value).strip())):
        raise ValueError("must be a whole number")
    return int(digits[1])


def _fault(error: BaseException, _: type | None) -> str:
    return "is missing" if isinstance(error, KeyError) else str(error)
