"""The place that a selection of lines stands for."""

from waypost.pins.pin import Place
from waypost.repo.text.source import SourceText
from waypost.repo.text.symbols import named, symbols_of

# A definition's name is at most this far below its first decorator.
_DECORATOR_LINES = 10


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
