"""JSON Lines, in and out."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from waypost import limits
from waypost.errors import InputError
from waypost.records.index.catalog import Catalog
from waypost.records.views import visible
from waypost.repo.worktree import Worktree
from waypost.sources.imports import rows
from waypost.sources.imports.batch import Batch, some
from waypost.sources.parsing.loose import not_json, parse_json, unfenced

_BEFORE_AN_ITEM = re.compile(r"\s*[\[,]\s*(?=\{)")
_USUAL_ITEM_CHARS = 8_192


def export_lines(catalog: Catalog, tree: Worktree) -> Iterator[str]:
    """Every record of this checkout, by id, with its pins as they were made."""
    for entry in catalog.all():
        if entry.present:
            row = rows.row_of(visible(entry, tree))
            # Some readers end a line at these two.
            line = json.dumps(row, ensure_ascii=False)
            yield line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def read_lines(text: str, batch: Batch) -> None:
    others: dict[str, str] = {}
    for where, data in _values(unfenced(text), batch):
        with batch.item(where):
            batch.arrivals.append(rows.arrival_of(where, data))
            for key in rows.other_keys(data):
                others.setdefault(f'"{key[:40]}"', where)
    if others:
        message = f"The format has no {some(others)}. The cards keep such keys, which do nothing."
        batch.warn(next(iter(others.values())), message)


def _values(text: str, batch: Batch) -> Iterator[tuple[str, Any]]:
    lines = text.split("\n")
    is_wide = max(map(len, lines)) > limits.IMPORT_LINE_CHARS
    if (whole := _as_wide_array(text) if is_wide else _as_one_document(text)) is not None:
        yield from ((f"item {number}", data) for number, data in enumerate(whole, 1))
        return
    for number, written in enumerate(lines, 1):
        # Joined files leave a byte-order mark inside, and an array cut into lines leaves commas.
        line = written.strip().strip("\ufeff\x1e\x1a").removesuffix(",")
        if line in ("", "[", "]") or line.startswith(("#", "//")):
            continue
        try:
            advice = "Give one record on each line."
            limits.require_within("It", len(line), limits.IMPORT_LINE_CHARS, "characters", advice)
            yield f"line {number}", parse_json(line)
        except json.JSONDecodeError as error:
            batch.skip(f"line {number}", not_json(error, line=False).message)
        except InputError as error:
            batch.skip(f"line {number}", error.message)


def _as_one_document(text: str) -> list[Any] | None:
    """An array of rows, or rows that were printed over several lines each, as `jq` does."""
    text = text.strip()
    if text.startswith("["):
        array = text
    elif text.partition("\n")[0].strip() == "{":
        array = "[" + text.replace("\n}\n", "\n},\n") + "]"
    else:
        return None
    with suppress(json.JSONDecodeError, InputError):
        return list(parse_json(array))
    return None


def _as_wide_array(text: str) -> list[Any] | None:
    """An array of rows on one line. Each is parsed by itself, so the limit on a line is theirs."""
    items, at = [], 0
    while start := _BEFORE_AN_ITEM.match(text, at):
        if not (item := _item_at(text, start.end())):
            return None
        items.append(parse_json(item))
        at = start.end() + len(item)
    return items if items and text[at:].strip() == "]" else None


def _item_at(text: str, start: int) -> str:
    for size in (_USUAL_ITEM_CHARS, limits.IMPORT_LINE_CHARS):
        with suppress(ValueError, RecursionError):
            _, end = json.JSONDecoder(strict=False).raw_decode(text[start : start + size])
            return text[start : start + end]
    return ""
