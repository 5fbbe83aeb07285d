"""The cheap first look at an edit: only the lines that changed, without reading the whole file."""

from functools import lru_cache
from itertools import compress, count
from operator import ne

from waypost.repo.text import SourceText
from waypost.repo.tokens import TokenLine, tokenize

# Lines either side of a change, so that the grams which cross its edges are seen.
_CONTEXT = 5
_PROSE = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".asciidoc", ".txt", ".patch", ".diff")
_CODE_AS_TEXT = ("cmakelists", "requirements", "constraints")


def is_watched(path: str) -> bool:
    """Cards and documents may quote abandoned code."""
    name = path.rpartition("/")[2].lower()
    if path.startswith(".waypost/"):
        return False
    return not name.endswith(_PROSE) or (name.endswith(".txt") and name.startswith(_CODE_AS_TEXT))


def changed_spans(after: SourceText, before: SourceText | None) -> list[tuple[int, int]]:
    """Slices of `after.lines` around whatever was added, changed or deleted."""
    new, old = after.lines, before.lines if before else []
    if not old:
        return [(0, len(new))]
    head = _common(new, old)
    tail = min(_common(new[::-1], old[::-1]), min(len(new), len(old)) - head)
    if head == len(new) == len(old):
        return []
    end = len(new) - tail
    changed = [head, end]
    if end - head > 2 * _CONTEXT and before:
        known = _triples(before)
        triples = zip(new[head:end], new[head + 1 : end], new[head + 2 : end], strict=False)
        changed[1:1] = [at for at, triple in enumerate(triples, head + 1) if triple not in known]
    spans: list[tuple[int, int]] = []
    for at in changed:
        joins = spans and at - _CONTEXT <= spans[-1][1]
        spans.append((spans.pop()[0] if joins else max(at - _CONTEXT, 0), at + _CONTEXT))
    return spans


def changed_tokens(after: SourceText, spans: list[tuple[int, int]]) -> list[TokenLine]:
    """A span may open inside a comment or a long string, so it is read both ways."""
    if spans == [(0, len(after.lines))]:
        return after.tokens
    found = []
    for start, end in spans:
        lines = after.lines[start:end]
        together = tokenize(after.path, lines)
        found += together
        if start and any(mark in line for line in lines for mark in ('"""', "'''", "`")):
            found += [tokenize(after.path, [line])[0] for line in lines]
    return found


def _common(one: list[str], other: list[str]) -> int:
    return next(compress(count(), map(ne, one, other)), min(len(one), len(other)))


@lru_cache(maxsize=4)
def _triples(text: SourceText) -> frozenset[tuple[str, str, str]]:
    return frozenset(zip(text.lines, text.lines[1:], text.lines[2:], strict=False))
