"""NamedTuples as compact JSON and back, driven by their own annotations.

A new field needs no code here, and changes `shape_of`, which names the index's format.
"""

from collections.abc import Callable
from enum import Enum
from typing import Any, TypeVar, get_args, get_origin

T = TypeVar("T")


def decoder(shape: type[T]) -> Callable[[Any], T]:
    """The function that rebuilds a value of this type from what `json` made of it."""
    return _decoder(shape) or (lambda value: value)


def shape_of(shape: Any) -> str:
    """The names, order and types of a NamedTuple's fields, and of those inside it."""
    if _is_named_tuple(shape):
        fields = (f"{name}: {shape_of(kind)}" for name, kind in shape.__annotations__.items())
        return f"({', '.join(fields)})"
    if inner := get_args(shape):
        return f"[{', '.join(map(shape_of, inner))}]"
    return str(getattr(shape, "__name__", shape))


def _decoder(shape: Any) -> Callable[[Any], Any] | None:
    """The function that converts a stored value. None for a type that JSON gives back as it was."""
    if _is_named_tuple(shape):
        return _named_tuple_decoder(shape)
    if get_origin(shape) is tuple:
        item = _decoder(get_args(shape)[0])
        return (lambda values: tuple(map(item, values))) if item else tuple
    if isinstance(shape, type) and issubclass(shape, Enum):
        return shape
    if get_args(shape)[1:] == (type(None),) and (given := _decoder(get_args(shape)[0])):
        return lambda value: None if value is None else given(value)
    if any(map(_decoder, get_args(shape))):
        raise TypeError(f"The index cannot hold a field of type {shape}.")
    return None


def _named_tuple_decoder(shape: Any) -> Callable[[Any], Any]:
    decoders = enumerate(map(_decoder, shape.__annotations__.values()))
    converted = [(position, decode) for position, decode in decoders if decode]

    def decode_fields(stored: list[Any]) -> Any:
        values = list(stored)
        for position, decode in converted:
            values[position] = decode(values[position])
        return shape._make(values)

    return decode_fields


def _is_named_tuple(shape: Any) -> bool:
    return isinstance(shape, type) and hasattr(shape, "_fields")
