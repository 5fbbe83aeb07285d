"""From an attempt's edits to the parts of its fingerprint.

Enough new code is known by its shape, in any file. A line or two is known in any file only word
for word. A change smaller still, or a deletion, is known by how it meets the code around it, in
the file where it was made.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from waypost.repo.blobs import FileEdit
from waypost.text.tokens import TokenLine
from waypost.tripwires.fingerprint import MAX_HASHES, MAX_PARTS, Part, path_digest
from waypost.tripwires.grams import EXACT, SHAPE, Grams, is_name
from waypost.tripwires.screen import LONGEST_LINE, all_grams

# Counts of grams, chosen on the 266 reverts of benchmarks/deadends.py.
# By shape alone, 44% of attempts were known when pasted into a new file.
_PORTABLE_SHAPE = 12
# Asking for 6 knew 3% fewer of them, and spared no false alarm.
_PORTABLE_EXACT = 4
_PORTABLE_NAMES = 3
# Below this, one renamed local can hide half of a part, so its own file is watched as well.
_ROBUST = 20
# A changed token makes 6 exact grams, and a deletion 5. With fewer, its surroundings recur.
_AT_HOME, _DELETION = 6, 5
# A file with less of the attempt than this holds its plumbing. At 0.3, no fewer alarms were false.
_MINOR_SHARE = 0.1
_MAX_SAMPLE = 256
# Any other use of a library starts with the same lines.
_IMPORTING = frozenset({"import", "from", "use", "using", "package", "require"})


class Sketched(NamedTuple):
    path: str
    size: int  # in grams, before sampling
    part: Part


def sketch(code: Sequence[FileEdit], tests: Sequence[FileEdit] = ()) -> list[Sketched]:
    """The main part first. Of the `tests`, only a file that is much of the attempt counts."""
    found = _main(_portable(code, SHAPE, _PORTABLE_SHAPE))
    is_robust = bool(found) and found[0].size >= _ROBUST
    found = found or _main(_portable(code, EXACT, _PORTABLE_EXACT))
    if not is_robust:
        paths = {sketched.path for sketched in found}
        found += _main(_for_own_file(edit for edit in code if not paths or edit.path in paths))
    bulk = _main(_portable(tests, SHAPE, _ROBUST))[:1] if found else []
    bulk = [sketched for sketched in bulk if sketched.size >= _MINOR_SHARE * found[0].size]
    found = found[: MAX_PARTS - len(bulk)] + bulk
    room = min(_MAX_SAMPLE, MAX_HASHES // max(len(found), 1))
    return [s._replace(part=s.part._replace(hashes=s.part.hashes[:room])) for s in found]


def added_lines(edit: FileEdit) -> list[int]:
    """The indexes of the lines of code that the edit made more frequent."""
    old, new = Counter(edit.before.tokens), Counter(edit.after.tokens)
    return [
        at for at, line in enumerate(edit.after.tokens) if new[line] > old.get(line, 0) and line
    ]


def _main(parts: Iterable[Sketched]) -> list[Sketched]:
    found = sorted(parts, key=lambda sketched: (-sketched.size, sketched.path))
    return [sketched for sketched in found if sketched.size >= _MINOR_SHARE * found[0].size]


def _portable(edits: Sequence[FileEdit], kind: Grams, enough: int) -> Iterator[Sketched]:
    """The added lines alone, without what the edits only moved between their files."""
    added = [(edit, [(run, kind.of(run)) for run in _added_runs(edit)]) for edit in edits]
    added = [(edit, runs) for edit, runs in added if sum(len(g) for _, g in runs) >= enough]
    known = set().union(*(all_grams(kind, edit.before) for edit in edits if added))
    for edit, runs in added:
        lines = [line for run, grams in runs if grams - known for line in run]
        new = sorted(set().union(*(grams for _, grams in runs)) - known)
        names = {word for line in set(lines) for word in kind.words(line) if is_name(word)}
        if len(new) >= enough and len(names) >= _PORTABLE_NAMES:
            yield Sketched(edit.path, len(new), Part(kind, "", len(lines), tuple(new)))


def _for_own_file(edits: Iterable[FileEdit]) -> Iterator[Sketched]:
    for edit in edits:
        lines = len(added_lines(edit))
        for kind, enough in ((SHAPE, _AT_HOME), (EXACT, _AT_HOME if lines else _DELETION)):
            new = sorted(kind.of(edit.after.tokens) - all_grams(kind, edit.before))
            if len(new) >= enough:
                part = Part(kind, path_digest(edit.path), lines, tuple(new))
                yield Sketched(edit.path, len(new), part)
                break


def _added_runs(edit: FileEdit) -> Iterator[list[TokenLine]]:
    lines = edit.after.tokens
    watched = (at for at in added_lines(edit) if len(edit.after.lines[at]) <= LONGEST_LINE)
    added = {at for at in watched if not _is_import(lines[at])}
    code = (at for at, line in enumerate(lines) if line)
    for is_added, run in groupby(code, key=added.__contains__):
        if is_added:
            yield [lines[at] for at in run]


def _is_import(line: TokenLine) -> bool:
    is_called = line[1:2] in (("(",), (".",))
    return line[:2] == ("#", "include") or (line[0] in _IMPORTING and not is_called)
