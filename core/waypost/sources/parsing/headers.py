"""The frontmatter of other people's Markdown, which is often not quite YAML."""

import re
import tomllib
from typing import Any, NamedTuple

from waypost.records.card import frontmatter
from waypost.records.card.frontmatter import Malformed
from waypost.sources.parsing.prose import key_of


class Header(NamedTuple):
    values: dict[str, Any]  # by `key_of` each key
    lines: dict[str, int]
    body: str
    length: int  # how many lines come before the body


def read_header(text: str) -> Header:
    """A document's frontmatter and body. Without frontmatter, the whole text is the body."""
    try:
        head, body = frontmatter.split(text)
    except Malformed:
        if not (toml := re.match(r"\+\+\+ *(\n.*?\n)\+\+\+ *(?:\n|\Z)", text, re.S)):
            return Header({}, {}, text, 0)
        head, body = toml[1], text[toml.end() :]
        fields = _toml_fields(head)
    else:
        fields = yaml_fields(head)
    if not fields and head.strip():  # two rules, with text between them
        return Header({}, {}, text, 0)
    return _header(fields, body, text.count("\n") - body.count("\n"))


def read_data(path: str, text: str) -> Header:
    """A whole file of TOML, YAML or JSON, which is YAML too, as if it were frontmatter."""
    head = "\n" + re.sub(r"(?m)^---\s*$", "", text).expandtabs(2)
    return _header(
        _toml_fields(head) if path.lower().endswith(".toml") else yaml_fields(head), "", 0
    )


def _header(fields: list[frontmatter.Field], body: str, length: int) -> Header:
    values = {key_of(field.key): field.value for field in fields}
    return Header(values, {key_of(field.key): field.line for field in fields}, body, length)


def yaml_fields(head: str) -> list[frontmatter.Field]:
    """The fields of YAML frontmatter.

    A field that is not valid YAML, such as a title with a colon, is taken as it is written.
    """
    try:
        return [_uncut(field) for field in frontmatter.fields(head)]
    except Malformed:
        pass
    fields, line, counted = [], 1, 0
    for found in re.finditer(r"(?m)^([^\W\d][\w -]*):(.*(?:\n(?:[ \t-].*|$))*)", head):
        line, counted = line + head.count("\n", counted, found.start()), found.start()
        try:
            value = _uncut(frontmatter.fields(found[0].expandtabs(2))[0]).value
        except (Malformed, IndexError):
            value = _as_written(found[2].strip())
        fields.append(frontmatter.Field(found[1], value, line, found[0]))
    return fields


def _toml_fields(head: str) -> list[frontmatter.Field]:
    """The fields of TOML frontmatter, with their values as text. Empty if it is not TOML."""
    try:
        table = tomllib.loads(head)
    except (tomllib.TOMLDecodeError, RecursionError):
        return []
    keys = [line.partition("=")[0].strip() for line in head.split("\n")]
    return [
        frontmatter.Field(key, _as_text(value), keys.index(key) + 1 if key in keys else 1, "")
        for key, value in table.items()
    ]


def _as_text(value: object) -> Any:
    if isinstance(value, list):
        return [_as_text(item) for item in value]
    if isinstance(value, dict):
        return {key: _as_text(item) for key, item in value.items()}
    return str(value).lower() if isinstance(value, bool) else str(value)


def _uncut(field: frontmatter.Field) -> frontmatter.Field:
    """YAML reads `Fix #12` as `Fix` and a comment, and leaves `null` a word."""
    if whole := re.fullmatch(r"[\w-]+: *([^\s\"'|>\[{#].* #\w.*)", field.written):
        return field._replace(value=whole[1])
    return field._replace(value="") if field.value in ("null", "~") else field


def _as_written(value: str) -> str | list[str]:
    if value.startswith("- "):
        return [_unquoted(line.strip().removeprefix("- ")) for line in value.split("\n")]
    if value[:1] + value[-1:] == "[]":
        return [_unquoted(item) for item in value[1:-1].split(",")]
    return _unquoted(value)


def _unquoted(value: str) -> str:
    value = value.strip()
    return value[1:-1] if value[:1] in ("'", '"') and value[1:].endswith(value[0]) else value
