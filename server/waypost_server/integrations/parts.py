"""The kinds of thing that Waypost puts into a host's files. Each works on a file's text."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

from waypost_server.integrations.jsonc import JsonDocument, KeyPath


class SettingsPart(Protocol):
    """A text that is malformed, or has the wrong shape, raises ValueError."""

    def is_in(self, text: str) -> bool: ...
    def added_to(self, text: str) -> str: ...
    def removed_from(self, text: str) -> str: ...


class Member(NamedTuple):
    """A key of a JSON object. One that is already there is its owner's, and is left alone."""

    path: tuple[str, ...]
    value: object

    def is_in(self, text: str) -> bool:
        return self.path[-1] in _container(JsonDocument(text), self.path[:-1], dict)

    def added_to(self, text: str) -> str:
        return _added(text, self.path[:-1], self.path[-1], self.value)

    def removed_from(self, text: str) -> str:
        return _removed(text, self.path)


class FormatVersion(Member):
    """A key that the file needs for as long as it holds anything else."""

    def removed_from(self, text: str) -> str:
        return _removed(text, self.path) if len(JsonDocument(text).value) == 1 else text


class ArrayItem(NamedTuple):
    """A string in a JSON array."""

    path: tuple[str, ...]
    value: str

    def is_in(self, text: str) -> bool:
        return self.value in _container(JsonDocument(text), self.path, list)

    def added_to(self, text: str) -> str:
        return _added(text, self.path, None, self.value)

    def removed_from(self, text: str) -> str:
        items = _container(JsonDocument(text), self.path, list)
        return _removed(text, (*self.path, items.index(self.value)))


class HookEntry(NamedTuple):
    """One event's handler. It is known by its command, however its owner has adjusted it."""

    host: str
    event: str
    value: dict[str, Any]

    def is_in(self, text: str) -> bool:
        return any(self.places(text))

    def added_to(self, text: str) -> str:
        return _added(text, ("hooks", self.event), None, self.value)

    def removed_from(self, text: str) -> str:
        for path in reversed(list(self.places(text))):
            text = _removed(text, path)
        return text

    def places(self, text: str) -> Iterator[KeyPath]:
        """Each handler of ours, or its whole group if nothing else is in that."""
        for at, group in enumerate(_container(JsonDocument(text), ("hooks", self.event), list)):
            handlers = group.get("hooks") if isinstance(group, dict) else None
            handlers = handlers if isinstance(handlers, list) else [group]
            ours = [number for number, handler in enumerate(handlers) if self._is_ours(handler)]
            if ours and len(ours) == len(handlers):
                yield "hooks", self.event, at
            else:
                yield from (("hooks", self.event, at, "hooks", number) for number in ours)

    def _is_ours(self, handler: object) -> bool:
        command = handler.get("command") if isinstance(handler, dict) else None
        return bool(re.search(rf"\bwaypost(?:_server)?\b.* hook {self.host}\b", str(command)))


class TomlTable(NamedTuple):
    """A table inside a table of a TOML file."""

    outer: str
    name: str
    value: dict[str, Any]

    def is_in(self, text: str) -> bool:
        import tomllib

        outer = tomllib.loads(text).get(self.outer, {})
        if not isinstance(outer, dict):
            raise ValueError(f'"{self.outer}" is not a table')
        return self.name in outer

    def added_to(self, text: str) -> str:
        import tomlkit

        document = tomlkit.parse(text)
        if isinstance(outer := document.get(self.outer), tomlkit.items.InlineTable):
            outer[self.name] = self.value
            return tomlkit.dumps(document)
        return f"{text}\n{self._block()}" if text else self._block()

    def removed_from(self, text: str) -> str:
        import tomlkit

        head, block, tail = text.rpartition(self._block())
        if block and tail.lstrip()[:1] in ("", "["):
            return head.removesuffix("\n") + tail
        document: Any = tomlkit.parse(text)
        del document[self.outer][self.name]
        return tomlkit.dumps(document)

    def _block(self) -> str:
        import tomlkit

        return f"[{self.outer}.{self.name}]\n{tomlkit.dumps(self.value)}"


class TomlSetting(NamedTuple):
    """A key at the top of a TOML file. One that is already there is its owner's, and stays."""

    key: str
    value: int
    comment: str  # which marks the line as ours

    def is_in(self, text: str) -> bool:
        import tomllib

        return self.key in tomllib.loads(text)

    def added_to(self, text: str) -> str:
        return self._line() + text

    def removed_from(self, text: str) -> str:
        return text.replace(self._line(), "")

    def _line(self) -> str:
        return f"{self.key} = {self.value}  # {self.comment}\n"


class WholeFile(NamedTuple):
    """A file that is all ours, and is known by its first line."""

    text: str

    def is_in(self, text: str) -> bool:
        return text.startswith(self.text.partition("\n")[0])

    def added_to(self, text: str) -> str:
        if text.strip():
            raise ValueError("Waypost did not write it, and needs its name")
        return self.text

    def removed_from(self, text: str) -> str:
        return ""

    def upgraded(self, text: str) -> str:
        """What a formatter does to spaces, quotes and commas does not make it out of date."""
        is_current = re.findall(r"\w+", text) == re.findall(r"\w+", self.text)
        return self.text if self.is_in(text) and not is_current else text


class TextLines(NamedTuple):
    """Lines of a plain text file."""

    lines: str

    def is_in(self, text: str) -> bool:
        return self.lines in text

    def added_to(self, text: str) -> str:
        return self.lines + text

    def removed_from(self, text: str) -> str:
        return text.replace(self.lines, "")


def _container(document: JsonDocument, path: tuple[str, ...], kind: type) -> Any:
    """The object or array at the path; an empty one if the path leads nowhere."""
    value = document.value
    for depth, key in enumerate(path, 1):
        wanted = kind if depth == len(path) else dict
        if not isinstance(value := value.get(key, wanted()), wanted):
            name = "an object" if wanted is dict else "an array"
            raise ValueError(f'"{".".join(path[:depth])}" is not {name}')
    return value


def _added(text: str, path: tuple[str, ...], key: str | None, value: object) -> str:
    document = JsonDocument(text)
    depth, held = 0, document.value
    while depth < len(path) and path[depth] in held:
        depth, held = depth + 1, held[path[depth]]
    for missing in reversed(path[depth:]):
        key, value = missing, [value] if key is None else {key: value}
    document.add(path[:depth], key, value)
    return document.text


def _removed(text: str, path: KeyPath) -> str:
    """Without the value at the path, or the objects and arrays that held nothing else."""
    document = JsonDocument(text)
    document.remove(path)
    while (path := path[:-1]) and document.is_bare(path):
        document.remove(path)
    return "" if document.text.strip() == "{}" else document.text
