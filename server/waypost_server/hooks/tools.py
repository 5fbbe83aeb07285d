"""What a tool call does, from its input. Hosts spell the same few fields differently."""

from collections.abc import Callable

from waypost.agents.event import Edit, HookEvent
from waypost.pins.pin import Place
from waypost_server.hooks.fields import Fields, first, path, text

Tool = Callable[
    [HookEvent, Fields, Fields], HookEvent
]  # given the tool's input and the whole payload

_PATH = ("file_path", "filePath", "path", "absolute_path")
_LAST_LINE = 1 << 30


def read(event: HookEvent, given: Fields, _payload: Fields) -> HookEvent:
    start = first(given, int, "offset", "start_line", "startLine")
    end, limit = first(given, int, "end_line", "endLine"), first(given, int, "limit")
    place = Place(path(given, *_PATH))
    if start or end or limit:
        start = max(start or 1, 1)
        place = place._replace(start=start, end=end or (start + limit - 1 if limit else _LAST_LINE))
    return event._replace(reads=(place,)) if place.path else event


def edit(event: HookEvent, given: Fields, _payload: Fields) -> HookEvent:
    edits = []
    for one in first(given, list, "edits", "replacements") or [given]:
        if isinstance(one, dict) and (file := path(one, *_PATH) or path(given, *_PATH)):
            old, new = text(one, "old_string", "oldString"), text(one, "new_string", "newString")
            if old is not None and new is not None:
                every = bool(first(one, bool, "replace_all", "allow_multiple"))
                edits.append(Edit(file, new, old, every))
            elif (whole := text(one, "content", "contents", "code")) is not None:
                edits.append(Edit(file, whole))
    return event._replace(edits=tuple(edits))


def patch(event: HookEvent, given: Fields, _payload: Fields) -> HookEvent:
    from waypost_server.hooks.patches import edits_in

    return event._replace(edits=edits_in(text(given, "command", "input", "patch") or ""))


def shell(event: HookEvent, given: Fields, payload: Fields) -> HookEvent:
    from waypost_server.hooks.shell import failure_of, reading_of

    reads, only_looks = reading_of(text(given, "command") or "")
    return event._replace(reads=reads, text="" if only_looks else failure_of(payload))
