"""YAML frontmatter as plain strings, lists and mappings, with the line of every field.

Built from parser events and not by a loader, so that `no` stays a word, and aliases, duplicate
keys and deep nesting are refused before they cost anything.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MAX_DEPTH = 8
_PLAIN = re.compile(r"[^\W\d][^\x00-\x1f#\x7f-\xa0\u2028\u2029\ufeff-\uffff]*|\.\w[\w./-]*")
# Pasted text brings these. YAML takes some for line ends, and none for a space.
_ODD_SPACES = "\x85\xa0\u2028\u2029\ufeff"
_OPENING = re.compile(r"\s*?^---[ \t]*\n", re.M)
_CLOSING = re.compile(r"\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_NOT_WORDS = frozenset({"true", "false", "yes", "no", "on", "off", "y", "n", "null"})


class Malformed(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line
        self.message = message


class Field(NamedTuple):
    key: str
    value: Any  # a string, or a list or dict of the same
    line: int
    written: str  # the field as it stands in the file
    item_lines: tuple[int, ...] = ()


def split(text: str) -> tuple[str, str]:
    """The frontmatter, after as many blank lines as keep its line numbers, and the body."""
    opening = _OPENING.match(text)
    if not opening:
        raise Malformed(1, "It does not start with `---`. Put `kind:` and `title:` between two.")
    closing = _CLOSING.search(text, opening.end() - 1)
    if not closing:
        raise Malformed(1, "The frontmatter never ends. Add a `---` line after its last field.")
    head = text[opening.end() : closing.start() + 1]
    if not head.isascii():
        head = re.sub(f"[{_ODD_SPACES}]", " ", head)
    return "\n" * opening[0].count("\n") + head, text[closing.end() :]


def fields(head: str) -> list[Field]:
    try:
        return list(_fields(_events(head), head.split("\n")))
    except yaml.YAMLError as error:
        raise _explained(error, head) from None


def scalar(text: str, *, in_brackets: bool = False) -> str:
    """The text as YAML that every loader reads back as that string."""
    plain = _PLAIN.fullmatch(text) and ": " not in text and text[-1] not in ": "
    if (
        plain
        and text.lower() not in _NOT_WORDS
        and not (in_brackets and set(text) & set("[]{},:?"))
    ):
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return re.sub(f"[\x7f-\x9f\ufffe\uffff{_ODD_SPACES}]", _escape, quoted)


def _escape(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def _events(head: str) -> Iterator[Any]:
    loader: Any = _LOADER(head)
    return iter(loader.get_event, None)


def _fields(events: Iterator[Any], lines: list[str]) -> Iterator[Field]:
    next(events)
    if isinstance(next(events), yaml.StreamEndEvent):
        return
    if not isinstance(top := next(events), yaml.MappingStartEvent):
        raise Malformed(_line(top), "The frontmatter is not a list of `key: value` lines.")
    seen: set[str] = set()
    key = next(events)
    while not isinstance(key, yaml.MappingEndEvent):
        name = _key(key, seen)
        first = next(events)
        item_lines: list[int] = []
        value = _value(first, events, 1, item_lines)
        following = next(events)
        if top.flow_style or key.start_mark.column:
            written = f"{scalar(name)}: {json.dumps(value, ensure_ascii=False)}"
        else:
            written = "\n".join(lines[key.start_mark.line : following.start_mark.line]).rstrip()
        yield Field(name, value, _line(key), written, tuple(item_lines))
        key = following


def _key(event: Any, seen: set[str]) -> str:
    if not isinstance(event, yaml.ScalarEvent):
        raise Malformed(_line(event), "A key must be a plain word.")
    if event.value.lower() in seen:
        raise Malformed(_line(event), f'"{event.value}" is given twice. Keep one of them.')
    seen.add(event.value.lower())
    return str(event.value)


def _value(event: Any, events: Iterator[Any], depth: int, item_lines: list[int]) -> Any:
    if event.anchor is not None:
        advice = "Write the value out, and quote text that starts with & or *."
        raise Malformed(_line(event), f"YAML anchors and aliases are not allowed. {advice}")
    if isinstance(event, yaml.ScalarEvent):
        return event.value
    if depth > _MAX_DEPTH:
        raise Malformed(_line(event), f"Values nest more than {_MAX_DEPTH} deep. Flatten them.")
    if isinstance(event, yaml.SequenceStartEvent):
        items = []
        while not isinstance(item := next(events), yaml.SequenceEndEvent):
            item_lines.append(_line(item))
            items.append(_value(item, events, depth + 1, []))
        return items
    mapping: dict[str, Any] = {}
    seen: set[str] = set()
    while not isinstance(key := next(events), yaml.MappingEndEvent):
        name = _key(key, seen)
        mapping[name] = _value(next(events), events, depth + 1, [])
    return mapping


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _explained(error: yaml.YAMLError, head: str) -> Malformed:
    problem = getattr(error, "problem", None) or getattr(error, "reason", "unreadable")
    # For an unclosed quote or bracket, the fault is where it opened and not where reading gave up.
    opened = "block" not in (getattr(error, "context", None) or "block")
    mark = getattr(error, "context_mark" if opened else "problem_mark", None)
    before = head.encode(errors="replace")[: getattr(error, "position", 0)]
    line = min(mark.line + 1, head.count("\n")) if mark else before.count(b"\n") + 1
    advice = "Close every quote and bracket, and quote a value that holds `: `."
    return Malformed(line, f"The frontmatter is not valid YAML: {problem}. {advice}")
