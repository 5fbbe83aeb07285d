"""One project while the editor has it open: keeps what is shown in step with what is stored."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable, Coroutine, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from waypost.errors import WaypostError
from waypost.project import Project
from waypost.records.record import View
from waypost.repo.layout import FOLDER, Layout, card_id
from waypost_server.lsp import cards, diagnostics, marks, store_state
from waypost_server.lsp.buffer import Buffer
from waypost_server.lsp.client import Editor
from waypost_server.lsp.text import Text
from waypost_server.lsp.worker import Lane

if TYPE_CHECKING:
    from waypost.work.observer import Observer

T = TypeVar("T")

_log = logging.getLogger(__name__)

# Watching and searching start this long after the project opens, so that the first lens does not
# share the interpreter with them. It is about twice the time that a first lens takes.
_HEAD_START_SECONDS = 0.3
# Long enough for a request that waited for the same marks to have taken them.
_REFRESH_SECONDS = 0.01


class Session:
    """`display` works out what buffers show, and never searches. All else is one of `errands`."""

    def __init__(self, layout: Layout, editor: Editor) -> None:
        self.layout = layout
        self.root = layout.root
        self.buffers: dict[str, Buffer] = {}  # by URI
        progress = partial(editor.progress, f"waypost {self.root}")
        self.display = Lane("display", self.root, progress)
        self._errands = Lane("errands", self.root, progress)
        self._editor = editor
        self._loop = asyncio.get_running_loop()
        self._outlook = store_state.Outlook()
        self._broken = diagnostics.BrokenCards(self.root, editor)
        self._observer: Observer | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._unsettled = asyncio.Event()
        self._touched: set[str] = set()  # the files opened or saved since pins were last settled
        self._has_news = True
        self._indexed = self._spawn(self._look(store_state.glance))
        self._spawn(self._keep_watch())

    async def run(self, errand: Callable[[Project], T]) -> T:
        """Do something with the records as they are now."""

        def fresh(project: Project) -> T:
            project.refresh()
            return errand(project)

        await asyncio.shield(self._indexed)  # or both lanes would build the index
        return await self._errands.run(fresh)

    async def marks_of(self, buffer: Buffer) -> marks.Marks:
        """Those of the present text; while the store is being indexed, the last ones."""
        if buffer.marking:
            await self.display.wait_briefly(buffer.marking)
        return buffer.marks

    async def catch_up(self) -> None:
        """Show whatever has changed in the store, the settings or HEAD."""
        await self._look(store_state.survey)

    def attach(self, buffer: Buffer) -> None:
        buffer.path = buffer.file.relative_to(self.root).as_posix()
        self.buffers[buffer.uri] = buffer
        self._report_broken_cards()
        self.mark(buffer, anew=True)
        self._touched.add(buffer.path)
        self._unsettled.set()

    def detach(self, buffer: Buffer) -> None:
        del self.buffers[buffer.uri]
        if buffer.diagnostics:
            self._editor.publish(buffer.uri, [])
        buffer.clear()
        self._report_broken_cards()

    def mark(self, buffer: Buffer, *, anew: bool = False) -> None:
        """Bring the buffer's marks up to date. Edits that arrive meanwhile count as one."""
        buffer.is_outdated = True
        buffer.is_forgotten |= anew
        buffer.marking = buffer.marking or self._spawn(self._mark(buffer))

    def notice(self, paths: Iterable[str] = ()) -> None:
        """Those files may have changed on disk. With none: the store, the settings or HEAD."""
        paths = set(paths)
        if not paths or any(path.startswith(FOLDER) for path in paths):
            self._spawn(self.catch_up())
        for buffer in self.buffers.values():
            if not paths.isdisjoint(buffer.paths_that_matter()):
                self.mark(buffer, anew=True)
        if paths:
            self._touched |= paths
            self._stir()

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        self._outlook = store_state.Outlook()
        for buffer in list(self.buffers.values()):
            self.detach(buffer)
        self._report_broken_cards()
        self._editor.refresh_lenses()
        self._errands.submit(lambda _: self._stop_observing())

    def finish(self, errand: Callable[[Project], object], seconds: float) -> None:
        """Wait for the errands under way and for a last one, when there is no loop any more."""
        last = self._errands.submit(errand)
        self._stop_observing()
        last.exception(seconds)

    async def _mark(self, buffer: Buffer) -> None:
        while buffer.is_outdated:
            saved, version = None if buffer.is_forgotten else buffer.saved, buffer.version
            buffer.is_outdated = buffer.is_forgotten = False
            with self._reporting():
                work = partial(_marked, buffer.path, buffer.text, saved)
                buffer.saved, buffer.marks = await self.display.run(work)
                if not buffer.is_outdated:
                    self._publish(buffer, version)
        buffer.marking = None
        self._loop.call_later(_REFRESH_SECONDS, self._refresh_lenses, buffer)

    def _publish(self, buffer: Buffer, version: int) -> None:
        found = diagnostics.of_marks(buffer.marks, self.root)
        # An editor moves old diagnostics along with its edits, so equal ones are still news.
        if found or buffer.diagnostics != found:
            self._editor.publish(buffer.uri, found, version)
        buffer.diagnostics = found

    def _refresh_lenses(self, buffer: Buffer) -> None:
        if buffer.has_stale_lenses:
            buffer.asked = None
            self._editor.refresh_lenses()

    async def _look(self, look: Callable[[Project], store_state.Outlook]) -> None:
        """The observer asks for a look now and then with no cause. That must change nothing."""
        with self._reporting():
            now = await self.display.run(look)
            if now == self._outlook:
                return
            self._outlook = now
            for warning in now.warnings:
                self._editor.warn_once(warning)
            self._report_broken_cards()
            for buffer in self.buffers.values() if look is store_state.survey else ():
                self.mark(buffer, anew=True)
            self._stir()

    def _stir(self) -> None:
        self._has_news = True
        self._unsettled.set()

    async def _keep_watch(self) -> None:
        await asyncio.shield(self._indexed)
        await asyncio.sleep(_HEAD_START_SECONDS)
        with self._reporting():
            await self._errands.run(self._observe)
        await self.catch_up()
        while await self._unsettled.wait():
            self._unsettled.clear()
            with self._reporting():
                await self._settle()
            if self._has_news:
                self._has_news = False
                self._editor.announce_change(self.root)

    async def _settle(self) -> None:
        """Search for pins that have left their files, and show those that are found."""
        touched, self._touched = self._touched, set()
        paths = [buffer.path for buffer in self.buffers.values()]
        views = await self.run(partial(_settled, touched, paths))
        for buffer in self.buffers.values():
            shown = buffer.saved.views if buffer.saved else ()
            if shown != views.get(buffer.path, shown):
                self.mark(buffer, anew=True)
                self._has_news = True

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

    def _report_broken_cards(self) -> None:
        self._broken.report(self._outlook.problems, {b.path for b in self.buffers.values()})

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


def _marked(
    path: str, text: Text, saved: marks.Saved | None, project: Project
) -> tuple[marks.Saved | None, marks.Marks]:
    if card_id(path):
        return None, marks.Marks(text, problems=cards.problems_of(project, path, text))
    saved = saved or marks.read_saved(project, path)
    return saved, marks.marks_in(project, path, text, saved)


def _settled(touched: set[str], paths: list[str], project: Project) -> dict[str, tuple[View, ...]]:
    """Another process may have done the finding, so every open file is looked at again."""
    project.views.settle(also=touched)
    return {path: tuple(project.views.in_file(path, search=False)) for path in paths}
