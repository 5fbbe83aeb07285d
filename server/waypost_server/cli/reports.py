"""The findings of `check` as a compiler writes them, as SARIF, and as GitHub annotations."""

import json
import os
import re
from collections.abc import Callable

from waypost import __version__
from waypost.operations.check import FAILING, Checked
from waypost.plural import count
from waypost.privacy.display import one_line
from waypost.privacy.secrets import redact
from waypost.records.record import Priority
from waypost.shared import Shared
from waypost.tripwires.finding import DEADEND, INVALID_CARD, NEEDS_REVIEW, Finding
from waypost_server.cli.command import Call
from waypost_server.cli.terminal import bold, dim, red, yellow

_ABOUT = {
    DEADEND: "Abandoned code has come back",
    INVALID_CARD: "A card cannot be read",
    NEEDS_REVIEW: "A record needs review",
}


def text(checked: Checked, call: Call) -> str:
    lines = []
    for finding in checked.findings:
        path = one_line(os.path.relpath(call.project.root / finding.path, call.folder.resolve()))
        level = _level(finding, call)
        label = {"error": red, "warning": yellow, "note": dim}[level](f"{level}:")
        message = f"{one_line(finding.message)} {dim(f'[{finding.rule} {one_line(finding.id)}]')}"
        lines.append(f"{bold(f'{path}:{finding.start}:1:')} {label} {message}")
    found = count(len(lines), "finding") if lines else "Nothing found"
    lines.append(f"{found}; {count(checked.files, 'file')} checked.")
    if ids := {finding.id for finding in checked.findings if finding.rule == DEADEND}:
        id = ids.pop() if len(ids) == 1 else "ID"
        lines.append(dim(f"To read why: waypost show {id}"))
        lines.append(
            dim(f"To keep the code, put this comment above it: waypost: allow {id} REASON")
        )
    return "\n".join(lines)


def _github(checked: Shared[Checked], call: Call) -> str:
    lines = []
    for finding in checked.value.findings:
        path, title = _property(finding.path), _property(f"Waypost: {finding.id}")
        level = _level(finding, call).replace("note", "notice")
        place = f"file={path},line={finding.start},endLine={finding.end},title={title}"
        lines.append(f"::{level} {place}::{_data(finding.message)}")
    return "\n".join(lines)


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def _sarif(checked: Shared[Checked], call: Call) -> str:
    rules = [{"id": rule, "shortDescription": {"text": text}} for rule, text in _ABOUT.items()]
    run = {
        "tool": {"driver": {"name": "Waypost", "version": __version__, "rules": rules}},
        "results": [_result(finding, call) for finding in checked.value.findings],
    }
    schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas"
    log = {"$schema": f"{schema}/sarif-schema-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2)


def _result(finding: Finding, call: Call) -> dict[str, object]:
    from urllib.parse import quote

    location = {
        "artifactLocation": {"uri": quote(os.fsencode(finding.path)), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": finding.start, "endLine": finding.end},
    }
    return {
        "ruleId": finding.rule,
        "level": _level(finding, call),
        "message": {"text": _sarif_text(redact(finding.message))},
        "locations": [{"physicalLocation": location}],
        "properties": {"id": finding.id},
    }


def _sarif_text(text: str) -> str:
    """Square brackets would make a link, and braces a placeholder (SARIF 2.1.0, 3.11.5-6)."""
    return re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", text))


def _level(finding: Finding, call: Call) -> str:
    if finding.is_among((*FAILING, *call.args.fail_on)):
        return "error"
    return "note" if finding.priority == Priority.LOW else "warning"


UPLOADED: dict[str, Callable[[Shared[Checked], Call], str]] = {
    "sarif": _sarif,
    "github": _github,
}
