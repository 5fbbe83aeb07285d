"""Add to a JSON document and remove from it, leaving every other byte as its author wrote it.

Some hosts allow comments and trailing commas, which `json` can neither read nor keep.
"""

import json
import re
from collections.abc import Iterator
from functools import reduce
from operator import getitem
from typing import Any, NamedTuple

from waypost.text.jsonc import TOKEN, as_plain_json

KeyPath = tuple[str | int, ...]


class JsonValue(NamedTuple):
    """A value's span. In an object, `start` is where its key begins."""

    start: int
    opening: int  # where the value itself begins
    end: int
    children: dict[str | int, "JsonValue"]
    comma: int | None = None  # where the comma after it is


class JsonDocument:
    """`text` has `\\n` line ends. A malformed one raises ValueError."""

    def __init__(self, text: str) -> None:
        self._read(text if text.strip() else "{}\n")
        if not isinstance(self.value, dict):
            raise ValueError("it is not a JSON object")

    def add(self, path: KeyPath, key: str | None, value: object) -> None:
        """Put the value last in the object at `path`, or with no key, in the array."""
        parent, text = self._node(path), self.text
        outer = self._indent_at(parent.start)
        last = max(parent.children.values(), default=None, key=lambda node: node.start)
        on_own_line = last is not None and "\n" in text[parent.opening : last.start]
        indent = self._indent_at(last.start) if last and on_own_line else outer + self._unit()
        label = "" if key is None else f"{json.dumps(key)}: "
        block = f"\n{label}{json.dumps(value, indent=self._unit())}".replace("\n", f"\n{indent}")
        at = len(text[: parent.end - 1].rstrip())
        if last is None:
            closing = "" if "\n" in text[at : parent.end] else f"\n{outer}"
            self._read(text[:at] + block + closing + text[at:])
            return
        item = block if on_own_line else f" {label}{json.dumps(value)}"
        if not on_own_line:
            at = last.end if last.comma is None else last.comma + 1
        if last.comma is None:
            self._read(f"{text[: last.end]},{text[last.end : at]}{item}{text[at:]}")
        else:
            self._read(f"{text[:at]}{item},{text[at:]}")

    def remove(self, path: KeyPath) -> None:
        parent, text = self._node(path[:-1]), self.text
        node = parent.children[path[-1]]
        earlier = [n.comma for n in parent.children.values() if n.start < node.start and n.comma]
        head, tail = text[: node.start].rstrip(), text[node.end :]
        if node.comma is not None:
            tail = text[node.end : node.comma] + text[node.comma + 1 :]
        elif earlier:
            head = head[: max(earlier)] + head[max(earlier) + 1 :]
        if len(head) == parent.opening + 1 and tail.lstrip()[:1] in "]}":
            tail = tail.lstrip()
        elif "\n" in text[len(head) : node.start] and not tail.startswith("\n"):
            head += "\n"  # a comment may end that line
        self._read(head + tail)

    def replace(self, path: KeyPath, value: str) -> None:
        node = self._node(path)
        self._read(self.text[: node.opening] + json.dumps(value) + self.text[node.end :])

    def at(self, path: KeyPath) -> Any:
        return reduce(getitem, path, self.value)

    def is_bare(self, path: KeyPath) -> bool:
        """Whether the value there is an object or array without even a comment in it."""
        node = self._node(path)
        return self.text[node.opening : node.end] in ("{}", "[]")

    def _read(self, text: str) -> None:
        self.value: Any = json.loads(as_plain_json(text))
        tokens = (t for t in TOKEN.finditer(text) if not t[0].startswith("/"))
        self.text, self._root = text, _parse(next(tokens), tokens)

    def _node(self, path: KeyPath) -> JsonValue:
        node = self._root
        for key in path:
            node = node.children[key]
        return node

    def _indent_at(self, offset: int) -> str:
        line = self.text[self.text.rfind("\n", 0, offset) + 1 : offset]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _unit(self) -> str:
        first = next(iter(self._root.children.values()), None)
        return (first and self._indent_at(first.start)) or "  "


def _parse(first: re.Match[str], tokens: Iterator[re.Match[str]]) -> JsonValue:
    """The text is known to be well formed."""
    children: dict[str | int, JsonValue] = {}
    token = first
    if first[0] in "[{":
        key: str | int = 0
        while (token := next(tokens))[0] not in "]}":
            if token[0] == ",":
                children[key] = children[key]._replace(comma=token.start())
            elif first[0] == "[":
                key = len(children)
                children[key] = _parse(token, tokens)
            else:
                key, _colon = json.loads(token[0]), next(tokens)
                if key in children:
                    raise ValueError(f"the key {token[0]} appears twice in one object")
                children[key] = _parse(next(tokens), tokens)._replace(start=token.start())
    return JsonValue(first.start(), first.start(), token.end(), children)
