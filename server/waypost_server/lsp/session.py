"""One project while the editor has it open: keeps what is shown in step with what is stored."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from secrets import token_hex
from threading import Event
from typing import Any, TypeVar

from lsprotocol import types

from waypost.errors import Notice, WaypostError
from waypost.layout import FOLDER, Layout, card_id
from waypost.notices import collected_notices
from waypost.operations import buffers, show, watch
from waypost.operations.typing_help import problems_of
from waypost.project import Project
from waypost.text.source import SourceText
from waypost.values.record import View
from waypost_server.integrations.reach import relink
from waypost_server.lsp import diagnostics, marks
from waypost_server.lsp.buffer import Buffer
from waypost_server.lsp.client import Client
from waypost_server.lsp.offers import DOCTOR, Offer
from waypost_server.lsp.protocol import CANCELLED
from waypost_server.lsp.text import Text
from waypost_server.lsp.worker import Worker

T = TypeVar("T")

_log = logging.getLogger(__name__)

# Watching and searching start this long after the project opens, so that the first lens does not
# share the interpreter with them. It is about twice the time that a first lens takes.
_HEAD_START_SECONDS = 0.3
# Long enough for a request that waited for the same marks to have taken them.
_REFRESH_SECONDS = 0.01
# A menu of code actions waits for every server, so past this it gets the last answer.
_MENU_SECONDS = 0.5


class Session:
    """One open project, with three workers.

    `display` works out what buffers show, and never searches for a pin. `background` does that,
    and runs commands. `history` searches git, which can take seconds and must hold up neither.
    """

    def __init__(self, layout: Layout, client: Client) -> None:
        self.layout = layout
        self.root = layout.root
        self.buffers: dict[str, Buffer] = {}  # by URI
        self.changes = 0  # counts them, so that a page can tell that it is out of date
        self.undoable: dict[str, Offer] = {}  # by a record's id or a task's name, the latest last
        self.drawing = token_hex(4)  # which buttons carry, so that a second click is known
        self.typed: dict[str, str] = {}  # by question: answers that came to nothing
        progress = partial(client.progress, f"waypost {self.root}")
        self.display = Worker("display", self.root, progress)
        self._background = Worker("background", self.root, progress)
        self._history = Worker("history", self.root, progress)
        self._client = client
        self._loop = asyncio.get_running_loop()
        self._state = watch.StoreState()
        self._broken = diagnostics.BrokenCards(self.root, client)
        self._observer: watch.Observer | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._pins_may_have_moved = asyncio.Event()
        self._touched: set[str] = set()  # opened or saved since pins were last searched for
        self._lost: asyncio.Future[list[View]] | None = None
        self._last_lost: list[View] = []
        self._must_announce = True
        self._indexed = self._spawn(self._read_state(watch.quick_state))
        self._spawn(self._keep_watch())

    async def run(self, work: Callable[[Project], T], heard: list[Notice] | None = None) -> T:
        """Run an operation in the background. Its notices go to `heard`, or else to the person."""
        await asyncio.shield(self._indexed)  # or both workers would build the index

        def listening(project: Project) -> tuple[T, list[Notice]]:
            with collected_notices() as notices:
                return work(project), notices

        result, notices = await self._background.run(listening)
        if heard is not None:
            heard += notices
        for notice in notices if heard is None else ():
            self._client.report(self.root, notice, types.MessageType.Info)
        return result

    async def search(self, work: Callable[[Project, Event], T]) -> T:
        """Run a search of git's history. Its event is set if the request is cancelled."""
        await asyncio.shield(self._indexed)
        cancelled = CANCELLED.get(Event())
        found = await self._history.run(lambda project: work(project, cancelled))
        if cancelled.is_set():
            raise asyncio.CancelledError
        return found

    async def marks_of(self, buffer: Buffer) -> marks.Marks:
        """The marks of a buffer's present text; while the store is being indexed, the last ones."""
        if buffer.marking:
            await self.display.wait_briefly(buffer.marking)
        return buffer.marks

    async def with_lost_pins(self) -> list[View]:
        """Finding them looks at every record, so it is done when asked, once for each change."""
        lost = self._lost = self._lost or self._background.run(buffers.with_lost_pins)
        await asyncio.wait([lost], timeout=_MENU_SECONDS)
        if lost.done() and not lost.exception():
            self._last_lost = lost.result()
        return self._last_lost

    def unsaved(self) -> list[SourceText]:
        """The text of each open file, as the person sees it."""
        texts = (buffer.text.source(buffer.path) for buffer in self.buffers.values())
        return [text for text in texts if text]

    async def catch_up(self) -> None:
        """Show whatever has changed in the store, the settings or HEAD."""
        await self._read_state(watch.full_state)

    def attach(self, buffer: Buffer) -> None:
        buffer.path = buffer.file.relative_to(self.root).as_posix()
        self.buffers[buffer.uri] = buffer
        self._report_broken_cards()
        self.mark(buffer, reread=True)
        self._touched.add(buffer.path)
        self._pins_may_have_moved.set()

    def detach(self, buffer: Buffer) -> None:
        del self.buffers[buffer.uri]
        if buffer.diagnostics:
            self._client.publish(buffer.uri, [])
        buffer.clear()
        self._report_broken_cards()

    def mark(self, buffer: Buffer, *, reread: bool = False) -> None:
        """Bring the buffer's marks up to date. Edits that arrive meanwhile count as one."""
        buffer.is_outdated = True
        buffer.must_reread |= reread
        buffer.marking = buffer.marking or self._spawn(self._mark(buffer))

    def notice(self, paths: Iterable[str] = ()) -> None:
        """Take up changes to these files on disk. With none: to the store, the settings or HEAD."""
        paths = set(paths)
        if not paths or any(path.startswith(FOLDER) for path in paths):
            self._spawn(self.catch_up())
        for buffer in self.buffers.values():
            if not paths.isdisjoint(buffer.paths_that_matter()):
                self.mark(buffer, reread=True)
        if paths:
            self._touched |= paths
            self.note_change()

    def note_change(self) -> None:
        """Have the editor's lists and pages read again."""
        self._lost = None
        self._must_announce = True
        self._pins_may_have_moved.set()

    def draw_anew(self) -> None:
        self.drawing = token_hex(4)
        self.note_change()

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        self._state = watch.StoreState()
        for buffer in list(self.buffers.values()):
            self.detach(buffer)
        self._report_broken_cards()
        self._client.refresh_lenses()
        self._background.submit(lambda _: self._stop_observing())

    def finish(self, work: Callable[[Project], object], seconds: float) -> None:
        """Wait for the work under way and for one last job, when there is no loop any more."""
        last = self._background.submit(work)
        self._stop_observing()
        last.exception(seconds)

    async def _mark(self, buffer: Buffer) -> None:
        while buffer.is_outdated:
            saved, version = None if buffer.must_reread else buffer.saved, buffer.version
            buffer.is_outdated = buffer.must_reread = False
            with self._reporting():
                marking = partial(_marked, buffer.path, buffer.text, saved, buffer.marks)
                buffer.saved, buffer.marks = await self.display.run(marking)
                if not buffer.is_outdated:
                    self._publish(buffer, version)
        buffer.marking = None
        self._loop.call_later(_REFRESH_SECONDS, self._refresh_lenses, buffer)

    def _publish(self, buffer: Buffer, version: int) -> None:
        found = diagnostics.of_marks(buffer.marks, self.root)
        # An editor moves old diagnostics along with its edits, so equal ones are still news.
        if found or buffer.diagnostics != found:
            self._client.publish(buffer.uri, found, version)
        buffer.diagnostics = found

    def _refresh_lenses(self, buffer: Buffer) -> None:
        if buffer.has_stale_lenses:
            buffer.asked = None
            self._client.refresh_lenses()

    async def _read_state(self, read: Callable[[Project], watch.StoreState]) -> None:
        """Show the store's state if it differs. The observer also asks when nothing changed."""
        with self._reporting():
            now = await self.display.run(read)
            if now == self._state:
                return
            self._state = now
            for warning in now.warnings:
                self._client.warn_once(self.root, Notice(warning), [DOCTOR])
            self._report_broken_cards()
            for buffer in self.buffers.values() if read is watch.full_state else ():
                self.mark(buffer, reread=True)
            self.note_change()

    async def _keep_watch(self) -> None:
        await asyncio.shield(self._indexed)
        await asyncio.sleep(_HEAD_START_SECONDS)
        with self._reporting():
            await self._background.run(self._observe)
            await self._background.run(lambda project: relink(project.root))
        await self.catch_up()
        while await self._pins_may_have_moved.wait():
            self._pins_may_have_moved.clear()
            with self._reporting():
                await self._find_moved_pins()
            if self._must_announce:
                self._must_announce = False
                self.changes += 1
                self._client.announce_change(self.root)

    async def _find_moved_pins(self) -> None:
        """Search for pins that have left their files, and show those that are found."""
        touched, self._touched = self._touched, set()
        paths = [buffer.path for buffer in self.buffers.values()]
        views = await self.run(lambda project: buffers.find_moved_pins(project, touched, paths))
        for buffer in self.buffers.values():
            shown = buffer.saved.views if buffer.saved else ()
            if shown != views.get(buffer.path, shown):
                self.mark(buffer, reread=True)
                self._must_announce = True

    def _observe(self, project: Project) -> None:
        def on_change(paths: frozenset[str]) -> None:
            if not self._loop.is_closed():
                self._loop.call_soon_threadsafe(self.notice, paths)

        self._observer = watch.observer(project, on_change)
        self._observer.start()

    def _stop_observing(self) -> None:
        if self._observer:
            self._observer.stop()

    def _report_broken_cards(self) -> None:
        self._broken.report(self._state.problems, {b.path for b in self.buffers.values()})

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
            self._client.warn_once(self.root, error.notice)
        except Exception as error:
            _log.exception("Background work failed")
            said = Notice(f"{error!r}. The language server's log has the details.")
            self._client.warn_once(self.root, said)


def _marked(
    path: str, text: Text, saved: buffers.SavedState | None, last: marks.Marks, project: Project
) -> tuple[buffers.SavedState | None, marks.Marks]:
    if id := card_id(path):
        problems = problems_of(project, path, "\n".join(text.lines))
        return None, marks.Marks(text, problems=problems, held=tuple(show.peek(project, [id])))
    saved = saved or buffers.read_saved(project, path)
    return saved, marks.marks_in(project, text, saved, last)
