"""The past bug fixes whose lines a change takes out.

It is information for a reviewer, and never a warning: of 130 commits that undid a fix in four
histories, 3 saw it put back.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from waypost.history.comparison import Comparison, TracedText
from waypost.history.followed import Act, Cause, FollowedLine, FollowedLines
from waypost.history.quoting import quoted
from waypost.history.ranking import MASS_FILES, changes_to_asked, is_chore
from waypost.history.search import HistorySearch
from waypost.history.stepping_back import File, Transition, undo
from waypost.repo.blobs import FileEdit
from waypost.text.languages import language_of
from waypost.values.history import RemovedFix
from waypost.values.pin import Place

_FIX = re.compile(
    r"(?i)\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bugs?|crash\w*|leak\w*|regress\w+|overflow\w*|races?"
    r"|deadlocks?|segfaults?|panic\w*|prevent\w*|avoid\w*|work ?around|cve-\d+)\b"
)
_NO_BUG = re.compile(
    r"(?i)\b(?:typos?|spelling|grammar|docs?|docstrings?|documentation|comments?|lint\w*|style"
    r"|format(?:ting)?|whitespace|indent\w*|warnings?|typing|mypy|tests?|ci|changelog|readme)\b"
)
_BLAMES_A_COMMIT = re.compile(r"(?im)^fixes: +[0-9a-f]{7,}")
# Two, so that a fix is still found behind a later rename.
_MOST_CHANGES = 2
_MOST_LINES = 500


def removed_fixes(search: HistorySearch, base: str, edits: Sequence[FileEdit]) -> list[RemovedFix]:
    """The fix that loses the most lines comes first."""
    fixes: dict[str, Cause] = {}
    lost: dict[str, dict[str, list[int]]] = defaultdict(dict)
    with search.until_stopped():
        for edit in (edit for edit in edits if language_of(edit.path).line_comments):
            search.git.check()
            before = TracedText(edit.before.text)
            if followed := _removed(edit, before, edits):
                tracer = search.trace(base, edit.path, before, followed)
                for cause, lines in _last_changes(tracer.causes.values(), tracer.sizes()):
                    fixes[cause.id], lost[cause.id][edit.path] = cause, lines
    found = []
    with search.until_stopped(grace=True):
        for id in sorted(fixes, key=lambda id: -sum(map(len, lost[id].values()))):
            places = (Place(p, None, min(at) + 1, max(at) + 1) for p, at in lost[id].items())
            past = quoted(search.git, fixes[id].logged, fixes[id].later_merge, search.setup.remote)
            found.append(RemovedFix(past, tuple(map(str, places))))
    return found


def _is_fix(subject: str, body: str) -> bool:
    says_so = _FIX.search(subject) or _BLAMES_A_COMMIT.search(body)
    return bool(says_so) and not _NO_BUG.search(subject)


def _removed(edit: FileEdit, before: TracedText, edits: Sequence[FileEdit]) -> FollowedLines:
    """The old lines of code that the edit deletes or changes, and does not merely move.

    Seen backwards, these are the lines that the edit would write.
    """
    after = TracedText(edit.after.text)
    kept = Comparison(before, after)
    differing = [n for hunk in kept.hunks for n in hunk.new if before.has_words(n)]
    code = [line for line in differing if edit.before.tokens[line]][:_MOST_LINES]
    followed = {line: FollowedLine(line, most_changes=_MOST_CHANGES) for line in code}
    if not followed:
        return {}
    grown = (other for other in edits if other is not edit and other.after.text)
    others = (
        (File(other.path, "", TracedText(other.after.text)), partial(TracedText, other.before.text))
        for other in grown
    )
    touches, _ = undo(Transition(before, File(edit.path, "", after), others), followed)
    return {t.traced.line: t.traced for t in touches if t.act in (Act.WROTE, Act.EDITED)}


def _last_changes(
    causes: Iterable[Cause], sizes: Mapping[str, int]
) -> Iterator[tuple[Cause, list[int]]]:
    """Each fix, with the lines that it was the last to change in earnest."""
    taken: set[int] = set()
    for cause in causes:
        commit = cause.logged.commit
        lines = [t.traced.line for t in changes_to_asked(cause) if t.traced.line not in taken]
        if sizes.get(cause.id, 0) > MASS_FILES:
            continue
        if lines and _is_fix(commit.subject, commit.body):
            yield cause, lines
        elif is_chore(commit.subject):
            continue
        taken.update(lines)
