"""Reading the code of a reverted attempt, and seeing whether HEAD has it again."""

from collections.abc import Sequence
from typing import NamedTuple

from waypost.repo.edits import Edit, committed, files_with
from waypost.repo.git import Git, GitError
from waypost.repo.history import FileChange
from waypost.repo.languages import language_of
from waypost.repo.worktree import Worktree, source_text
from waypost.sources.leads import Lead
from waypost.tripwires.copies import Sample
from waypost.tripwires.matching import passages
from waypost.tripwires.noise import is_generated
from waypost.tripwires.screen import is_watched
from waypost.tripwires.sketching import Sketched, sketch

_FILES_SEARCHED = 400


class Attempt(NamedTuple):
    lead: Lead
    edits: list[Edit]  # from the code as the revert left it, to the attempt
    parts: list[Sketched]  # none where a partial clone lacks the code
    main: Sample | None = None


def read_attempt(lead: Lead, git: Git) -> Attempt | None:
    """None if there is nothing to recognise, or if its own files have its code again."""
    files = lead.code + lead.tests
    wanted = {blob for file in files for blob in (file.old, file.new) if blob}
    try:
        blobs = git.blobs([*wanted, *(f"HEAD:{file.path}" for file in files)])
    except GitError:
        blobs = {}
    if not wanted <= blobs.keys():
        return Attempt(lead, [], [])

    def undone(changes: list[FileChange]) -> list[Edit]:
        edits = (Edit.of(f.path, blobs.get(f.new or ""), blobs.get(f.old or "")) for f in changes)
        return [edit for edit in edits if not is_generated(edit)]

    code, tests = undone(lead.code), undone(lead.tests)
    parts = sketch(code, tests)
    texts = {edit.path: edit.after for edit in code + tests}
    samples = [Sample.of(part, texts[path], passages(part, texts[path])) for path, _, part in parts]
    for found, sample in zip(parts, samples, strict=True):
        today = source_text(found.path, blobs.get(f"HEAD:{found.path}"))
        if today and sample.is_in(today):
            return None
    return Attempt(lead, code, parts, samples[0]) if parts else None


def still_absent(attempts: Sequence[Attempt], tree: Worktree) -> list[Attempt]:
    """Without those whose code HEAD has in another file. One search serves them all."""
    names = {name for a in attempts if a.main for name in a.main.rare_names[:1]}
    languages = {language_of(found.path) for attempt in attempts for found in attempt.parts[:1]}
    paths = [
        path
        for path in files_with(tree.git, "HEAD", names, every=False)
        if language_of(path) in languages and is_watched(path) and not tree.ignore.ignores(path)
    ]
    try:
        blobs = committed(tree.git, "HEAD", paths[:_FILES_SEARCHED])
    except GitError:
        blobs = {}
    files = list(filter(None, (source_text(path, data) for path, data in blobs.items())))

    def is_back(main: Sample) -> bool:
        holding = (file for file in files if all(name in file.text for name in main.rare_names))
        return any(main.part.applies_to(file.path) and main.is_in(file) for file in holding)

    return [attempt for attempt in attempts if not (attempt.main and is_back(attempt.main))]
