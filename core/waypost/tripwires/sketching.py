"""From an attempt's edits to the parts of its fingerprint.

Enough new code is known by its shape, in any file. A line or two is known in any file only word
for word. A change smaller still, or a deletion, is known by how it meets the code around it, in
the file where it was made.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from waypost.repo.edits import Edit
from waypost.repo.tokens import TokenLine
from waypost.tripwires.fingerprint import MAX_HASHES, MAX_PARTS, Part, home_of
from waypost.tripwires.grams import EXACT, SHAPE, Grams, is_name

PORTABLE_SHAPE = 12
PORTABLE_EXACT = 4
PORTABLE_NAMES = 3
ROBUST = 20
HOME_SHAPE = 6
HOME_EXACT = 6
MINOR_SHARE = 0.3
_MAX_SAMPLE = 256
# Any other use of a library starts with the same lines.
_IMPORTING = frozenset({"import", "from", "use", "using", "package", "require"})


class Sketched(NamedTuple):
    path: str
    size: int  # in grams, before sampling
    part: Part


def sketch(code: Sequence[Edit], tests: Sequence[Edit] = ()) -> list[Sketched]:
    """The main part first. The `tests` count only where they are the bulk of the attempt."""
    found = _main(_portable(code, SHAPE, PORTABLE_SHAPE))
    is_robust = bool(found) and found[0].size >= ROBUST
    found = found or _main(_portable(code, EXACT, PORTABLE_EXACT))
    if not is_robust:
        paths = {sketched.path for sketched in found}
        found += _main(_at_home(edit for edit in code if not paths or edit.path in paths))
    bulk = _main(_portable(tests, SHAPE, ROBUST))[:1] if found else []
    bulk = [sketched for sketched in bulk if sketched.size >= MINOR_SHARE * found[0].size]
    found = found[: MAX_PARTS - len(bulk)] + bulk
    room = min(_MAX_SAMPLE, MAX_HASHES // max(len(found), 1))
    return [s._replace(part=s.part._replace(hashes=s.part.hashes[:room])) for s in found]


def added_lines(edit: Edit) -> list[int]:
    """The indexes of the lines of code that the edit made more frequent."""
    grown = Counter(edit.after.tokens) - Counter(edit.before.tokens)
    return [at for at, line in enumerate(edit.after.tokens) if line and line in grown]


def _main(parts: Iterable[Sketched]) -> list[Sketched]:
    found = sorted(parts, key=lambda sketched: (-sketched.size, sketched.path))
    return [sketched for sketched in found if sketched.size >= MINOR_SHARE * found[0].size]


def _portable(edits: Sequence[Edit], kind: Grams, enough: int) -> Iterator[Sketched]:
    """The added lines alone, without what the edits only moved between their files."""
    known = set().union(*(kind.of(edit.before.tokens) for edit in edits))
    for edit in edits:
        grams: set[int] = set()
        names: set[str] = set()
        lines = 0
        for run in _added_runs(edit):
            for line, ending in zip(run, kind.by_line(run), strict=True):
                if not known.issuperset(ending):
                    grams.update(ending)
                    names.update(filter(is_name, kind.words(line)))
            lines += 0 if known.issuperset(kind.of(run)) else len(run)
        grams -= known
        if len(grams) >= enough and len(names) >= PORTABLE_NAMES:
            yield Sketched(edit.path, len(grams), Part(kind, "", lines, tuple(sorted(grams))))


def _at_home(edits: Iterable[Edit]) -> Iterator[Sketched]:
    for edit in edits:
        for kind, enough in ((SHAPE, HOME_SHAPE), (EXACT, HOME_EXACT)):
            grams = sorted(kind.of(edit.after.tokens) - kind.of(edit.before.tokens))
            if len(grams) >= enough:
                part = Part(kind, home_of(edit.path), len(added_lines(edit)), tuple(grams))
                yield Sketched(edit.path, len(grams), part)
                break


def _added_runs(edit: Edit) -> Iterator[list[TokenLine]]:
    lines = edit.after.tokens
    added = {at for at in added_lines(edit) if not _is_import(lines[at])}
    code = (at for at, line in enumerate(lines) if line)
    for is_added, run in groupby(code, key=added.__contains__):
        if is_added:
            yield [lines[at] for at in run]


def _is_import(line: TokenLine) -> bool:
    return line[:2] == ("#", "include") or (
        line[0] in _IMPORTING and line[1:2] not in (("(",), (".",))
    )
