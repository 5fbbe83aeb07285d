"""Watches a project on its own thread, tells its owner of changes, and records activity."""

import logging
import threading
import time
from collections.abc import Callable

from waypost.errors import WaypostError
from waypost.repo.files import stamp
from waypost.repo.layout import CARDS, CONFIG, IGNORE, Layout
from waypost.repo.snapshot import Change, Snapshot
from waypost.repo.watch import look_again
from waypost.repo.worktree import Worktree
from waypost.work.activity import Activity
from waypost.work.activity_recorder import ActivityRecorder

# Activity is recorded once things have been quiet this long, or at the latest after the second.
_QUIET_SECONDS, _LATEST_SECONDS = 0.7, 5.0
# A lock that git has held for this long was left by a crash.
_STALE_LOCK_SECONDS = 120.0
# The timer that catches lost events: at least this, and 1,000 times what the last look cost.
_RECONCILE_SECONDS = 60.0
# Linux's lowest default allows 8,192 watches for all programs. Deeper folders rely on the timer.
_MAX_WATCHES = 4_000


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
        self._pending: dict[str, Change] = {}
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

    def _changed(self, files: set[str], *, everything: bool) -> dict[str, Change]:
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
        self._folders = frozenset([*nearest, *([self._cards] if stamp(self._cards) else [])])

    def _signs(self) -> tuple[list[int], list[int]]:
        """Stamps of the store's and git's few files. A watch on a replaced file goes deaf."""
        root, local, git_dir = self._layout.root, self._layout.local, self._layout.git_dir
        store = (root / CARDS, root / CONFIG, root / IGNORE, local / "config.toml")
        git = [git_dir / name for name in ("HEAD", "logs/HEAD", "reftable")] if git_dir else []
        return [*map(stamp, (*store, local / "journal/data.mdb"))], [*map(stamp, git)]
