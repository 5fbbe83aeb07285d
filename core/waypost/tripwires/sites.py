"""Where an attempt was made, in terms of the code that remains without it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from waypost.pins.pin import Place
from waypost.repo.edits import Edit
from waypost.repo.symbols import symbols_of
from waypost.repo.text import SourceText
from waypost.tripwires.sketching import added_lines

_MAX_SITES = 3


def sites(edits: Sequence[Edit], main: Sequence[str]) -> Iterator[tuple[Place, SourceText]]:
    """For each of the most changed files that were there before: its most changed symbol, or
    itself. The `main` paths come first."""
    surviving = [
        edit for edit in edits if edit.before.text.strip() and edit.before.text != edit.after.text
    ]
    chosen = [edit for path in main for edit in surviving if edit.path == path]
    chosen = chosen or sorted(surviving, key=lambda edit: (-len(added_lines(edit)), edit.path))[:1]
    for edit in chosen[:_MAX_SITES]:
        yield Place(edit.path, _symbol(edit)), edit.before


def _symbol(edit: Edit) -> str | None:
    old = Counter(symbol.name for symbol in symbols_of(edit.before))
    touched: Counter[str] = Counter()
    for text, other in ((edit.after, edit.before), (edit.before, edit.after)):
        lines = added_lines(Edit(other, text))
        symbols = symbols_of(text) if lines else []
        for at in lines:
            around = [s for s in symbols if s.start <= at + 1 <= s.end]
            inner = min(around, key=lambda s: s.end - s.start, default=None)
            if inner and old[inner.name] == 1:
                touched[inner.name] += 1
    return min(touched, key=lambda name: (-touched[name], name), default=None)
