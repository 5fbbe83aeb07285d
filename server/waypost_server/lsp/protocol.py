"""What LSP asks of a server and pygls leaves out: leniency, and an answer to every request."""

import json
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from enum import Enum
from threading import Event
from typing import Any

import cattrs
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol, default_converter

# The values that are the client's own, or in which a null means something.
_AS_SENT = ("arguments", "initializationOptions", "settings", "data", "processId", "rootUri")

_PARTS_AT_ONCE = 100

# Set when the request that is being answered is cancelled. pygls would let a command run on.
CANCELLED: ContextVar[Event] = ContextVar("cancelled")


class LongList:
    """A list among the values of a command's result, encoded an item at a time.

    pygls would hold it five times over: twice as objects, and three times as text.
    """

    def __init__(self, items: Iterable[object]) -> None:
        self.encoded = [json.dumps(item).encode() for item in items]


class Protocol(LanguageServerProtocol):
    _has_begun = False

    def structure_message(self, data: dict[str, Any]) -> Any:
        """Parse a message, and answer a malformed request, which pygls would leave waiting."""
        if "method" not in data and "id" not in data:
            return data
        if "jsonrpc" in data and isinstance(data.get("params"), dict):
            data = data | {"params": _without_nulls(data["params"])}
            if data.get("method") == types.TEXT_DOCUMENT_DID_CHANGE:
                document = data["params"].get("textDocument")
                if isinstance(document, dict):
                    document.setdefault("version", 0)  # null until LSP 3.16
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            if "id" in data and "method" in data:
                self._send_response(data["id"], error=error.to_response_error())
            raise

    def handle_message(self, message: Any) -> None:
        """Out of turn, a request is refused and a notification dropped."""
        method = getattr(message, "method", None)
        if method and (refusal := self._out_of_turn(method)):
            if hasattr(message, "id"):
                self._send_response(message.id, error=refusal)
            return
        self._has_begun |= method == types.INITIALIZE
        cancelled = Event()
        token = CANCELLED.set(cancelled)
        try:
            super().handle_message(message)
        finally:
            CANCELLED.reset(token)
        if method and (answer := self._request_futures.get(getattr(message, "id", ""))):
            answer.add_done_callback(lambda done: cancelled.set() if done.cancelled() else None)

    def _send_response(
        self, msg_id: int | str, result: Any = None, error: types.ResponseError | None = None
    ) -> None:
        values = result.values() if isinstance(result, dict) else ()
        if not (self.writer and any(isinstance(value, LongList) for value in values)):
            super()._send_response(msg_id, result, error)
            return
        self._result_types.pop(msg_id, None)
        parts = list(_encoded({"jsonrpc": self.VERSION, "id": msg_id, "result": result}))
        # Every message is sent from the loop's thread, so none can come between these writes.
        self.writer.write(b"Content-Length: %d\r\n\r\n" % sum(map(len, parts)))
        for start in range(0, len(parts), _PARTS_AT_ONCE):
            self.writer.write(b"".join(parts[start : start + _PARTS_AT_ONCE]))

    @property
    def exit_status(self) -> int:
        return 0 if self._shutdown else 1

    def _out_of_turn(self, method: str) -> types.ResponseError | None:
        if method == types.EXIT:
            return None
        if self._shutdown:
            return types.ResponseError(types.ErrorCodes.InvalidRequest, "The server has shut down.")
        if method == types.INITIALIZE and self._has_begun:
            return types.ResponseError(types.ErrorCodes.InvalidRequest, "`initialize` was sent.")
        if method != types.INITIALIZE and not self._has_begun:
            code = types.ErrorCodes.ServerNotInitialized
            return types.ResponseError(code, "Send `initialize` first.")
        return None


def _encoded(value: object) -> Iterator[bytes]:
    """The parts of its JSON."""
    if isinstance(value, LongList):
        yield b"["
        for number, item in enumerate(value.encoded):
            yield from (b",", item) if number else (item,)
        yield b"]"
    elif isinstance(value, dict) and value:
        for number, (key, inner) in enumerate(value.items()):
            yield f"{',' if number else '{'}{json.dumps(key)}:".encode()
            yield from _encoded(inner)
        yield b"}"
    else:
        yield json.dumps(value).encode()


def lenient_converter() -> cattrs.Converter:
    """A value that a later version of LSP adds to an enumeration is kept as it was sent."""
    converter: cattrs.Converter = default_converter()  # type: ignore[no-untyped-call]
    for shape in vars(types).values():
        if isinstance(shape, type) and issubclass(shape, Enum):
            converter.register_structure_hook(shape, _member)
    return converter


def _member(value: object, shape: type[Enum]) -> object:
    try:
        return shape(value)
    except ValueError:
        return value


def _without_nulls(value: Any) -> Any:
    """Many clients write an optional field that they do not use as null."""
    if isinstance(value, list):
        return [_without_nulls(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: item if key in _AS_SENT else _without_nulls(item)
        for key, item in value.items()
        if item is not None or key in _AS_SENT
    }
