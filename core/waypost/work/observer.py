"""Watches a project on its own thread, tells its owner of changes, and records activity."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from waypost.errors import StoreError, WaypostError
from waypost.files import MISSING, stamp
from waypost.layout import CARDS, CONFIG, IGNORE, Layout
from waypost.records.card.files import card_folders
from waypost.records.index.merges import projects_main_line
from waypost.repo.blobs import committed
from waypost.repo.changed import changed_code
from waypost.repo.git import refs
from waypost.repo.git.command import REFUSED
from waypost.repo.git.log import commits_between
from waypost.repo.git.main_line import MainLine
from waypost.repo.watch import FileChange, Snapshot, look_again
from waypost.repo.worktree import Worktree
from waypost.store.log import DAY
from waypost.values.history import CommitSummary
from waypost.work.activity import BRANCH, COMMIT, Activity

# More files at once than a person saves: a stash or reset may have written them.
_BULK = 20
# More commits at once than a person makes: a pull or a merge, told as one event.
_MANY_COMMITS = 3

# Activity is recorded once things have been quiet this long, or at the latest after the second.
_QUIET_SECONDS, _LATEST_SECONDS = 0.7, 5.0
# A lock that git has held for this long was left by a crash.
_STALE_LOCK_SECONDS = 120.0
# The timer that catches lost events: at least this, and 1,000 times what the last look cost.
_RECONCILE_SECONDS = 60.0
# Linux's lowest default allows 8,192 watches for all programs. Deeper folders rely on the timer.
_MAX_WATCHES = 4_000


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

    def record(self, changed: dict[str, FileChange]) -> None:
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


class Observer:
    """`on_change` gets the changed paths, or none when the store or git changed.

    With `record=False` it watches only the cards, the settings and the journal.
    """

    def __init__(
        self,
        layout: Layout,
        tree: Worktree,
        activity: Activity,
        on_change: Callable[[frozenset[str]], None],
        *,
        record: bool = True,
    ) -> None:
        self._layout = layout
        self._tree = tree
        self._activity = activity
        self._on_change = on_change
        self._record = record
        self._cards = str(layout.root / CARDS)
        self._snapshot: Snapshot | None = None
        self._recorder: ActivityRecorder | None = None
        self._folders = frozenset({self._cards, str(layout.root)})
        self._main_line = MainLine()
        self._card_folders: dict[str, int] = {}  # from the root, each with its stamp
        self._pending: dict[str, FileChange] = {}
        self._changed_at: tuple[float, float] | None = None  # first and last, since the last record
        self._reconcile_at = 0.0
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="waypost-observer", daemon=True)
        self.ready = threading.Event()  # set once no later change can be missed

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Records what is pending. The watcher must end before the interpreter does."""
        self._stop.set()
        if self._thread.is_alive():
            self._thread.join(timeout=3)

    def _run(self) -> None:
        if self._record:
            self._recorder = ActivityRecorder(self._layout, self._tree, self._activity)
            self._snapshot = Snapshot(self._tree)
        signs = self._signs()
        self._choose_folders()
        self.ready.set()
        for files in look_again(lambda: self._folders, self._stop):
            before, signs = signs, self._signs()
            try:
                self._tick(files, store=before[0] != signs[0], git=before[1] != signs[1])
            except Exception:
                logging.getLogger(__name__).exception("Watching goes on after this failure")
        if self._snapshot and self._changed_at:
            self._flush()

    def _tick(self, files: set[str] | None, *, store: bool, git: bool) -> None:
        now = time.monotonic()
        unsure = files is None or now >= self._reconcile_at
        changed = self._changed(files or set(), everything=unsure or git)
        if store or git or unsure or any(file.startswith(self._cards) for file in files or ()):
            self._on_change(frozenset())
        if changed:
            self._on_change(frozenset(changed))
        if unsure:
            self._reconcile_at = now + max(_RECONCILE_SECONDS, 1000 * self._cost(now))
        if files or unsure or store or git:
            self._choose_folders()
        if changed or git:
            for path, change in changed.items():
                self._pending[path] = self._pending.get(path, change)._replace(now=change.now)
            self._changed_at = (self._changed_at[0] if self._changed_at else now), time.monotonic()
        if self._is_quiet():
            self._flush()

    def _cost(self, since: float) -> float:
        """Capped, because the first look may have included building the index."""
        return min(time.monotonic() - since, 0.3)

    def _changed(self, files: set[str], *, everything: bool) -> dict[str, FileChange]:
        if self._snapshot is None:
            return {}
        return self._snapshot.reconcile() if everything else self._snapshot.look_at(files)

    def _is_quiet(self) -> bool:
        if self._changed_at is None:
            return False
        waited, quiet = (time.monotonic() - moment for moment in self._changed_at)
        git_dir = self._layout.git_dir
        if git_dir and (git_dir / "index.lock").exists() and waited < _STALE_LOCK_SECONDS:
            return False
        return quiet >= _QUIET_SECONDS or waited >= _LATEST_SECONDS

    def _flush(self) -> None:
        pending, self._pending, self._changed_at = self._pending, {}, None
        try:
            if self._recorder:
                self._recorder.record(pending)
        except WaypostError as error:
            logging.getLogger(__name__).debug("Activity was not recorded: %s", error.message)

    def _choose_folders(self) -> None:
        folders = self._snapshot.folders if self._snapshot else {str(self._layout.root)}
        nearest = sorted(folders, key=lambda folder: (len(folder), folder))[:_MAX_WATCHES]
        root, known = self._layout.root, self._card_folders
        if not known or any(stamp(root / path) != noted for path, noted in known.items()):
            self._card_folders = known = card_folders(root).stamps
        cards = (str(root / path) for path, noted in known.items() if noted != MISSING)
        self._folders = frozenset([*nearest, *cards])

    def _signs(self) -> tuple[list[object], list[int]]:
        """Stamps of the store's and git's few files. A watch on a replaced file goes deaf."""
        root, local, git_dir = self._layout.root, self._layout.local, self._layout.git_dir
        store = (root / CARDS, root / CONFIG, root / IGNORE, local / "config.toml")
        git = [git_dir / name for name in ("HEAD", "logs/HEAD", "reftable")] if git_dir else []
        is_refused = REFUSED in self._tree.git.faults
        if git_dir and not (self._main_line.is_current or is_refused):  # a fetch may be a merge
            self._main_line = projects_main_line(self._tree.git)
        stamps = map(stamp, (*store, local / "journal/data.mdb"))
        return [*stamps, self._main_line.tip], [*map(stamp, git)]
