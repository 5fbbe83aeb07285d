"""Opens a project and hands out its services. It holds no rules.

Each service is imported when first used, so that a one-shot read pays only for what it needs.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from functools import cached_property
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any

from waypost.files import stamp
from waypost.layout import CONFIG, IGNORE, Layout, find_layout
from waypost.progress import Progress, no_progress
from waypost.records.index.catalog import Catalog
from waypost.records.index.freshness import ChildIndexer, Inputs
from waypost.records.index.schema import FORMAT
from waypost.repo.git.command import INCOMPLETE, Git
from waypost.repo.worktree import Worktree, ignore_rules
from waypost.store.cache import Cache
from waypost.store.database import DEFAULT_LOCK_TIMEOUT, Database
from waypost.store.index import Index, Terms
from waypost.store.journal import Journal, JournalDatabase, stray_warning

if TYPE_CHECKING:
    from waypost.context.compiler import Compiler
    from waypost.context.search import Search
    from waypost.history.historian import Historian
    from waypost.pins.locator import Locator
    from waypost.records.views import Views
    from waypost.records.write.edit import RecordEditor
    from waypost.records.write.lifecycle import Lifecycle
    from waypost.records.write.transaction import RecordWriter
    from waypost.settings import Settings
    from waypost.store.log import Log
    from waypost.tripwires.abandon import Abandoner
    from waypost.tripwires.check import Checker
    from waypost.tripwires.guard import Guard
    from waypost.values.record import Entry, Record, Sourced
    from waypost.work.activity import Activity
    from waypost.work.branches import Branches
    from waypost.work.tasks import Tasks


# In a large store, a card edited in place can take this long to match a new query, or this many
# times as long as it takes to look at every card.
_SWEEP_SECONDS, _SWEEP_COSTS = 1.0, 30


class Project:
    """One worktree, and its services. An adapter only opens it and passes it to operations.

    `channel` names the adapter in a record's history. Without `auto_sweep`, only an explicit
    sweep sees a card edited in place in a large store: that suits a hook, and a server that
    watches the cards.
    """

    def __init__(
        self,
        layout: Layout,
        *,
        channel: str = "api",
        lock_timeout: float = DEFAULT_LOCK_TIMEOUT,
        progress: Progress = no_progress,
        index_in_child: ChildIndexer | None = None,
        auto_sweep: bool = False,
    ) -> None:
        self.layout = layout
        self.root = layout.root
        self.channel = channel
        self.lock_timeout = lock_timeout
        self.progress = progress
        self._index_in_child = index_in_child
        self.git = Git(layout.root, present=layout.git_dir is not None)
        self.stray_journals = self._follow_repository() if layout.may_have_moved else []
        self._configured = self._configuration()
        self._sweep_at = 0.0 if auto_sweep else inf

    @classmethod
    def open(cls, start: str | os.PathLike[str], **options: Any) -> Project:
        """The project around a folder. One without `.waypost/` is refused, and never written to."""
        layout = find_layout(start)
        if not is_set_up(layout):
            raise layout.not_initialized()
        layout.hide_local()
        return cls(layout, **options)

    def refresh(self, *, sweep: bool = False) -> str:
        """Catch up with the settings and the records on disk. Returns the records' version."""
        self.reload_settings()
        self.git.faults.pop(INCOMPLETE, None)  # it was about the last question
        started = time.monotonic()
        is_due = started >= self._sweep_at
        version = self.catalog.refresh(sweep=sweep or is_due)
        if is_due:
            now = time.monotonic()
            self._sweep_at = now + max(_SWEEP_SECONDS, _SWEEP_COSTS * min(now - started, 1))
        return version

    def reload_settings(self) -> None:
        """Take up changed settings and ignore rules."""
        if (configured := self._configuration()) != self._configured:
            self._configured = configured
            vars(self).pop("settings", None)
            self.tree.ignore = ignore_rules(self.root)

    @property
    def warnings(self) -> list[str]:
        """What is wrong with the stores and the settings, of those that have been used so far."""
        degraded = self.catalog.degraded if "catalog" in vars(self) else []
        problems = self.settings.problems if "settings" in vars(self) else []
        rules = self.tree.ignore.mistakes() if "tree" in vars(self) else []
        degraded = [*degraded, *(fault.message for fault in self.git.faults.values())]
        if "log" in vars(self) and self.log.is_incomplete:
            degraded.append("Some activity is lost: its log was damaged, or changed from outside.")
        degraded += map(stray_warning, self.stray_journals)
        return [
            *(f"Degraded. {why}" for why in degraded),
            *problems,
            *rules,
        ]

    @cached_property
    def settings(self) -> Settings:
        from waypost.settings import Settings

        return Settings(self.layout)

    @cached_property
    def tree(self) -> Worktree:
        return Worktree(self.root, self.git, ignore_rules(self.root))

    @cached_property
    def journal(self) -> Journal:
        layout = self.layout
        database = JournalDatabase(
            layout.local / "journal",
            self.lock_timeout,
            seal=layout.journal_seal,
            before_write=layout.claim_local,
        )
        database.refusal = layout.journal_refusal
        return Journal(database, channel=self.channel, actor=self._user_name)

    def _user_name(self) -> str:
        from waypost.repo.git.refs import user_name

        return user_name(self.git)

    @cached_property
    def index(self) -> Index:
        return Index(self._derived(f"index-{FORMAT}"))

    @cached_property
    def cache(self) -> Cache:
        return Cache(self._derived(f"cache-{FORMAT}"))

    @cached_property
    def catalog(self) -> Catalog:
        return self.catalog_over(self.index, self.journal)

    def catalog_over(self, store: Index, journal: Journal | None) -> Catalog:
        inputs = Inputs(
            self.root, self.git, store, journal, self._read_sources, _describers, self.progress
        )
        return Catalog(inputs._replace(index_in_child=self._index_in_child))

    @cached_property
    def locator(self) -> Locator:
        from waypost.pins.locator import Locator

        return Locator(self.tree, self.cache, self.progress)

    @cached_property
    def views(self) -> Views:
        from waypost.records.views import Views

        return Views(self.catalog, self.locator, self.tree, self.cache)

    @cached_property
    def writer(self) -> RecordWriter:
        from waypost.records.write.transaction import RecordWriter

        return RecordWriter(
            self.tree,
            self.catalog,
            self.journal,
            self.locator,
            self.views,
            lambda: self.branches.current().name,
        )

    @cached_property
    def editor(self) -> RecordEditor:
        from waypost.records.write.edit import RecordEditor

        return RecordEditor(self.catalog, self.writer, self.locator, self.tree, _check_patterns)

    @cached_property
    def lifecycle(self) -> Lifecycle:
        from waypost.records.write.lifecycle import Lifecycle

        return Lifecycle(
            self.catalog, self.writer, self.editor, self.locator, self.tree, self.views
        )

    @cached_property
    def guard(self) -> Guard:
        from waypost.tripwires.guard import Guard

        return Guard(self.catalog, self.tree, self.cache)

    @cached_property
    def checker(self) -> Checker:
        from waypost.tripwires.check import Checker

        return Checker(self.guard, self.catalog, self.views, self.tree)

    @cached_property
    def abandoner(self) -> Abandoner:
        from waypost.tripwires.abandon import Abandoner

        return Abandoner(self.editor, self.tree)

    @cached_property
    def branches(self) -> Branches:
        from waypost.work.branches import Branches

        return Branches(self.layout, self.git, self.journal)

    @cached_property
    def log(self) -> Log:
        from waypost.store.log import Log, LogDatabase

        folder = self.layout.local / "activity"
        return Log(LogDatabase(folder, self.lock_timeout, before_write=self.layout.make_local))

    @cached_property
    def activity(self) -> Activity:
        from waypost.work.activity import Activity

        return Activity(self.log, self.branches, self.tree, lambda: self.settings)

    @cached_property
    def tasks(self) -> Tasks:
        from waypost.work.tasks import Tasks

        return Tasks(
            self.journal,
            self.cache,
            self.branches,
            self.tree,
            lambda: [v.record.id for v in self.views.flagged()],
        )

    @cached_property
    def search(self) -> Search:
        from waypost.context.search import Search

        return Search(
            self.catalog,
            self.views,
            self.locator,
            self.tree,
            self.journal,
            lambda output: self.guard.for_error(output),
        )

    @cached_property
    def compiler(self) -> Compiler:
        from waypost.context.compiler import Compiler
        from waypost.context.gathering import Gatherer

        gatherer = Gatherer(self.search, self.catalog, self.views, self.tree)
        return Compiler(
            gatherer, self.tree, self.tasks, lambda: self.activity, lambda: self.settings
        )

    @cached_property
    def historian(self) -> Historian:
        from waypost.history.historian import Historian

        return Historian(self.layout, self.tree, self.cache, lambda: self.settings, self.progress)

    def _derived(self, name: str) -> Database:
        folder = self.layout.derived / f"{self.layout.worktree_name}.{name}"
        return Database(folder, self.lock_timeout, before_write=self.layout.make_local)

    def _follow_repository(self) -> list[Path]:
        from waypost.store.relocation import follow

        return follow(self.layout, self.git, self.lock_timeout)

    def _configuration(self) -> list[int]:
        files = (self.root / CONFIG, self.root / IGNORE, self.layout.local / "config.toml")
        return [stamp(file) for file in files]

    def _read_sources(self) -> Sourced:
        from waypost.sources.adr import read_adrs

        return read_adrs(self.layout, self.tree)


def is_set_up(layout: Layout) -> bool:
    """Whether `waypost init` was run there, though a sparse checkout may leave its folder out."""
    if layout.has_folder:
        return True
    if not (layout.git_dir and (layout.git_dir / "info/sparse-checkout").exists()):
        return False
    from waypost.repo.git.sparse import left_out_file

    return left_out_file(layout.root, CONFIG) is not None


def _describers() -> tuple[Callable[[Entry], Terms], ...]:
    from waypost.context.terms import search_terms
    from waypost.sources.adr.terms import citation_terms
    from waypost.tripwires.terms import tripwire_terms

    return search_terms, citation_terms, tripwire_terms


def _check_patterns(record: Record) -> None:
    if record.patterns:
        from waypost.tripwires.patterns import check_patterns

        check_patterns(record)
