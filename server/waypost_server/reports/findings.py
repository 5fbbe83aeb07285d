"""The findings of `check` as SARIF, and as GitHub annotations."""

import json
import os
import re
from collections.abc import Callable, Sequence
from urllib.parse import quote

from waypost.privacy.secrets import redact
from waypost.shared import Shared
from waypost.values.finding import DEADEND, INVALID_CARD, NEEDS_REVIEW, Checked, Finding, Unexamined
from waypost.version import VERSION

_ABOUT = {
    DEADEND: "Abandoned code has come back",
    INVALID_CARD: "A card cannot be read",
    NEEDS_REVIEW: "A record needs review",
}


def _github(checked: Shared[Checked], fail_on: Sequence[str]) -> str:
    lines = []
    for finding in checked.value.findings:
        path, title = _property(finding.path), _property(f"Waypost: {finding.id}")
        level = finding.level(fail_on).replace("note", "notice")
        place = f"file={path},line={finding.start},endLine={finding.end},title={title}"
        lines.append(f"::{level} {place}::{_data(finding.message)}")
    for file in checked.value.unexamined:
        lines.append(f"::warning file={_property(file.path)},title=Waypost::{file.message}")
    return "\n".join(lines)


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def _sarif(checked: Shared[Checked], fail_on: Sequence[str]) -> str:
    rules = [{"id": rule, "shortDescription": {"text": text}} for rule, text in _ABOUT.items()]
    run: dict[str, object] = {
        "tool": {"driver": {"name": "Waypost", "version": VERSION, "rules": rules}},
        "results": [_result(finding, fail_on) for finding in checked.value.findings],
    }
    if notes := [_notification(file) for file in checked.value.unexamined]:
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": notes}]
    schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas"
    log = {"$schema": f"{schema}/sarif-schema-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2)


def _artifact(path: str) -> dict[str, str]:
    return {"uri": quote(os.fsencode(path)), "uriBaseId": "%SRCROOT%"}


def _notification(file: Unexamined) -> dict[str, object]:
    return {
        "level": "warning",
        "message": {"text": file.message},
        "locations": [{"physicalLocation": {"artifactLocation": _artifact(file.path)}}],
    }


def _result(finding: Finding, fail_on: Sequence[str]) -> dict[str, object]:
    location = {
        "artifactLocation": _artifact(finding.path),
        "region": {"startLine": finding.start, "endLine": finding.end},
    }
    return {
        "ruleId": finding.rule,
        "level": finding.level(fail_on),
        "message": {"text": _sarif_text(redact(finding.message))},
        "locations": [{"physicalLocation": location}],
        "properties": {"id": finding.id},
    }


def _sarif_text(text: str) -> str:
    """Square brackets would make a link, and braces a placeholder (SARIF 2.1.0, 3.11.5-6)."""
    return re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", text))


UPLOADED: dict[str, Callable[[Shared[Checked], Sequence[str]], str]] = {
    "sarif": _sarif,
    "github": _github,
}
