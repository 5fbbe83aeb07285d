"""The functions, types and constants that a file defines, with their qualified names."""

from __future__ import annotations

from typing import NamedTuple

from waypost.repo.syntax import parse
from waypost.repo.text import SourceText


class Symbol(NamedTuple):
    name: str
    start: int
    end: int


def symbols_of(source: SourceText) -> list[Symbol]:
    root = parse(source)
    if root is None or not source.path.endswith(".py"):
        return []
    found = []
    kinds = ("function_definition", "class_definition")
    for node in root.find_all(any=[{"kind": kind} for kind in kinds]):
        chain = [n for n in (node, *node.ancestors()) if n.kind() in kinds]
        name = ".".join(_name(n) for n in reversed(chain))
        found.append(Symbol(name, node.range().start.line + 1, node.range().end.line + 1))
    return found


def _name(node):  # type: ignore[no-untyped-def]
    return node.field("name").text()
