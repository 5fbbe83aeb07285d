"""Diagnostics. Each message stands alone, since many editors show nothing else of one."""

from pathlib import Path

from lsprotocol import types

from waypost.privacy.display import one_line
from waypost.records.record import Entry, Problem
from waypost.records.wording import headline, summary
from waypost_server.lsp.marks import Marks, Pinned
from waypost_server.lsp.text import Lines, Text, line_range

SOURCE = "waypost"

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "information": types.DiagnosticSeverity.Information,
    "hint": types.DiagnosticSeverity.Hint,
}


def of_marks(marks: Marks, root: Path) -> list[types.Diagnostic]:
    text, warned = marks.text, {mark.entry.record.id for mark in marks.returned}
    found = [of_problem(problem, text) for problem in marks.problems]
    for entry, lines, message in marks.returned:
        severity = _SEVERITIES[marks.severities["tripwire"]]
        found.append(_about(entry, root, text.range(lines), message, severity))
    for mark in dict.fromkeys(marks.pinned):
        record, line = mark.view.record, mark.lines.start
        level = marks.severities.get(record.kind) if record.kind != "tripwire" else None
        if level in _SEVERITIES and record.id not in warned:
            # Only the first line: a whole function underlined is hard to read.
            range = text.range(Lines(line, line))
            found.append(_about(mark.view.entry, root, range, _message(mark), _SEVERITIES[level]))
    return found


def of_problem(problem: Problem, text: Text | None = None) -> types.Diagnostic:
    line = problem.line
    whole_line = types.Range(line_range(line).start, line_range(line + 1).start)
    return types.Diagnostic(
        text.range(Lines(line, line)) if text else whole_line,
        one_line(
            f"Waypost skips this file. {problem.message}" if problem.fatal else problem.message
        ),
        _SEVERITIES["error" if problem.fatal else "warning"],
        code="invalid-card" if problem.fatal else None,
        source=SOURCE,
    )


def _message(mark: Pinned) -> str:
    record = mark.view.record
    title = headline(record)
    sentences = [title if title[-1] in ".!?" else f"{title}.", summary(record.body)]
    sentences += [f"Needs review: {flag.message}." for flag in mark.view.flags[:1]]
    return " ".join(filter(None, sentences))


def _about(
    entry: Entry, root: Path, range: types.Range, message: str, severity: types.DiagnosticSeverity
) -> types.Diagnostic:
    card = types.CodeDescription((root / entry.path).as_uri()) if entry.path else None
    return types.Diagnostic(
        range, one_line(message), severity, entry.record.id, card, source=SOURCE
    )
