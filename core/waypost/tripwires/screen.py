"""The cheap first look at an edit: only the lines that changed, without reading the whole file."""

from collections.abc import Iterable
from functools import lru_cache

from waypost.text.dirty import dirty_hunks
from waypost.text.languages import language_of
from waypost.text.source import SourceText
from waypost.text.tokens import TokenLine, tokenize
from waypost.tripwires.grams import Grams

Span = tuple[int, int]  # a slice of a file's lines

# Either side of a change, so that the grams which cross its edges are seen: so many lines of
# code, among at most so many lines.
_CONTEXT, _REACH = 3, 30
# A longer line is minified or data, and hashing it again at each keystroke would stall an editor.
LONGEST_LINE = 2_000
_COMMENTS = ("#", "//", "/*", "*", "--")
_LONG_QUOTES = ('"""', "'''", "`")
_PROSE = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".asciidoc", ".txt", ".patch", ".diff")
_CODE_AS_TEXT = ("cmakelists", "requirements", "constraints")


def is_watched(path: str) -> bool:
    """Cards and documents may quote abandoned code, and what `init` writes is no attempt."""
    name = path.rpartition("/")[2].lower()
    if path.startswith(".waypost") or name in (".gitattributes", ".gitignore"):
        return False
    return not name.endswith(_PROSE) or (name.endswith(".txt") and name.startswith(_CODE_AS_TEXT))


@lru_cache(maxsize=2)
def changed_spans(after: SourceText, before: SourceText | None) -> list[Span]:
    """The lines of `after` around whatever was added, changed or deleted."""
    new = after.lines
    if before is None or not before.lines:
        return [(0, len(new))]
    hunks = [hunk.new for hunk in dirty_hunks(before.text, after)]
    if not hunks:
        return []
    head, end = hunks[0].start, hunks[-1].stop
    if end - head <= _REACH or _uncomments(after, before):
        return _with_context(new, [(head, end)])
    known = _triples(before)
    novel = [
        (at, at + 1)
        for hunk in hunks
        for at in range(max(hunk.start - 1, head + 1), min(hunk.stop + 1, end - 1))
        if (new[at - 1], new[at], new[at + 1]) not in known
    ]
    return _with_context(new, _joined([(head, head + 1), *novel, (end - 1, end)]))


def changed_tokens(after: SourceText, before: SourceText | None) -> list[TokenLine]:
    """A span may open inside a long string, so one that might is read both ways."""
    found = []
    for start, end in changed_spans(after, before):
        lines = [line for line in after.lines[start:end] if len(line) <= LONGEST_LINE]
        if len(lines) == len(after.lines):
            return after.tokens
        found += tokenize(after.path, lines)
        text = "".join(lines) if start else ""
        for quote in filter(text.__contains__, _LONG_QUOTES):
            found += tokenize(after.path, [f"x = {quote}", *lines])
    return found


def adds_a_long_line(after: SourceText, before: SourceText) -> bool:
    long = {line for line in after.lines if len(line) > LONGEST_LINE}
    return bool(long and long.difference(before.lines))


@lru_cache(maxsize=8)
def all_grams(kind: Grams, text: SourceText) -> frozenset[int]:
    """An editor compares each keystroke with the same baseline."""
    return frozenset(kind.of(text.tokens))


def _uncomments(after: SourceText, before: SourceText) -> bool:
    """Taking away a block comment's two ends changes every line between them."""
    block = language_of(after.path).block_comment
    return block is not None and after.text.count(block[0]) < before.text.count(block[0])


@lru_cache(maxsize=4)
def _triples(text: SourceText) -> frozenset[tuple[str, str, str]]:
    return frozenset(zip(text.lines, text.lines[1:], text.lines[2:], strict=False))


def _with_context(lines: list[str], spans: list[Span]) -> list[Span]:
    return _joined(
        (
            start - _context(reversed(lines[max(start - _REACH, 0) : start])),
            end + _context(lines[end : end + _REACH]),
        )
        for start, end in spans
    )


def _context(lines: Iterable[str]) -> int:
    taken = code = 0
    for line in map(str.strip, lines):
        if code == _CONTEXT:
            break
        taken += 1
        code += len(line) > len("});") and not line.startswith(_COMMENTS)
    return taken


def _joined(spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in spans:
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
