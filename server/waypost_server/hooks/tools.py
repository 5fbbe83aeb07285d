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
    match first(given, list, "view_range"):
        case [int(start), int(end)]:
            end = end if end > 0 else _LAST_LINE
    place = Place(path(given, *_PATH))
    if start or end or limit:
        start = max(start or 1, 1)
        place = place._replace(start=start, end=end or (start + limit - 1 if limit else _LAST_LINE))
    return event._replace(reads=(place,)) if place.path else event


def edit(event: HookEvent, given: Fields, payload: Fields) -> HookEvent:
    if "patch" in given:
        return patch(event, given, payload)
    edits = []
    for one in first(given, list, "edits", "replacements") or [given]:
        if isinstance(one, dict) and (file := path(one, *_PATH) or path(given, *_PATH)):
            old = text(one, "old_string", "oldString", "old_str")
            new = text(one, "new_string", "newString", "new_str")
            if old is not None and new is not None:
                every = bool(first(one, bool, "replace_all", "replaceAll", "allow_multiple"))
                edits.append(Edit(file, new, old, every))
            elif (whole := text(one, "content", "contents", "code", "file_text")) is not None:
                edits.append(Edit(file, whole))
    return event._replace(edits=tuple(edits))


def notebook(event: HookEvent, given: Fields, _payload: Fields) -> HookEvent:
    mode, file = given.get("edit_mode"), path(given, "notebook_path")
    is_code = mode != "delete" and given.get("cell_type") != "markdown"
    code = (text(given, "new_source") or "") if is_code else ""
    cell = "" if mode == "insert" else text(given, "cell_id") or ""
    return event._replace(edits=(Edit(file, code, cell=cell),)) if file else event


def patch(event: HookEvent, given: Fields, _payload: Fields) -> HookEvent:
    from waypost_server.hooks.patches import edits_in

    found = text(given, "command", "input", "patch", "patchText")
    return event._replace(edits=edits_in(found or ""))


def shell(event: HookEvent, given: Fields, payload: Fields) -> HookEvent:
    from waypost_server.hooks.results import result_of
    from waypost_server.hooks.shell import ShellCommand

    command = ShellCommand(text(given, "command") or "")
    event = event._replace(reads=command.reads(event.cwd))
    if command.only_looks:
        return event
    output, status = result_of(payload)
    succeeded = status == 0 and not command.hides_failure
    commits = command.commits and not status and "nothing to commit" not in output
    return event._replace(text="" if succeeded else output, commits=commits)
