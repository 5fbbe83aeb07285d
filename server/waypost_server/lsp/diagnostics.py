"""Diagnostics. Each message stands alone, since many editors show nothing else of one."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from lsprotocol import types

from waypost.layout import card_id
from waypost.present.records import flag_sentence, warning
from waypost.privacy.display import one_line
from waypost.values.finding import INVALID_CARD
from waypost.values.record import Entry, Problem, View
from waypost_server.lsp.client import Client
from waypost_server.lsp.marks import Marks
from waypost_server.lsp.text import Lines, Text, line_range

SOURCE = "waypost"

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "information": types.DiagnosticSeverity.Information,
    "hint": types.DiagnosticSeverity.Hint,
}
_BROKEN_CARDS_SHOWN = 200
# The same messages and links are sent at every keystroke, and making them took a tenth of its time.
_REMEMBERED = 1024


class BrokenCards:
    """Keeps the editor's list of problems up to date for cards that are not open."""

    def __init__(self, root: Path, client: Client) -> None:
        self._root = root
        self._client = client
        self._reported: dict[str, list[Problem]] = {}

    def report(self, problems: Sequence[Problem], open_paths: set[str]) -> None:
        now: dict[str, list[Problem]] = {}
        for problem in problems[:_BROKEN_CARDS_SHOWN]:
            if card_id(problem.path) and problem.path not in open_paths:
                now.setdefault(problem.path, []).append(problem)
        for path in now.keys() | self._reported.keys():
            if now.get(path) != self._reported.get(path):
                found = [_of_problem(problem) for problem in now.get(path, ())]
                self._client.publish((self._root / path).as_uri(), found)
        self._reported = now


def of_marks(marks: Marks, root: Path) -> list[types.Diagnostic]:
    text, warned = marks.text, {mark.entry.record.id for mark in marks.returned}
    found = [_of_problem(problem, text) for problem in marks.problems]
    for entry, lines, message in marks.returned:
        severity = _SEVERITIES[marks.severities["tripwire"]]
        found.append(_about(entry, root, text.range(lines), one_line(message), severity))
    for mark in dict.fromkeys(marks.pinned):
        record, line = mark.view.record, mark.lines.start
        level = marks.severities.get(record.kind) if record.kind != "tripwire" else None
        if level in _SEVERITIES and record.id not in warned:
            # Only the first line: a whole function underlined is hard to read.
            range = text.range(Lines(line, line))
            found.append(
                _about(mark.view.entry, root, range, _message(mark.view), _SEVERITIES[level])
            )
    return found


def _of_problem(problem: Problem, text: Text | None = None) -> types.Diagnostic:
    line = problem.line
    whole_line = types.Range(line_range(line).start, line_range(line + 1).start)
    return types.Diagnostic(
        text.range(Lines(line, line)) if text else whole_line,
        one_line(
            f"Waypost skips this card. {problem.message}" if problem.fatal else problem.message
        ),
        _SEVERITIES["error" if problem.fatal else "warning"],
        code=INVALID_CARD if problem.fatal else None,
        source=SOURCE,
    )


@lru_cache(_REMEMBERED)
def _message(view: View) -> str:
    flags = map(flag_sentence, view.flags[:1])
    return one_line(" ".join([warning(view.record), *flags]))


def _about(
    entry: Entry, root: Path, range: types.Range, message: str, severity: types.DiagnosticSeverity
) -> types.Diagnostic:
    card = _link(root, entry.path) if entry.path else None
    return types.Diagnostic(range, message, severity, entry.record.id, card, source=SOURCE)


@lru_cache(_REMEMBERED)
def _link(root: Path, path: str) -> types.CodeDescription:
    return types.CodeDescription((root / path).as_uri())
