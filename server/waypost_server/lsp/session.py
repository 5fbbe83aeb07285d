"""One project while the editor has it open: keeps what is shown in step with what is stored."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable, Coroutine, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from waypost.errors import StoreError, WaypostError
from waypost.project import Project
from waypost.records.record import Problem, View
from waypost.repo.files import stamp
from waypost.repo.layout import FOLDER, IGNORE, Layout
from waypost_server.lsp import cards, diagnostics, marks
from waypost_server.lsp.buffer import Buffer
from waypost_server.lsp.editor import Editor
from waypost_server.lsp.lane import Lane
from waypost_server.lsp.text import Text

if TYPE_CHECKING:
    from waypost.work.observer import Observer

T = TypeVar("T")

_log = logging.getLogger(__name__)

# Watching and searching start this long after the project opens, so that the first lens does not
# share the interpreter with their imports. It is about the time that a first lens takes.
_HEAD_START_SECONDS = 0.3
# Indexing fewer records than this is over before a progress bar could be read.
_PROGRESS_RECORDS = 2000
_BROKEN_CARDS_SHOWN = 200


class Store(NamedTuple):
    """How the store stood at the last look."""

    version: str = ""
    problems: tuple[Problem, ...] = ()
    warnings: tuple[str, ...] = ()
    surroundings: object = None  # whatever else changes what is shown


class Session:
    """`display` works out what buffers show, and never searches. All else is one of `errands`."""

    def __init__(self, layout: Layout, editor: Editor) -> None:
        self.layout = layout
        self.root = layout.root
        self.buffers: dict[str, Buffer] = {}  # by URI
        self._editor = editor
        self._loop = asyncio.get_running_loop()
        self.display = Lane("display", self._open_project)
        self._errands = Lane("errands", self._open_project)
        self._store = Store()
        self._reported: dict[str, list[Problem]] = {}  # for files that are not open
        self._observer: Observer | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._unsettled = asyncio.Event()
        self._indexed = self._spawn(self._look(thorough=False))
        self._spawn(self._keep_watch())

    async def run(self, errand: Callable[[Project], T]) -> T:
        """Do something with the records as they are now."""

        def fresh(project: Project) -> T:
            project.refresh()
            return errand(project)

        await asyncio.shield(self._indexed)  # or both lanes would build the index
        return await self._errands.run(fresh)

    def finish(self, errand: Callable[[Project], object], seconds: float) -> None:
        """Wait for the errands under way and for a last one, when there is no loop any more."""
        last = self._errands.submit(errand)
        self._stop_observing()
        last.exception(seconds)

    def attach(self, buffer: Buffer) -> None:
        buffer.path = buffer.file.relative_to(self.root).as_posix()
        self.buffers[buffer.uri] = buffer
        self._report_problems()
        self.mark(buffer, anew=True)
        self._unsettled.set()

    def detach(self, buffer: Buffer) -> None:
        del self.buffers[buffer.uri]
        if buffer.marking:
            buffer.marking.cancel()
        if buffer.diagnostics:
            self._editor.publish(buffer.uri, [])
        buffer.marks, buffer.marking, buffer.diagnostics = marks.Marks(buffer.text), None, None
        self._report_problems()

    def mark(self, buffer: Buffer, *, anew: bool = False) -> None:
        """Bring the buffer's marks up to date. Edits that arrive meanwhile count as one."""
        buffer.is_outdated = True
        buffer.is_forgotten |= anew
        buffer.marking = buffer.marking or self._spawn(self._mark(buffer))

    def notice(self, paths: Iterable[str] = ()) -> None:
        """Those files may have changed on disk. With none: the store, the settings or HEAD."""
        self._spawn(self._notice(frozenset(paths)))

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        self._store = Store()
        for buffer in list(self.buffers.values()):
            self.detach(buffer)
        self._report_problems()
        self._editor.refresh_lenses()
        self._errands.submit(lambda _: self._stop_observing())

    async def _mark(self, buffer: Buffer) -> None:
        while buffer.is_outdated:
            saved = None if buffer.is_forgotten else buffer.saved
            buffer.is_outdated = buffer.is_forgotten = False
            work = partial(_marked, buffer.path, buffer.text, saved)
            with self._reporting():
                version = buffer.version
                buffer.saved, buffer.marks = await self.display.run(work)
                if not buffer.is_outdated:
                    self._publish(buffer, version)
        buffer.marking = None
        self._loop.call_later(0.01, self._refresh_lenses, buffer)

    def _publish(self, buffer: Buffer, version: int) -> None:
        found = diagnostics.of_marks(buffer.marks, self.root)
        # An editor moves old diagnostics along with its edits, so equal ones are still news.
        if found or buffer.diagnostics != found:
            self._editor.publish(buffer.uri, found, version)
        buffer.diagnostics = found

    def _refresh_lenses(self, buffer: Buffer) -> None:
        """Editors ask by themselves after an edit. Tell them of anything else."""
        shown = buffer.shown
        if shown and shown.text is buffer.marks.text and shown.pinned != buffer.marks.pinned:
            buffer.shown = None
            self._editor.refresh_lenses()

    async def _notice(self, paths: frozenset[str]) -> None:
        if not paths or any(path.startswith(FOLDER) for path in paths):
            await self._look(thorough=True)
        for buffer in self.buffers.values():
            if not paths.isdisjoint(_paths_of(buffer)):
                self.mark(buffer, anew=True)
        if paths:
            self._unsettled.set()

    async def _look(self, *, thorough: bool) -> None:
        """The observer asks for a look now and then with no cause. That must change nothing."""
        with self._reporting():
            store = await self.display.run(partial(_looked_at, thorough=thorough))
            if store == self._store:
                return
            self._store = store
            for warning in store.warnings:
                self._editor.warn_once(warning)
            self._report_problems()
            for buffer in self.buffers.values() if thorough else ():
                self.mark(buffer, anew=True)
            self._unsettled.set()

    async def _keep_watch(self) -> None:
        await asyncio.shield(self._indexed)
        await asyncio.sleep(_HEAD_START_SECONDS)
        with self._reporting():
            await self._errands.run(self._observe)
        await self._look(thorough=True)
        while await self._unsettled.wait():
            self._unsettled.clear()
            await asyncio.gather(
                *(b.marking for b in self.buffers.values() if b.marking), return_exceptions=True
            )
            self._editor.announce_change(self.root)
            with self._reporting():
                await self._settle()

    async def _settle(self) -> None:
        """Search for pins that have left their files, and show those that are found."""
        lost = {b.path: b.saved.views for b in self.buffers.values() if b.saved and _has_lost(b)}
        if await self.run(partial(_settled, lost)):
            for buffer in self.buffers.values():
                self.mark(buffer, anew=True)
            self._editor.announce_change(self.root)

    def _observe(self, project: Project) -> None:
        from waypost.work.observer import Observer

        def on_change(paths: frozenset[str]) -> None:
            if not self._loop.is_closed():
                self._loop.call_soon_threadsafe(self.notice, paths)

        self._observer = Observer(project.layout, project.tree, project.activity, on_change)
        self._observer.start()

    def _stop_observing(self) -> None:
        if self._observer:
            self._observer.stop()

    def _report_problems(self) -> None:
        """An open card is judged by its unsaved text instead."""
        is_open = {buffer.path for buffer in self.buffers.values() if cards.is_card(buffer.path)}
        now: dict[str, list[Problem]] = {}
        for problem in self._store.problems[:_BROKEN_CARDS_SHOWN]:
            if problem.path not in is_open and (problem.fatal or cards.is_card(problem.path)):
                now.setdefault(problem.path, []).append(problem)
        for path in now.keys() | self._reported.keys():
            if now.get(path) != self._reported.get(path):
                found = [diagnostics.of_problem(problem) for problem in now.get(path, ())]
                self._editor.publish((self.root / path).as_uri(), found)
        self._reported = now

    def _open_project(self) -> Project:
        def progress(what: str, done: int, total: int) -> None:
            if total >= _PROGRESS_RECORDS:
                report = partial(self._editor.progress, f"waypost {self.root}", what, done, total)
                self._loop.call_soon_threadsafe(report)

        return Project.open(self.root, channel="lsp", progress=progress)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Nobody waits for this work, so a failure is said once and the session goes on."""
        try:
            yield
        except WaypostError as error:
            self._editor.warn_once(error.message)
        except Exception as error:
            _log.exception("Background work failed")
            self._editor.warn_once(f"{error!r}. The language server's log has the details.")


def _looked_at(project: Project, *, thorough: bool) -> Store:
    version, catalog = project.refresh(sweep=thorough), project.catalog
    warnings = (*catalog.degraded, *project.settings.problems)
    store = Store(version, tuple(catalog.problems()), warnings)
    if not thorough:
        return store
    settings = project.settings.team, project.settings.personal, stamp(project.root / IGNORE)
    head = project.git.ask("rev-parse", "HEAD", "--abbrev-ref", "HEAD")
    return store._replace(surroundings=(settings, head, _journal_head(project)))


def _journal_head(project: Project) -> object:
    try:
        return project.journal.head()
    except StoreError:
        return None  # the catalog says why


def _marked(
    path: str, text: Text, saved: marks.Saved | None, project: Project
) -> tuple[marks.Saved | None, marks.Marks]:
    if cards.is_card(path):
        return None, marks.Marks(text, problems=cards.problems_of(project, path, text))
    if saved is None:
        project.refresh()
        saved = marks.read_saved(project, path)
    return saved, marks.marks_in(project, path, text, saved)


def _settled(lost: dict[str, tuple[View, ...]], project: Project) -> bool:
    moved = project.views.settle()
    found = [tuple(project.views.in_file(path)) != views for path, views in lost.items()]
    return moved or any(found)


def _has_lost(buffer: Buffer) -> bool:
    views = buffer.saved.views if buffer.saved else ()
    return any(placed.state == "lost" for view in views for placed in view.placements)


def _paths_of(buffer: Buffer) -> Iterator[str]:
    """A record needs review because of any of its pins, so each of their files matters here."""
    yield buffer.path
    for view in buffer.saved.views if buffer.saved else ():
        yield from (pin.place.path for pin in view.record.pins)
        yield from (placed.path for placed in view.placements if placed.path)
