"""What a shell command printed and how it ended, from the several ways in which hosts say it."""

import json
import re

from waypost_server.hooks.fields import Fields, first, text

_RESULT = ("tool_response", "tool_output", "tool_result")
_OUTPUT = ("llmContent", "text_result_for_llm", "output", "stdout", "stderr")
_STATUS = (
    r"(?im)^(?:exit code:?|(?:process|command) exited with code|<.{0,60} with exit code)"
    r" (-?[0-9]{1,9})\b"
)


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
