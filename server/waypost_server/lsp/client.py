"""The editor at the other end: what it can do, and everything that the server asks of it."""

import asyncio
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from waypost.errors import Notice
from waypost.privacy.display import one_line
from waypost.privacy.secrets import redact
from waypost_server.lsp.offers import Offer, for_hints
from waypost_server.markdown import without_links

_REPLY_SECONDS = 10  # for what an editor does by itself
_PERSON_SECONDS = 3600  # for a question


class CannotAsk(Exception):
    """The editor has no way to put this question."""


class Typed(NamedTuple):
    text: str
    is_given: bool  # if not, the question was dismissed with this much typed


class Client:
    """The editor at the other end.

    Some editors do what they do not advertise, so a request is tried, and may fail.
    """

    def __init__(self, server: LanguageServer, params: types.InitializeParams) -> None:
        self._server = server
        self._can = params.capabilities
        options = params.initialization_options
        options = options if isinstance(options, dict) else {}
        self.prompts = options.get("prompts") is True
        # The editors' own plugins: they draw pages and diffs, and offer a message's actions.
        self.has_pages = options.get("pages") is True
        self.autosaves = options.get("autosaves") is True
        # LSP4IJ marks every request for code actions as automatic, and renders messages.
        self.asks_unmarked = options.get("unmarkedCodeActions") is True
        self._renders_messages = options.get("markdownMessages") is True
        self._notifications = options.get("notifications") is True
        self.encoding = types.PositionEncodingKind(server.workspace.position_encoding).value
        self.has_lenses = self._advertised("text_document.code_lens") is not None
        formats = self._advertised("text_document.hover.content_format")
        self.has_markdown = not formats or types.MarkupKind.Markdown in formats
        # No capability says this. Only VS Code and its forks name this Markdown parser.
        self.hovers_diagnostics = self._advertised("general.markdown.parser") == "marked"
        self.hinted: set[tuple[str, ...]] = set()  # the command lines that it was offered to run
        self._said: set[Notice] = set()
        self._under_way: set[str] = set()
        self._offering: set[asyncio.Task[None]] = set()

    def tell(self, message: str, level: types.MessageType = types.MessageType.Info) -> None:
        self._server.window_show_message(types.ShowMessageParams(level, self._as_text(message)))

    def report(
        self,
        root: Path | None,
        notice: Notice,
        level: types.MessageType,
        ways: Sequence[Offer] = (),
    ) -> None:
        """Tell the person, with a button for each next step."""
        notice = notice.without_flags
        message, buttons = str(notice), [*ways, *for_hints(notice)]
        self.hinted.update(hint.command for hint in notice.hints)
        if root and buttons:
            self.offer(root, message, buttons, level)
        else:
            self.tell(message, level)

    def offer(
        self,
        root: Path,
        message: str,
        offers: Sequence[Offer],
        level: types.MessageType = types.MessageType.Info,
    ) -> None:
        """Tell the person something, with what they may do next. Nobody waits for an answer."""
        if self.has_pages:
            given = [offer.to_json(root) for offer in offers]
            self.notify(
                "waypost/offer", {"message": _plain(message), "offers": given, "type": level}
            )
        elif self._advertised("window.show_message") is not None and not self.prompts:
            task = asyncio.create_task(self._offer_by_message(root, message, offers, level))
            self._offering.add(task)
            task.add_done_callback(self._offering.discard)
        else:
            self.tell(message, level)

    async def run(self, root: Path, offer: Offer) -> None:
        """Run an offer, as the editor would have if it could."""
        chosen = offer.to_command(root)
        await self._server.protocol.fm.commands[chosen.command](*chosen.arguments or ())

    def notify(self, method: str, params: dict[str, Any]) -> None:
        self._server.protocol.notify(method, params)

    def warn_once(self, root: Path, notice: Notice, ways: Sequence[Offer] = ()) -> None:
        if notice not in self._said:
            self._said.add(notice)
            named = notice._replace(cause=f"Waypost: {notice.cause}")
            self.report(root, named, types.MessageType.Warning, ways)

    async def show(self, file: Path, line: int = 1, column: int = 0) -> None:
        # LSP4IJ opens nothing, and never answers, without a selection.
        cursor = types.Position(line - 1, column)
        params = types.ShowDocumentParams(file.as_uri(), False, True, types.Range(cursor, cursor))
        with suppress(CannotAsk):
            shown = await self._request(types.WINDOW_SHOW_DOCUMENT, params, _REPLY_SECONDS)
            if shown is None or shown.success:
                return
        self.tell(f"Waypost could not open {file} in this editor. Open it yourself.")

    async def show_draft(self, root: Path, file: Path, line: int, column: int) -> None:
        if self.has_pages:
            self.notify(
                "waypost/draft", {"root": root.as_uri(), "uri": file.as_uri(), "line": line}
            )
        else:
            await self.show(file, line, column)

    async def ask(self, message: str, value: str = "") -> Typed:
        """A line of text, which starts as `value`."""
        if not self.prompts:
            raise CannotAsk
        question = {"message": _plain(message)} | ({"value": value} if value else {})
        answer = await self._request("waypost/prompt", question)
        if isinstance(answer, str):
            return Typed(answer, is_given=True)
        return Typed(str(getattr(answer, "typed", "")), is_given=False)

    async def choose(
        self,
        message: str,
        choices: Sequence[str],
        level: types.MessageType = types.MessageType.Info,
    ) -> int | None:
        """The index of the choice; None if the person dismissed the question."""
        labels: list[str] = []
        for label in map(_plain, choices):
            labels.append(f"{label} ({len(labels) + 1})" if label in labels else label)
        if self.prompts:
            question = {"message": _plain(message), "choices": labels}
            answer = await self._request("waypost/prompt", question)
        else:
            items = [types.MessageActionItem(label) for label in labels]
            params = types.ShowMessageRequestParams(level, self._as_text(message), items)
            item = await self._request(types.WINDOW_SHOW_MESSAGE_REQUEST, params)
            answer = item and item.title
        return labels.index(answer) if answer in labels else None

    def publish(self, uri: str, found: list[types.Diagnostic], version: int | None = None) -> None:
        params = types.PublishDiagnosticsParams(uri, found, version)
        self._server.text_document_publish_diagnostics(params)

    def refresh_lenses(self) -> None:
        """Ask the editor to fetch lenses again, or the inlay hints that stand in for them."""
        what, method = "code_lens", types.WORKSPACE_CODE_LENS_REFRESH
        if not self.has_lenses:
            what, method = "inlay_hint", types.WORKSPACE_INLAY_HINT_REFRESH
        if self._advertised(f"workspace.{what}.refresh_support"):
            self._server.protocol.send_request(method)

    def announce_change(self, root: Path) -> None:
        if self._notifications:
            self.notify("waypost/changed", {"root": root.as_uri()})

    def progress(self, token: str, title: str, done: int, total: int) -> None:
        if not self._advertised("window.work_done_progress"):
            return
        bar = self._server.work_done_progress
        if token not in self._under_way and done < total:
            self._under_way.add(token)
            params = types.WorkDoneProgressCreateParams(token)
            self._server.protocol.send_request(types.WINDOW_WORK_DONE_PROGRESS_CREATE, params)
            bar.begin(token, types.WorkDoneProgressBegin(title, percentage=0))
        elif done < total:
            bar.report(token, types.WorkDoneProgressReport(percentage=100 * done // total))
        elif token in self._under_way:
            self._under_way.remove(token)
            bar.end(token, types.WorkDoneProgressEnd())

    async def _offer_by_message(
        self, root: Path, message: str, offers: Sequence[Offer], level: types.MessageType
    ) -> None:
        try:
            choice = await self.choose(message, [offer.label for offer in offers], level)
        except CannotAsk:
            self.tell(message, level)
            return
        if choice is not None:
            await self.run(root, offers[choice])

    async def _request(self, method: str, params: object, seconds: float = _PERSON_SECONDS) -> Any:
        try:
            async with asyncio.timeout(seconds):
                return await self._server.protocol.send_request_async(method, params)
        except TimeoutError:
            if seconds == _PERSON_SECONDS:
                return None
            raise CannotAsk from None
        except JsonRpcException as error:
            if error.code == types.LSPErrorCodes.RequestCancelled:  # LSP4IJ's closed balloon
                return None
            raise CannotAsk from error

    def _as_text(self, message: str) -> str:
        plain = _plain(message)
        return re.sub(r"[][\\`*_<>&~#|]", r"\\\g<0>", plain) if self._renders_messages else plain

    def _advertised(self, path: str) -> Any:
        found: Any = self._can
        for name in path.split("."):
            found = getattr(found, name, None)
        return found


def _plain(message: str) -> str:
    """A message as plain text. VS Code follows links in messages, `command:` links included."""
    return without_links(one_line(redact(message)))
