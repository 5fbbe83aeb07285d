"""Changing a card that exists. Only the lines of what changed are written; the rest stay as typed.

A record is its card made safe to show, so it is compared with the card's own record and never
with the card's text. That way nothing that was redacted or repaired for display is saved back.
"""

import re
from itertools import dropwhile

from waypost.errors import InputError
from waypost.privacy.display import one_line
from waypost.records.card import frontmatter, reader, validate, writer
from waypost.records.card.frontmatter import Field, Malformed, key_name, scalar
from waypost.records.card.writer import GAP, MACHINE_KEYS, Value
from waypost.values.pin import parse_place
from waypost.values.record import RELATIONS, Record

# Before each key or comment at the margin.
_ENTRY = re.compile(r"\n(?=[^\s-])")


def revised(text: str, record: Record) -> str:
    """The card `text`, changed just enough to hold the record, which must be storable."""
    old = _read(record.id, text)
    before, after = writer.values(old), writer.values(record)
    for key, value in after.items():
        if value != before[key]:
            text = _with_field(text, key, value, list(after))
    if record.unknown != old.unknown:
        text = _with_unknown(text, old.unknown, record.unknown)
    if record.body != old.body:
        text = _with_body(text, record.body)
    try:
        if writer.values(_read(record.id, text)) == after:
            return text
    except Malformed:
        pass
    message = f"Cannot change {record.id} without rewriting the rest of its frontmatter."
    raise InputError("invalid-card", message, "Write that as plain `key: value` lines.")


def spaced(id: str, text: str) -> str:
    """The card with a line between the pins of different files, as a new card has."""
    values = writer.values(_read(id, text))
    for key in ("at", "anchors"):
        if isinstance(value := values[key], tuple) and GAP in value:
            text = _with_field(text, key, value, list(values))
    return text


def _read(id: str, text: str) -> Record:
    return validate.storable(reader.parse(id, text).record)


def _with_body(text: str, body: str) -> str:
    old = frontmatter.split(text)[1]
    gap = old[: len(old) - len(old.lstrip("\n"))]
    written = {validate.text(line): line for line in old.split("\n")}
    body = "\n".join(written.get(line, line) for line in body.split("\n"))
    head = text.removesuffix(old).removesuffix("\n")
    return f"{head}\n{gap}{body}\n" if body else f"{head}\n"


def _with_unknown(text: str, old: str, new: str) -> str:
    """The card with another set of the keys and comments that this version does not know."""
    lines, end = text.split("\n"), frontmatter.split(text)[0].count("\n")
    before, after = _entries(old), _entries(new)
    gone = set(before) - set(after)
    kept = [e for e in _ENTRY.split("\n".join(lines[:end])) if validate.text(e).strip() not in gone]
    return "\n".join([*kept, *(entry for entry in after if entry not in before), *lines[end:]])


def _entries(yaml: str) -> list[str]:
    return [entry.strip() for entry in _ENTRY.split(yaml) if entry.strip()]


def _with_field(text: str, key: str, value: Value, order: list[str]) -> str:
    head = frontmatter.split(text)[0]
    found = frontmatter.fields(head, reader.PROSE)
    lines, end = text.split("\n"), head.count("\n")
    if start := re.search(r"(?m)\A(?:\s*(?:#.*)?\n)*\s*\{", head):
        # Fields that share a pair of braces have no lines of their own.
        lines[start[0].count("\n") : end] = [field.written for field in found]
        return _with_field("\n".join(lines), key, value, order)
    fields = {key_name(field.key): field for field in found}
    indent = _indent(lines[found[0].line - 1])
    if field := fields.get(key):
        span = slice(field.line - 1, field.node.last_line)
        lines[span] = _changed(key, field, lines[span], value, indent)
    elif value:
        earlier = [fields[name] for name in order[: order.index(key)] if name in fields]
        at = end if key in MACHINE_KEYS else earlier[-1].node.last_line
        lines[at:at] = [indent + line for line in writer.field_text(key, value).split("\n")]
    return "\n".join(lines)


def _changed(key: str, field: Field, lines: list[str], value: Value, indent: str) -> list[str]:
    """The lines that take the place of a field's own. Its comments stay."""
    node = field.node
    if isinstance(value, tuple) and value and node.style == "-" and node.items:
        return _changed_items(key, field, lines, value)
    is_text = node.style in ("|", ">", "'", '"')
    comments = [] if is_text else [line for line in lines if line.lstrip().startswith("#")]
    if not value:
        return comments
    if isinstance(value, tuple):
        items = reader.listed(key, field.value)
        written = {_as_read(key, item): item.strip() for item in items if item.strip()}
        value = tuple(written.get(item, item) for item in value)
    first, *rest = (field.key + writer.field_text(key, value).removeprefix(key)).split("\n")
    return [indent + first + node.comment, *(line and indent + line for line in rest), *comments]


def _changed_items(key: str, field: Field, lines: list[str], value: tuple[str, ...]) -> list[str]:
    """A list with an item on each line. Each that stays keeps its lines, and the comment above."""
    above: list[str] = []
    kept: dict[str, list[str]] = {}
    start = 1
    for item in field.node.items:
        end = item.last_line - field.line + 1
        own, start = lines[start:end], end
        read = _as_read(key, item.value) if item.value.strip() else ""
        if read and read in value:
            kept.setdefault(read, []).extend(own)
        else:
            above += [line for line in own if line.lstrip().startswith("#")]
    dash = _indent(lines[field.node.line - field.line]) + "- "
    items: list[str] = []
    for before, item_text in zip((None, *value), value, strict=False):
        own = [] if item_text == GAP else kept.get(item_text, [dash + scalar(item_text)])
        if before == GAP and own[0].lstrip().startswith("-"):
            items.append("")
        items += own if items else dropwhile(GAP.__eq__, own)
    return [lines[0], *above, *items]


def _as_read(key: str, item: str) -> str:
    """What a record holds for this item of a list."""
    item = item.strip()
    if key == "at":
        return str(parse_place(item))
    if key in RELATIONS:
        return item.lower()
    return validate.text(item) if key in reader.PROSE else one_line(validate.text(item))


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
