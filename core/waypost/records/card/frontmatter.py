"""YAML frontmatter as plain strings, lists and mappings, with the line of every field.

Built from parser events and not by a loader, so that `no` stays a word, and aliases, duplicate
keys and deep nesting are refused before they cost anything.
"""

import json
import re
from collections.abc import Callable, Container, Iterator
from typing import Any, NamedTuple

import yaml

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MAX_DEPTH = 8
_PLAIN = re.compile(r"[^\W\d][^\x00-\x1f#\x7f-\xa0\u2028\u2029\ufeff-\uffff]*|\.\w[\w./-]*")
# Pasted text brings these. YAML takes some for line ends, and none for a space.
_ODD_SPACES = "\x85\xa0\u2028\u2029\ufeff"
_OPENING = re.compile(r"\s*?^---[ \t]*\n", re.M)
_CLOSING = re.compile(r"\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_TEXT_TAG = "tag:yaml.org,2002:str"
_QUOTE = "Quote a value that holds `: ` or starts with punctuation."
_NOT_WORDS = frozenset({"true", "false", "yes", "no", "on", "off", "y", "n", "null"})


# A field in the shapes that Waypost writes, with nothing in it that YAML gives a meaning to.
_TEXT = r"\.?\w[^\n:]*+(?::++[^\n :][^\n:]*+)*+(?<! )"
_WORD = r"\w[\w./-]{0,99}+"
_SIMPLE_FIELD = re.compile(
    rf"^(([a-z][a-z-]{{0,39}}+):(?: ({_TEXT})|(?:\n  - {_TEXT})++"
    rf"| \[{_WORD}(?:, {_WORD})*+\]| \{{[a-z]{{1,40}}: {_WORD}\}}))\n",
    re.M,
)


class Malformed(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line
        self.message = message


class Node(NamedTuple):
    """A value, and where it stands. Lines count from 1."""

    value: Any
    line: int
    last_line: int
    comment: str = ""  # what follows it on its last line, from the space before `#`
    style: str = ""  # the quote, `|`, `>`, `[`, `{` or `-` that opens it; empty for plain text
    items: tuple["Node", ...] = ()  # of a list


class Field(NamedTuple):
    key: str
    value: Any  # a string, or a list or dict of the same
    line: int
    written: str  # the field as it stands in the file, or in block style if it does not
    node: Node = Node("", 0, 0)


def key_name(written: str) -> str:
    """A key may be in any letter case, and have `_` for `-`."""
    return written.lower().replace("_", "-")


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


def fields(head: str, prose: Container[str] = ()) -> list[Field]:
    """Under the keys in `prose`, `Fix #12` is whole. YAML would read `Fix` and a comment."""
    return simple_fields(head) or parsed_fields(head, prose)


def parsed_fields(head: str, prose: Container[str] = ()) -> list[Field]:
    try:
        return list(_Parser(head, prose).fields())
    except yaml.YAMLError as error:
        raise _explained(error, head) from None


def simple_fields(head: str) -> list[Field] | None:
    """What `parsed_fields` gives, in a third of the time. None unless every field is simple."""
    if "#" in head or not head.replace("\n", "").isprintable():
        return None
    found: dict[str, Field] = {}
    line = len(head) - len(head.lstrip("\n")) + 1
    for written, key, text in _SIMPLE_FIELD.findall(head):
        node = Node(text, line, line) if text else _simple_collection(written, line)
        found.setdefault(key, Field(key, node.value, line, written, node))
        line = node.last_line + 1
    is_whole = head.lstrip("\n") == "\n".join([field.written for field in found.values()]) + "\n"
    return list(found.values()) if is_whole else None


def _simple_collection(written: str, line: int) -> Node:
    if texts := written.split("\n  - ")[1:]:
        items = tuple([Node(text, at, at) for at, text in enumerate(texts, line + 1)])
        return Node(texts, line + 1, line + len(texts), "", "-", items)
    inside = written.partition(" ")[2][1:-1]
    if written.endswith("}"):
        key, _, word = inside.partition(": ")
        return Node({key: word}, line, line, "", "{")
    words = inside.split(", ")
    return Node(words, line, line, "", "[", tuple([Node(word, line, line) for word in words]))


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


class _Parser:
    def __init__(self, head: str, prose: Container[str]) -> None:
        loader: Any = _LOADER(head)
        self._next: Callable[[], Any] = loader.get_event
        self._lines = head.split("\n")
        self._prose = prose
        self._in_prose = False

    def fields(self) -> Iterator[Field]:
        self._next()
        if isinstance(self._next(), yaml.StreamEndEvent):
            return
        if not isinstance(top := self._next(), yaml.MappingStartEvent):
            raise Malformed(_line(top), "The frontmatter is not a list of `key: value` lines.")
        seen: set[str] = set()
        key: Any = self._next()
        while not isinstance(key, yaml.MappingEndEvent):
            name = _key(key, seen)
            self._in_prose = key_name(name) in self._prose
            node = self._node(self._next(), 1)
            following = self._next()
            if top.flow_style or key.start_mark.column:
                written = f"{scalar(name)}: {json.dumps(node.value, ensure_ascii=False)}"
            else:
                lines = self._lines[key.start_mark.line : following.start_mark.line]
                written = "\n".join(lines).rstrip()
            yield Field(name, node.value, _line(key), written, node)
            key = following

    def _node(self, event: Any, depth: int) -> Node:
        if event.anchor is not None:
            advice = "Write the value out, and quote text that starts with & or *."
            raise Malformed(_line(event), f"YAML anchors and aliases are not allowed. {advice}")
        if isinstance(event, yaml.ScalarEvent):
            return self._scalar(event)
        if depth > _MAX_DEPTH:
            raise Malformed(_line(event), f"Values nest more than {_MAX_DEPTH} deep. Flatten them.")
        is_list = isinstance(event, yaml.SequenceStartEvent)
        names: list[str] = []
        nodes: list[Node] = []
        seen: set[str] = set()
        while not isinstance(inner := self._next(), yaml.CollectionEndEvent):
            if not is_list:
                names.append(_key(inner, seen))
                inner = self._next()
            nodes.append(self._node(inner, depth + 1))
        values = [node.value for node in nodes]
        value = values if is_list else dict(zip(names, values, strict=True))
        items = tuple(nodes) if is_list else ()
        if not event.flow_style:
            return Node(value, _line(event), nodes[-1].last_line, "", "-", items)
        end: Any = inner.end_mark
        opening = "[" if is_list else "{"
        return Node(value, _line(event), end.line + 1, self._comment(end), opening, items)

    def _scalar(self, event: Any) -> Node:
        start, end, style = event.start_mark, event.end_mark, event.style or ""
        if style in ("|", ">"):  # it ends where the next line starts
            return Node(event.value, start.line + 1, max(end.line, start.line + 1), "", style)
        value, comment = event.value, self._comment(end)
        if event.tag not in (None, _TEXT_TAG):  # in `!important fix`, the first word is no tag
            lines = self._lines[start.line : end.line + 1]
            lines[-1] = lines[-1][: end.column]
            lines[0] = lines[0][start.column :]
            value = " ".join(map(str.strip, lines))
        if comment and self._in_prose and not style and re.match(r"\s*#\S", comment):
            value, comment = (value + comment).strip(), ""
        return Node(value, start.line + 1, end.line + 1, comment, style)

    def _comment(self, end: Any) -> str:
        rest: str = self._lines[end.line][end.column :]
        return rest.rstrip() if rest.lstrip().startswith("#") else ""


def _key(event: Any, seen: set[str]) -> str:
    if not isinstance(event, yaml.ScalarEvent):
        raise Malformed(_line(event), f"A key must be a plain word. {_QUOTE}")
    if event.value.lower() in seen:
        raise Malformed(_line(event), f'"{event.value}" is given twice. Keep one of them.')
    seen.add(event.value.lower())
    return str(event.value)


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _explained(error: yaml.YAMLError, head: str) -> Malformed:
    problem = getattr(error, "problem", None) or getattr(error, "reason", "unreadable")
    # For an unclosed quote or bracket, the fault is where it opened and not where reading gave up.
    opened = "block" not in (getattr(error, "context", None) or "block")
    mark = getattr(error, "context_mark" if opened else "problem_mark", None)
    before = head.encode(errors="replace")[: getattr(error, "position", 0)]
    line = min(mark.line + 1, head.count("\n")) if mark else before.count(b"\n") + 1
    advice = f"Close every quote and bracket. {_QUOTE}"
    return Malformed(line, f"The frontmatter is not valid YAML: {problem}. {advice}")
