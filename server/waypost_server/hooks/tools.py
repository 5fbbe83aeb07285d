"""What a tool call does, from its input. Hosts spell the same few fields differently."""

import json
import re
from collections.abc import Callable
from typing import Any

from waypost.values.event import Edit, HookEvent
from waypost.values.pin import Place

Fields = dict[str, Any]

Tool = Callable[
    [HookEvent, Fields, Fields], HookEvent
]  # given the tool's input and the whole payload

_PATH = ("file_path", "filePath", "path", "absolute_path")
_LAST_LINE = 1 << 30

_RESULT = ("tool_response", "tool_output", "tool_result")
_OUTPUT = ("llmContent", "text_result_for_llm", "output", "stdout", "stderr")
_STATUS = (
    r"(?im)^(?:exit code:?|(?:process|command) exited with code|<.{0,60} with exit code)"
    r" (-?[0-9]{1,9})\b"
)


def first(fields: Fields, kind: type, *names: str) -> Any:
    """The first of those fields that has that type, or None."""
    return next((fields[name] for name in names if type(fields.get(name)) is kind), None)


def text(fields: Fields, *names: str) -> str | None:
    found: str | None = first(fields, str, *names)
    # JSON can spell half of a surrogate pair, which no file or store can hold.
    return found if found is None or found.isascii() else found.encode(errors="replace").decode()


def path(fields: Fields, *names: str) -> str:
    """Empty if there is none. Editors sometimes give a URI, or `/c:/` for a drive."""
    given = text(fields, *names) or ""
    if given.startswith("file://"):
        from urllib.parse import unquote

        given = unquote(given.removeprefix("file://"))
    if given[2:3] == ":" and re.match(r"/[A-Za-z]:[/\\]", given):
        given = given[1:]
    return "" if "\0" in given else given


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
    from waypost_server.hooks.shell import ShellCommand

    command = ShellCommand(text(given, "command") or "")
    event = event._replace(reads=command.reads(event.cwd))
    if command.only_looks:
        return event
    output, status = result_of(payload)
    succeeded = status == 0 and not command.hides_failure
    commits = command.commits and not status and "nothing to commit" not in output
    return event._replace(text="" if succeeded else output, commits=commits)


def result_of(payload: Fields) -> tuple[str, int | None]:
    """The output, and the exit status unless the host leaves it out."""
    if (error := text(payload, "error", "error_message")) is not None:
        return "" if payload.get("is_interrupt") else error, 1
    result = first(payload, dict, *_RESULT)
    if result is None:
        result = _as_object(text(payload, *_RESULT) or "")
    output = "\n".join(filter(None, (text(result, name) for name in _OUTPUT)))
    status = first(result, int, "exit_code", "exitCode")
    if status is None and (stated := re.search(_STATUS, output)):
        status = int(stated[1])
    # Gemini CLI states the status of every failure, and Claude Code has an event for failures.
    if status is None and ("llmContent" in result or "interrupted" in result):
        status = 0
    return output, status


def _as_object(output: str) -> Fields:
    try:
        result = json.loads(output)
    except (ValueError, RecursionError):
        result = None
    is_result = isinstance(result, dict) and not {"output", "stdout", "stderr"}.isdisjoint(result)
    return result if is_result else {"output": output}
