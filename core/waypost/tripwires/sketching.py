"""From an attempt's edits to the parts of its fingerprint."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from waypost.repo.edits import Edit
from waypost.repo.tokens import TokenLine
from waypost.tripwires.fingerprint import MAX_HASHES, MAX_PARTS, Part, home_of
from waypost.tripwires.grams import EXACT, SHAPE, is_name

PORTABLE_GRAMS = 10
PORTABLE_NAMES = 2
HOME_SHAPE_GRAMS = 6
HOME_EXACT_GRAMS = 3
MINOR_SHARE = 0.2
_MAX_SAMPLE = 256


class Sketched(NamedTuple):
    path: str
    size: int  # in grams, before sampling
    part: Part


def sketch(edits: Sequence[Edit]) -> list[Sketched]:
    """The largest first. Code that the edits only moved between their files is left out."""
    known = set().union(*(SHAPE.of(edit.before.tokens) for edit in edits))
    changed = [edit for edit in edits if edit.after.text and edit.before.text != edit.after.text]
    found = [s for edit in changed if (s := _portable(edit, known))]
    found = found or [s for edit in changed if (s := _at_home(edit))]
    found.sort(key=lambda s: (-s.size, s.path))
    main = [s for s in found[:MAX_PARTS] if s.size >= MINOR_SHARE * found[0].size]
    room = min(_MAX_SAMPLE, MAX_HASHES // max(len(main), 1))
    return [s._replace(part=s.part._replace(hashes=s.part.hashes[:room])) for s in main]


def added_lines(edit: Edit) -> list[int]:
    """The indexes of the lines of code that the edit made more frequent."""
    grown = Counter(edit.after.tokens) - Counter(edit.before.tokens)
    return [at for at, line in enumerate(edit.after.tokens) if line and line in grown]


def _portable(edit: Edit, known: set[int]) -> Sketched | None:
    """Enough new code to be recognised in any file. The lines around it play no part."""
    grams: set[int] = set()
    names: set[str] = set()
    lines = 0
    for run in _added_runs(edit):
        for line, ending in zip(run, SHAPE.by_line(run), strict=True):
            if not known.issuperset(ending):
                grams.update(ending)
                names.update(filter(is_name, SHAPE.words(line)))
                lines += 1
    grams -= known
    if len(grams) < PORTABLE_GRAMS or len(names) < PORTABLE_NAMES:
        return None
    return Sketched(edit.path, len(grams), Part(SHAPE, "", lines, tuple(sorted(grams))))


def _at_home(edit: Edit) -> Sketched | None:
    """A small change or a deletion, known by how it meets the code around it in its own file."""
    for kind, enough in ((SHAPE, HOME_SHAPE_GRAMS), (EXACT, HOME_EXACT_GRAMS)):
        grams = kind.of(edit.after.tokens) - kind.of(edit.before.tokens)
        if len(grams) >= enough:
            part = Part(kind, home_of(edit.path), len(added_lines(edit)), tuple(sorted(grams)))
            return Sketched(edit.path, len(grams), part)
    return None


def _added_runs(edit: Edit) -> Iterator[list[TokenLine]]:
    lines, added = edit.after.tokens, set(added_lines(edit))
    code = (at for at, line in enumerate(lines) if line)
    for is_added, run in groupby(code, key=added.__contains__):
        if is_added:
            yield [lines[at] for at in run]
