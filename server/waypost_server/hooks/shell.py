"""What a shell command read, and what it printed if it failed. Codex reads files no other way."""

import json
import re
import shlex
from collections.abc import Iterator

from waypost.pins.pin import Place
from waypost_server.hooks.fields import Fields, first, text

_READERS = frozenset({"cat", "nl", "sed", "head", "tail", "bat", "type", "get-content"})
# An error's text in the output of these is text that was looked at, not an error.
_LOOKERS = _READERS | {"rg", "grep", "ls", "find", "wc", "echo", "cd", "sort", "waypost"}
_LOOKING_GIT = frozenset({"diff", "show", "log", "grep", "blame", "status"})
# A longer command is a script, and `shlex` is slow.
_MAX_COMMAND_CHARS = 4_000

_STATUS = r"(?im)^(?:exit code:?|(?:process|command) exited with code) (-?[0-9]{1,9})\b"


def reading_of(command: str) -> tuple[tuple[Place, ...], bool]:
    """The places that it prints, and whether it does nothing but look."""
    try:
        pipelines = list(_pipelines(command)) if len(command) <= _MAX_COMMAND_CHARS else []
    except ValueError:
        pipelines = []
    places: list[Place] = []
    for pipeline in pipelines:
        if pipeline[0][0] == "cd":
            break  # later paths are from somewhere else
        places += _printed(pipeline)
    steps = [words for pipeline in pipelines for words in pipeline]
    return tuple(places), bool(steps) and all(map(_only_looks, steps))


def failure_of(payload: Fields) -> str:
    """Empty if the command is known to have succeeded. Some hosts do not say."""
    if (error := text(payload, "error", "error_message")) is not None:
        return "" if payload.get("is_interrupt") else error
    result = first(payload, dict, "tool_response", "tool_output")
    if result is None:
        result = _as_object(text(payload, "tool_response", "tool_output") or "")
    names = ("llmContent", "output", "stdout", "stderr")
    output = "\n".join(filter(None, (text(result, name) for name in names)))
    status = first(result, int, "exit_code", "exitCode")
    if status is None and (stated := re.search(_STATUS, output)):
        status = int(stated[1])
    # Gemini CLI states the status of every failure, and Claude Code has an event for failures.
    if status is None and ("llmContent" in result or "interrupted" in result):
        status = 0
    return "" if status == 0 else output


def _as_object(output: str) -> Fields:
    try:
        result = json.loads(output)
    except (ValueError, RecursionError):
        result = None
    is_result = isinstance(result, dict) and not {"output", "stdout", "stderr"}.isdisjoint(result)
    return result if is_result else {"output": output}


def _pipelines(command: str) -> Iterator[list[list[str]]]:
    lexer = shlex.shlex(command.replace("\n", " ; "), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    pipeline: list[list[str]] = [[]]
    for word in (*lexer, ";"):
        if word == "|":
            pipeline.append([])
        elif word in (";", "&&", "||", "&"):
            if all(pipeline):
                yield pipeline
            pipeline = [[]]
        else:
            pipeline[-1].append(word)


def _printed(pipeline: list[list[str]]) -> list[Place]:
    """Any word may be a file: those that are not will match nothing."""
    program, *arguments = pipeline[0]
    if program.lower() not in _READERS or not {">", ">>", "<<", "-i"}.isdisjoint(arguments):
        return []
    start = end = None
    for words in pipeline:
        line = " ".join(words)
        if lines := re.match(r"sed -n ([0-9]{1,9}),([0-9]{1,9})p(?: |$)", line):
            start, end = int(lines[1]), int(lines[2])
        elif lines := re.match(r"head -(?:n ?)?([0-9]{1,9})(?: |$)", line):
            start, end = 1, int(lines[1])
    files = [word for word in arguments if word and word[0] != "-" and "\0" not in word]
    return [Place(file, None, start, end) for file in files]


def _only_looks(words: list[str]) -> bool:
    if words[0] == "git":
        return not _LOOKING_GIT.isdisjoint(words[1:3])
    return words[0].lower() in _LOOKERS
