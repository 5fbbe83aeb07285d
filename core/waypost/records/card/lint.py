"""What can be read in a card, but is probably not what its author meant. It stays in force."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from waypost.privacy.display import one_line
from waypost.records.card import validate
from waypost.records.card.frontmatter import Field, Node, key_name
from waypost.text.source import fault_in
from waypost.values.record import KINDS, STATUSES

# From this length a word may have two slips. Below it, `state` would pass for `status`.
_LONG_WORD = 8
_MULTILINE_KEYS = ("patterns", "errors")
_QUOTE = "If it is part of the value, put the whole value in single quotes."


class LintWarning(NamedTuple):
    line: int
    message: str


def about_bytes(data: bytes) -> LintWarning | None:
    """Why the card is not valid text. Saving it again would make the damage permanent."""
    advice = "Waypost will not change this card. Save it as UTF-8, or run `waypost migrate`."
    if b"\0" in data[:2]:
        return LintWarning(1, f"It is UTF-16 without a byte-order mark. {advice}")
    fault = fault_in(data, "The card")
    return LintWarning(fault.line, f"{fault.fault} {advice}") if fault else None


def newer_schema(line: int, schema: int) -> LintWarning:
    message = f"It has schema {schema}, from a newer Waypost, so it may be read only in part."
    return LintWarning(line, f"{message} Upgrade Waypost to change it.")


def about_fields(
    fields: Iterable[Field], keys: tuple[str, ...], prose: Collection[str]
) -> Iterator[LintWarning]:
    """Mistyped names, and values that YAML reads otherwise than they look."""
    seen: dict[str, Field] = {}
    for field in fields:
        key = key_name(field.key)
        if key not in keys:
            if meant := nearest(key, keys):
                yield mistyped_key(field, meant)
            continue
        if (first := seen.setdefault(key, field)) is not field:
            yield LintWarning(
                field.line, f'"{field.key}" replaces "{first.key}". Keep one of them.'
            )
        if key == "kind" and (meant := nearest(validate.kind(field.value), KINDS)):
            yield LintWarning(field.line, f'No kind "{field.value}". Did you mean "{meant}"?')
        if key == "on-merge" and (meant := nearest(str(field.value).lower()[:40], STATUSES)):
            cause = f'No status "{field.value}", so merging does nothing.'
            yield LintWarning(field.line, f'{cause} Did you mean "{meant}"?')
        for node in field.node.items or [field.node]:
            may_mislead = node.comment or node.style or field.node.style == "["
            if may_mislead and (message := _misread(key, node, field.node.style, key in prose)):
                yield LintWarning(node.line, message)


def mistyped_key(field: Field, meant: str) -> LintWarning:
    return LintWarning(
        field.line, f'No key "{field.key}", so it does nothing. Did you mean "{meant}"?'
    )


@lru_cache(maxsize=256)
def nearest(word: str, names: tuple[str, ...]) -> str | None:
    """The name that the word is a slip for. A word far from them all is somebody's own."""
    if word in names:
        return None
    from rapidfuzz.distance import OSA

    slips, name = min((OSA.distance(word, name), name) for name in names)
    allowed = 2 if len(name) >= _LONG_WORD or name == f"{word}es" else 1
    return name if slips <= allowed else None


def _misread(key: str, node: Node, within: str, is_prose: bool) -> str | None:
    if not isinstance(node.value, str):
        return None
    comment = node.comment.strip()
    # `at: a.py # why` is plainly a comment. `tags: a #b` and `title: Fix # 12` may not be.
    if comment and not node.style and (is_prose or (key == "tags" and comment[1:2].strip())):
        return f'"{one_line(comment, 40)}" is read as a comment. {_QUOTE}'
    if node.style == '"' and key not in _MULTILINE_KEYS and re.search(r"[\0-\x1f]", node.value):
        return f"In double quotes, a backslash starts an escape such as `\\n`. {_QUOTE}"
    if within == "[" and not node.style and node.value.count("(") > node.value.count(")"):
        return f'The comma after "{one_line(node.value, 40)}" ends that item. {_QUOTE}'
    return None
