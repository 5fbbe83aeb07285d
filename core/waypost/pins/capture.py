"""Turns a place into a pin. The same place in the same content always gives the same anchor."""

import os

from waypost import limits
from waypost.errors import InputError, did_you_mean
from waypost.pins.analysis.code import Code, Span, span_of
from waypost.pins.anchor.encoding import pack_signature, pack_sketch
from waypost.pins.anchor.header import FOLDER, Anchor, write_anchor
from waypost.pins.anchor.keywords import sketch_of
from waypost.pins.anchor.signature import signature_of
from waypost.repo.worktree import Worktree, source_text
from waypost.text.digests import blob_id
from waypost.text.source import SourceText
from waypost.text.symbols import has_symbols, named, symbols_of
from waypost.values.pin import Pin, Place

_LISTED_SYMBOLS = 5

# A definition's name is at most this far below its first decorator.
_DECORATOR_LINES = 10


class Capturer:
    """Remembers the last file, so capture many places file by file."""

    def __init__(self, tree: Worktree) -> None:
        self._tree = tree
        self.last_text = Code(SourceText("", ""))

    def capture(self, place: Place, text: SourceText | None) -> Pin:
        if text is None:
            data = self._tree.read_bytes(place.path)
            text = source_text(place.path, data)
            if text is None:
                return self._without_text(place, data)
        if place.is_whole_file:
            sketch = pack_sketch(sketch_of(text.text))
            return Pin(place, write_anchor(place, Anchor(blob_id(text.text), sketch)))
        code = self.last_text
        if (code.path, code.source.text) != (place.path, text.text):
            code = self.last_text = Code(SourceText(place.path, text.text))
        _refuse_long_lines(code, _span(place, code))
        return pin_on(place, code)

    def _without_text(self, place: Place, data: bytes | None) -> Pin:
        file = self._tree.file(place.path)
        is_folder = file is not None and os.path.isdir(file)
        if data is None and not is_folder:
            raise self._tree.no_such_file(place.path)
        if not place.is_whole_file:
            too_large = f"over {limits.SOURCE_BYTES >> 20} MB"
            is_large = data is not None and len(data) > limits.SOURCE_BYTES
            cause = "a folder" if is_folder else too_large if is_large else "a binary file"
            message = f"{place.path} is {cause}."
            raise InputError("not-text", message, f'Pin the whole of it, as "{place.path}".')
        if data is None:
            return Pin(place, FOLDER)
        return Pin(place, write_anchor(place, Anchor(blob_id(data), pack_sketch(()))))


def _refuse_long_lines(code: Code, span: Span) -> None:
    advice = f'Pin the whole file, as "{code.path}", or the source that it is built from.'
    longest = max(span.lines, key=lambda line: len(code.source.lines[line]))
    what, size = f"Line {longest + 1} of {code.path}", len(code.source.lines[longest])
    limits.require_within(what, size, limits.PINNED_LINE_CHARS, "characters", advice)


def pin_on(place: Place, code: Code) -> Pin:
    span = _span(place, code)
    signature = signature_of(code, span, place.symbol)
    anchor = Anchor(code.blob, pack_signature(signature), span.first + 1, span.last + 1)
    return Pin(place, write_anchor(place, anchor))


def _span(place: Place, code: Code) -> Span:
    if place.symbol is not None:
        return _symbol_span(place.path, place.symbol, code)
    count = len(code.source.lines)
    if not place.start or not place.end or place.end > count:
        lines = "1 line" if count == 1 else f"{count:,} lines"
        message = f'{place.path} has {lines}, so "{place}" runs past its end.'
        raise InputError("bad-lines", message, "Give lines inside it.")
    return Span(place.start - 1, place.end - 1)


def _symbol_span(path: str, name: str, code: Code) -> Span:
    found = named(code.symbols, name)
    if len(found) == 1:
        return span_of(found[0])
    if found:
        by_name = len({symbol.name for symbol in found}) == len(found)
        choices = [
            Place(path, symbol.name) if by_name else Place(path, None, symbol.start, symbol.end)
            for symbol in found[:_LISTED_SYMBOLS]
        ]
        advice = " or ".join(f'"{choice}"' for choice in choices)
        message = f'{path} has {len(found)} symbols named "{name}".'
        raise InputError("ambiguous-symbol", message, f"Choose one: {advice}.")
    if name.rpartition(".")[2] in code.source.text:  # perhaps on a line that was not parsed
        _refuse_long_lines(code, Span(0, len(code.source.lines) - 1))
    advice = f'Pin lines instead, such as "{path}:12-20".'
    if has_symbols(path):
        parts = name.count(".") + 1
        names = {".".join(symbol.name.split(".")[-parts:]) for symbol in code.symbols}
        advice = did_you_mean(name, names, advice)
    else:
        advice = f"Waypost reads no symbols in files of this type. {advice}"
    raise InputError("unknown-symbol", f'No symbol "{name}" in {path}.', advice)


def place_of(source: SourceText, selection: Place) -> Place:
    """A symbol if the lines are that symbol, or one line of its heading. Its name outlasts them."""
    start, end = trimmed(source, selection)
    symbols = symbols_of(source)
    for symbol in symbols:
        if not symbol.start <= start <= min(symbol.end, symbol.start + _DECORATOR_LINES):
            continue
        name = symbol.name.rpartition(".")[2]
        heading = range(symbol.start, symbol.end + 1)
        named_on = next((n for n in heading if _defines(source.lines[n - 1], name)), symbol.start)
        is_it = start <= named_on and (end == symbol.end or end == start)
        if is_it and len(named(symbols, symbol.name)) == 1:
            return Place(source.path, symbol.name)
    return Place(source.path, None, start, end) if source.lines else Place(source.path)


def trimmed(source: SourceText, selection: Place) -> tuple[int, int]:
    """Its first and last line within the text, without blank lines at either end."""
    ends = (selection.start or 1, selection.end or len(source.lines))
    start, end = (max(1, min(number, len(source.lines))) for number in ends)
    while start < end and not source.lines[start - 1].strip():
        start += 1
    while start < end and not source.lines[end - 1].strip():
        end -= 1
    return start, end


def _defines(line: str, name: str) -> bool:
    return name in line and not line.lstrip().startswith(("@", "#["))
