"""Reading the code of a reverted attempt, and seeing whether HEAD has it again."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from waypost.repo.blobs import FileEdit, committed
from waypost.repo.git.command import Git, GitError
from waypost.repo.git.grep import tracked_with_any
from waypost.repo.git.log import FileChange
from waypost.repo.git.versions import Versions
from waypost.repo.worktree import Worktree, source_text
from waypost.sources.reverts.rank import Lead
from waypost.text.languages import language_of
from waypost.text.source import SourceText
from waypost.text.symbols import symbols_of
from waypost.tripwires.matching import holds, passages
from waypost.tripwires.noise import is_generated
from waypost.tripwires.precedent import Sample
from waypost.tripwires.screen import is_watched
from waypost.tripwires.sites import sites
from waypost.tripwires.sketching import Sketched, sketch
from waypost.values.pin import Place

_FILES_SEARCHED, _FILES_COMPARED = 400, 4
_NAMESAKES = 8
# The share of its lines that a function must have left to be the same one: with its name, or not.
_LEFT_WITH_NAME, _LEFT_IF_RENAMED = 0.25, 0.75


class RevertedAttempt(NamedTuple):
    lead: Lead
    edits: list[FileEdit]  # from the code as the revert left it, to the attempt
    parts: list[Sketched]  # none where a partial clone lacks the code
    main: Sample | None = None

    def sites(self) -> Iterator[tuple[Place, SourceText]]:
        """Where it was made, its main place first."""
        return sites(self.edits, [found.path for found in self.parts])


def read_attempt(lead: Lead, git: Git, paths: Sequence[str]) -> RevertedAttempt | None:
    """The code that a revert undid.

    None if there is nothing to recognise, or if its own files have its code again. `paths` are
    the project's files today.
    """
    files = lead.code + lead.tests
    wanted = {blob for file in files for blob in (file.old, file.new) if blob}
    homes = {file.path: _homes(file.path, paths) for file in files}
    try:
        blobs = git.blobs([*wanted, *(f"HEAD:{path}" for home in homes.values() for path in home)])
    except GitError:
        blobs = {}
    if not wanted <= blobs.keys():
        return RevertedAttempt(lead, [], [])

    def undone(changes: list[FileChange]) -> list[FileEdit]:
        edits = (
            FileEdit.of(f.path, blobs.get(f.new or ""), blobs.get(f.old or "")) for f in changes
        )
        return [edit for edit in edits if not is_generated(edit)]

    code, tests = undone(lead.code), undone(lead.tests)
    parts = sketch(code, tests)
    edits = {edit.path: edit for edit in code + tests}
    samples = []
    for path, _, part in parts:
        before, after = edits[path]
        samples.append(Sample.of(part, after, passages(part, after, before)))
        todays = filter(None, (source_text(p, blobs.get(f"HEAD:{p}")) for p in homes[path]))
        if any(samples[-1].could_be_in(today) and holds(part, today) for today in todays):
            return None
    return RevertedAttempt(lead, code, parts, samples[0]) if parts else None


def has_a_place(attempt: RevertedAttempt, tree: Worktree, paths: Sequence[str]) -> bool:
    """Whether the code in which it was mainly made is still there, in the same or a renamed file.

    Relocating a pin across years of changes would follow it further, but takes seconds.
    """
    if not attempt.parts:
        return any(_homes(file.path, paths) for file in attempt.lead.code)
    if (site := next(attempt.sites(), None)) is None:
        return False
    (path, name, _, _), then = site
    homes = _homes(path, paths) or filter(None, [Versions(tree.git).renamed(path)])
    todays = list(filter(None, map(tree.read, homes)))
    if name is None:
        return bool(todays)
    symbol = next(symbol for symbol in symbols_of(then) if symbol.name == name)
    lines = {line for line in then.tokens[symbol.start - 1 : symbol.end] if len(line) > 1}
    word = rf"\b{re.escape(name.rpartition('.')[2])}\b"
    return any(
        len(lines.intersection(today.tokens))
        > len(lines) * (_LEFT_WITH_NAME if re.search(word, today.text) else _LEFT_IF_RENAMED)
        for today in todays
    )


def _homes(path: str, paths: Sequence[str]) -> list[str]:
    """Where a file may be today: where it was, or under its name in another folder."""
    if path in paths:
        return [path]
    name = f"/{posixpath.basename(path)}"
    namesakes = [other for other in paths if f"/{other}".endswith(name)]
    folders = set(path.split("/"))
    namesakes.sort(key=lambda other: -len(folders.intersection(other.split("/"))))
    return namesakes[:_NAMESAKES]


def still_absent(attempts: Sequence[RevertedAttempt], tree: Worktree) -> list[RevertedAttempt]:
    """The attempts whose code HEAD does not have in another file. One search serves them all."""
    names = {name for a in attempts if a.main for name in a.main.rare_names[:1]}
    languages = {language_of(found.path) for attempt in attempts for found in attempt.parts[:1]}
    paths = [
        path
        for path in tracked_with_any(tree.git, names)
        if language_of(path) in languages and is_watched(path) and not tree.ignore.ignores(path)
    ]
    try:
        blobs = committed(tree.git, "HEAD", paths[:_FILES_SEARCHED])
    except GitError:
        blobs = {}
    files = list(filter(None, (source_text(path, data) for path, data in blobs.items())))

    def is_back(attempt: RevertedAttempt, main: Sample) -> bool:
        holding = (file for file in files if all(name in file.text for name in main.rare_names))
        added = _added_lines(attempt)

        def likeness(file: SourceText) -> tuple[float, int, int]:
            verbatim = len(added.intersection(map(str.strip, file.lines)))
            return main.share_in(file), verbatim, -len(file.text)

        likeliest = sorted(filter(main.could_be_in, holding), key=likeness, reverse=True)
        # Whole files, as `check` reads them: it must not fail on the code as it stands.
        return any(holds(main.part, file) for file in likeliest[:_FILES_COMPARED])

    return [found for found in attempts if not (found.main and is_back(found, found.main))]


def _added_lines(attempt: RevertedAttempt) -> set[str]:
    added = (set(after.lines) - set(before.lines) for before, after in attempt.edits)
    return {line.strip() for lines in added for line in lines}
