"""Make an agent's edits in memory, and say which lines they touch."""

from collections.abc import Iterable, Iterator

from waypost.agents.event import Edit
from waypost.pins.pin import Place
from waypost.repo.text.source import unix_lines

Span = tuple[int, int]  # offsets in a text

# An edit in more places than this is about the whole file.
_MAX_SPANS = 50


def applied(text: str, edits: Iterable[Edit]) -> str:
    """An edit that does not fit changes nothing: the host will refuse it too."""
    position = 0
    for edit in edits:
        new = unix_lines(edit.new)
        if edit.old is None or (not text and not edit.old):
            text = new
            continue
        old = unix_lines(edit.old)
        if edit.every and old and old in text:
            text = text.replace(old, new)
        elif span := _find(text, old, edit.below, position):
            joint = "\n" if span[0] == len(text) and not text.endswith("\n") else ""
            text = text[: span[0]] + joint + new + text[span[1] :]
            position = span[0] + len(new)
    return text


def touched(text: str, edit: Edit, *, made: bool) -> list[Place]:
    """The lines of `text` that the edit will change or, if it is `made`, has changed."""
    old, new = unix_lines(text if edit.old is None else edit.old), unix_lines(edit.new)
    here, there = (new, old) if made else (old, new)
    if edit.old is None:
        spans = [] if made or not text else [(0, len(text))]
    elif edit.every and here:
        spans = list(_occurrences(text, here))
    else:
        spans = [span] if (span := _find(text, here, edit.below, 0)) else []
    if not 0 < len(spans) <= _MAX_SPANS:
        return [Place(edit.path)]
    first, last = _differing(_lines(here), _lines(there))
    tops = [text.count("\n", 0, start) + 1 for start, _ in spans]
    return [Place(edit.path, None, top + first, top + last) for top in tops]


def _find(text: str, old: str, below: tuple[str, ...] | None, position: int) -> Span | None:
    if below is None:
        if not old.strip():
            return None
        start = text.find(old)
        return (start, start + len(old)) if start >= 0 else _find_lines(text, old, 0)
    for line in below:
        position = (_find_lines(text, line, position) or (0, position))[1]
    if not old:
        return len(text), len(text)
    return _find_lines(text, old, position) or _find_lines(text, old, 0)


def _find_lines(text: str, old: str, position: int) -> Span | None:
    """Whole lines, whatever their indentation, as the hosts themselves match them."""
    lines = text[position:].split("\n")
    have = "\n".join(["", *map(str.strip, lines), ""])
    wanted = _lines(old)
    at = have.find("\n".join(["", *map(str.strip, wanted), ""]))
    if at < 0:
        return None
    first = have.count("\n", 0, at)
    start = position + sum(map(len, lines[:first])) + first
    end = start + len("\n".join(lines[first : first + len(wanted)])) + old.endswith("\n")
    return start, min(end, len(text))


def _occurrences(text: str, part: str) -> Iterator[Span]:
    start = text.find(part)
    while start >= 0:
        yield start, start + len(part)
        start = text.find(part, start + len(part))


def _differing(here: list[str], there: list[str]) -> tuple[int, int]:
    """The first and last of `here` that differ, from 0. Of an insertion, the line above it."""
    shared = min(len(here), len(there))
    head = next((n for n in range(shared) if here[n] != there[n]), shared)
    tail = next((n for n in range(shared - head) if here[~n] != there[~n]), shared - head)
    last = max(len(here) - tail - 1, 0)
    return min(head, last), last


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")
