"""Turns what an observer saw into activity: edits, or a commit, or one switch of branch."""

import time
from typing import NamedTuple

from waypost.repo import refs
from waypost.repo.changes import changed_code
from waypost.repo.commits import commits_between
from waypost.repo.layout import Layout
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


class Witness:
    def __init__(self, layout: Layout, tree: Worktree, activity: Activity) -> None:
        self._layout = layout
        self._tree = tree
        self._activity = activity
        self._head = self._read_head()
        self._looked_at = time.time()

    def record(self, changed: dict[str, int]) -> None:
        if refs.is_rewriting(self._layout):
            self._activity.record_edits(self._by_a_person(changed))
            return
        old, new = self._head, self._read_head()
        since, self._head, self._looked_at = self._looked_at, new, time.time()
        if old == new:
            bulk = len(changed) > _BULK
            self._activity.record_edits(self._by_a_person(changed) if bulk else changed)
            return
        if self._activity.enabled:
            self._record_move(old, new, since)
            self._activity.record_edits(self._by_a_person(changed))

    def _record_move(self, old: _Head, new: _Head, since: float) -> None:
        switched = old.branch != new.branch
        # A switch brings the other branch's commits into view; only fresh ones are news.
        options = ["--max-count=1000", *([f"--since=@{int(since)}"] if switched else [])]
        root = self._tree.root
        commits = commits_between(root, old.commit, new.commit, *options) if new.commit else []
        log, name = self._activity.log, f"head:{self._layout.worktree_name}"
        with log.writing():
            if log.get(name) == [list(old), list(new)]:
                return  # another window has recorded this move
            log.set(name, [old, new], DAY)
            if switched:
                names = [head.branch or (head.commit or "")[:10] for head in (old, new)]
                self._activity.record(BRANCH, {"from": names[0], "to": names[1]})
            many = len(commits) > _MANY_COMMITS
            for commit in commits[:1] if many else reversed(commits):
                data = {
                    "commit": commit.id,
                    "subject": commit.subject,
                    "count": len(commits) if many else 1,
                }
                self._activity.record(COMMIT, data, key=f"commit:{commit.id}")

    def _by_a_person(self, changed: dict[str, int]) -> dict[str, int]:
        """What git wrote matches HEAD; what a person wrote does not."""
        if not (changed and self._tree.git.present):
            return changed
        return {path: changed[path] for path in changed.keys() & set(changed_code(self._tree))}

    def _read_head(self) -> _Head:
        git = self._tree.git
        return _Head(refs.branch_name(self._layout, git), refs.head_commit(git))
