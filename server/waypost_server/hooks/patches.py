"""The patches of `apply_patch`, the editing tool of Codex and of some models in Copilot."""

from collections.abc import Iterator

from waypost.text.source import unix_lines
from waypost.values.event import Edit

_ADD, _UPDATE, _DELETE, _MOVE = (
    "*** Add File:",
    "*** Update File:",
    "*** Delete File:",
    "*** Move to:",
)


def edits_in(patch: str) -> tuple[Edit, ...]:
    sections: list[tuple[str, list[str]]] = []
    for line in unix_lines(patch).partition("\n*** End Patch")[0].split("\n"):
        if line.startswith((_ADD, _UPDATE, _DELETE)):
            sections.append((line, []))
        elif sections:
            sections[-1][1].append(line)
    return tuple(edit for header, body in sections for edit in _edits(header, body))


def _edits(header: str, body: list[str]) -> Iterator[Edit]:
    if not (path := _path(header)):
        return
    if header.startswith(_UPDATE):
        moved_to = next((_path(line) for line in body if line.startswith(_MOVE)), "") or None
        for below, lines in _hunks(body):
            yield Edit(path, _side(lines, "-"), _side(lines, "+"), False, below, moved_to)
    else:
        yield Edit(path, "".join(f"{line[1:]}\n" for line in body if line.startswith("+")))


def _hunks(body: list[str]) -> Iterator[tuple[tuple[str, ...], list[str]]]:
    """The text after each `@@` is a line to pass on the way, such as a function's first."""
    below: list[str] = []
    lines: list[str] = []
    for line in body:
        if line.startswith("@@"):
            if lines:
                yield tuple(below), lines
                below, lines = [], []
            below += filter(None, [line[2:].strip()])
        elif line[:1] in ("", " ", "+", "-"):
            lines.append(line)
    if lines:
        yield tuple(below), lines


def _side(lines: list[str], without: str) -> str:
    return "".join(f"{line[1:]}\n" for line in lines if not line.startswith(without))


def _path(header: str) -> str:
    return "" if "\0" in header else header.partition(":")[2].strip()
