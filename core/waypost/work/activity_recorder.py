"""Turns what an observer saw into activity: edits, or a commit, or one switch of branch."""

import time
from contextlib import suppress
from typing import NamedTuple

from waypost.errors import StoreError
from waypost.repo.files import MISSING
from waypost.repo.git import refs
from waypost.repo.git.blobs import committed
from waypost.repo.git.log import CommitSummary, commits_between
from waypost.repo.git.status import changed_code
from waypost.repo.layout import Layout
from waypost.repo.snapshot import Change
from waypost.repo.worktree import Worktree
from waypost.store.log import DAY
from waypost.work.activity import BRANCH, COMMIT, Activity

# More files at once than a person saves: a stash or reset may have written them.
_BULK = 20
# More commits at once than a person makes: a pull or a merge, told as one event.
_MANY_COMMITS = 3


class _Head(NamedTuple):
    branch: str | None
    commit: str | None

    def __str__(self) -> str:
        return self.branch or (self.commit or "")[:10]


class ActivityRecorder:
    """Every window has one. They share the last recorded head, so that a move counts once."""

    def __init__(self, layout: Layout, tree: Worktree, activity: Activity) -> None:
        self._layout = layout
        self._tree = tree
        self._activity = activity
        self._shared = f"head:{layout.worktree_name}"
        self._head = self._read_head()
        self._looked_at = time.time()
        with suppress(StoreError):
            if activity.enabled:
                activity.log.set(self._shared, self._head, DAY)

    def record(self, changed: dict[str, Change]) -> None:
        if not self._activity.enabled:
            self._head = self._read_head()
            return
        # Whatever git wrote, in a rebase or by moving HEAD, is no edit.
        by_git = refs.is_rewriting(self._layout) or self._follow_head() or len(changed) > _BULK
        created = {path for path, change in changed.items() if change.before == MISSING}
        if by_git and changed and self._tree.git.present:
            changed = {p: changed[p] for p in changed.keys() & set(changed_code(self._tree))}
            created -= committed(self._tree.git, "HEAD", sorted(created & changed.keys())).keys()
        # A file that came and went between two records was some tool's temporary file.
        stamps = {path: now for path, (before, now) in changed.items() if before != now}
        self._activity.record_edits(stamps, created)

    def _follow_head(self) -> bool:
        old, new = self._head, self._read_head()
        since, self._looked_at = self._looked_at, time.time()
        if old == new:
            return False
        # A switch brings the other branch's commits into view; only fresh ones are news.
        fresh = f"@{int(since)}" if old.branch != new.branch else None
        root, log = self._tree.root, self._activity.log
        commits = commits_between(root, old.commit, new.commit or "HEAD", 999, fresh)
        with log.writing():
            if refs.branch_name(self._layout, self._tree.git) != new.branch:
                return True  # it has moved again, and that will be seen next
            self._head, recorded = new, _Head(*log.get(self._shared) or old)
            log.set(self._shared, new, DAY)
            if recorded.branch != new.branch:
                self._activity.record(BRANCH, {"from": str(recorded), "to": str(new)})
            self._record_commits(commits)
        return True

    def _record_commits(self, commits: list[CommitSummary]) -> None:
        many = len(commits) > _MANY_COMMITS
        for commit in commits[:1] if many else reversed(commits):
            data = {
                "commit": commit.id,
                "subject": commit.subject,
                "count": len(commits) if many else 1,
            }
            self._activity.record(COMMIT, data, key=f"commit:{commit.id}")

    def _read_head(self) -> _Head:
        git = self._tree.git
        return _Head(refs.branch_name(self._layout, git), refs.head_commit(git))
