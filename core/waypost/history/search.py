"""One search of the history: trace the lines, rank the commits, and quote the best."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from waypost.history.comparison import TracedText
from waypost.history.followed import FollowedLines, followed_around
from waypost.history.quoting import quoted
from waypost.history.ranking import ranked
from waypost.history.setup import Setup
from waypost.history.subject import Subject
from waypost.history.tracing import Gap, Tracer
from waypost.repo.git.command import GitError
from waypost.repo.git.log import is_partial
from waypost.repo.git.refs import head_or_unborn
from waypost.repo.git.stoppable import StoppableGit, Stopped
from waypost.repo.worktree import Worktree
from waypost.text.source import SourceText
from waypost.values.history import SHALLOW, Found, Ranked

# More than are shown, so that a task's words have some to choose from.
_KEPT = 8

_TOO_SLOW = "The search ran out of time, so older commits are missing. Raise `history.seconds`."
_PARTIAL = "This clone is partial, so older commits are missing. `git log -p FILE` fetches them."
_UNREADABLE = "An older version of the file is missing, binary or too large, and ended the search."
_UNCOMMITTED = "Part of this is not committed yet."


class HistorySearch:
    """It never fails. `trouble` says what cut it short, if anything did."""

    def __init__(self, git: StoppableGit, tree: Worktree, setup: Setup, deadline: float) -> None:
        """Tracing ends at git's own deadline. What it found is quoted by this later one."""
        self.git = git
        self.setup = setup
        self._deadline = deadline
        self.trouble: str | None = None
        self._tree = tree

    def explain(self, source: SourceText, lines: range) -> Found:
        """`lines` count from 0."""
        head: str | None = None
        with self.until_stopped():
            head = head_or_unborn(self.git)
        if not head:
            return Found(note=self.trouble, is_complete=self.trouble is None)
        text = TracedText(source.text)
        tracer = self.trace(head, source.path, text, followed_around(text, lines))
        best: list[Ranked] = []
        with self.until_stopped(grace=True):
            wanted = Subject(source, lines).words
            for score, cause in ranked(tracer.causes.values(), tracer.sizes(), text)[:_KEPT]:
                past = quoted(self.git, cause.logged, cause.later_merge, self.setup.remote, wanted)
                is_here = any(touch.traced.is_asked and touch.tokens for touch in cause.touches)
                best.append(Ranked(score, past._replace(nearby=not is_here)))
        note = self.trouble or (_UNCOMMITTED if tracer.has_uncommitted_lines else None)
        return Found(tuple(best), note, is_complete=self.trouble is None)

    def trace(self, head: str, path: str, text: TracedText, followed: FollowedLines) -> Tracer:
        tracer = Tracer(self.git, self._tree, self.setup.ignore_revs)
        with self.until_stopped():
            if followed:
                tracer.trace(head, path, text, followed)
        if Gap.SHALLOW in tracer.gaps:
            self.trouble = SHALLOW
        elif Gap.MISSING in tracer.gaps:
            self.trouble = _PARTIAL if is_partial(self._tree.git) else _UNREADABLE
        return tracer

    @contextmanager
    def until_stopped(self, *, grace: bool = False) -> Iterator[None]:
        """Ends the block at the deadline, or if git fails. With `grace`, it gets a little time."""
        if grace:
            self.git.allow(self._deadline - time.monotonic())
        try:
            yield
        except Stopped:
            self.trouble = _TOO_SLOW
        except GitError as error:
            failed = f"The history is incomplete. {error.message}"
            self.trouble = _PARTIAL if is_partial(self._tree.git) else failed
