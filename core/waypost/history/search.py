"""One search of the history: trace the lines, rank the commits, and quote the best."""

from collections.abc import Iterable

from waypost.history.answer import Found, Ranked
from waypost.history.comparison import Version
from waypost.history.marks import marks_around
from waypost.history.quoting import quoted
from waypost.history.ranking import ranked
from waypost.history.tracing import Gap, Tracer
from waypost.repo.git.command import GitError
from waypost.repo.git.log import is_partial
from waypost.repo.git.stoppable import StoppableGit, Stopped
from waypost.repo.text.source import SourceText
from waypost.repo.worktree import Worktree

# More than are shown, so that a task's words have some to choose from.
_KEPT = 8
# What was found before the deadline is still ranked and quoted, within this time.
_GRACE_SECONDS = 2.0
TOO_SLOW = "The search ran out of time, so older commits are missing. Raise `history.seconds`."
_PARTIAL = "This clone is partial, so older commits are missing. `git log -p FILE` fetches them."


def search(git: StoppableGit, tree: Worktree, head: str, source: SourceText, lines: range) -> Found:
    """`lines` count from 0."""
    text = Version(source.text)
    tracer = Tracer(git, tree)
    trouble = None
    try:
        tracer.trace(head, source.path, text, marks_around(text, lines))
    except Stopped:
        trouble = TOO_SLOW
    except GitError as error:
        trouble = (
            _PARTIAL if is_partial(tree.git) else f"The history is incomplete. {error.message}"
        )
    git.allow(_GRACE_SECONDS)
    best: list[Ranked] = []
    try:
        for score, cause in ranked(tracer.causes.values(), tracer.sizes(), text)[:_KEPT]:
            past = quoted(git, cause.logged, cause.later_merge)
            is_here = any(touch.mark.is_asked and touch.tokens for touch in cause.touches)
            best.append(Ranked(score, past._replace(nearby=not is_here)))
    except Stopped:
        trouble = TOO_SLOW
    trouble = lacking(tree, tracer.gaps) or trouble
    uncommitted = "Part of this is not committed yet." if tracer.has_uncommitted_lines else None
    return Found(tuple(best), trouble or uncommitted, is_complete=trouble is None)


def lacking(tree: Worktree, gaps: Iterable[Gap]) -> str | None:
    """What to say about the past that a clone does not have."""
    if Gap.SHALLOW in gaps:
        return "This clone is shallow, so older commits are missing. Run `git fetch --unshallow`."
    if Gap.MISSING not in gaps:
        return None
    if is_partial(tree.git):
        return _PARTIAL
    return (
        "An older version of the file is missing, binary or too large, so the search ended there."
    )
