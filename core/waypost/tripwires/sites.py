"""Where an attempt was made, in terms of the code that remains without it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from waypost import limits
from waypost.repo.blobs import FileEdit
from waypost.text.line_diff import hunks
from waypost.text.source import SourceText
from waypost.text.symbols import symbols_of
from waypost.values.pin import Place

MAX_SITES = 3
# Past this many lines, comparing them could take seconds.
_LONGEST_COMPARED = 20_000


def sites(edits: Sequence[FileEdit], main: Sequence[str]) -> Iterator[tuple[Place, SourceText]]:
    """The most changed symbol, or else the whole, of each `main` file that was there before.

    If they were all new, the old file that grew most stands in.
    """
    old = {e.path: e for e in edits if e.before.text.strip() and e.before.text != e.after.text}
    old = {path: edit for path, edit in old.items() if is_pinnable(path)}
    chosen = [old[path] for path in dict.fromkeys(main) if path in old]
    chosen = (
        chosen or sorted(old.values(), key=lambda e: len(e.before.text) - len(e.after.text))[:1]
    )
    for edit in chosen[:MAX_SITES]:
        yield Place(edit.path, _most_changed(edit)), edit.before


def is_pinnable(path: str) -> bool:
    """Git allows names that a card could not read back as a place."""
    return path.isprintable() and path == path.strip() and ":" not in path and "\\" not in path


def _most_changed(edit: FileEdit) -> str | None:
    """The innermost symbol that holds most of the change. None if it lay mostly between them."""
    old, new = edit.before.tokens, edit.after.tokens
    symbols = symbols_of(edit.before) if len(old) + len(new) < _LONGEST_COMPARED else []
    if not symbols or max(map(len, edit.before.lines)) > limits.PINNED_LINE_CHARS:
        return None
    names = Counter(symbol.name for symbol in symbols)
    changed: Counter[str] = Counter()
    for removed, added in hunks(old, new):
        start, end, first, last = removed.start, removed.stop, added.start, added.stop
        size = sum(map(bool, old[start:end] + new[first:last]))
        # Lines added at the very end of an indented body follow its last line.
        is_indented = first < last and edit.after.lines[first][:1].isspace()
        line = start if start == end and is_indented else start + 1
        around = (
            [s for s in symbols if s.start <= line <= s.end and s.start <= max(start, end)]
            if size
            else []
        )
        inner = min(around, key=lambda symbol: symbol.end - symbol.start, default=None)
        if inner and names[inner.name] == 1:
            changed[inner.name] += size
    return min(changed, key=lambda name: (-changed[name], name), default=None)
