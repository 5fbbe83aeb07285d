"""The findings of `check` as SARIF, and as GitHub annotations."""

import json
import os
import re
from collections.abc import Callable, Sequence

from waypost.privacy.secrets import redact
from waypost.shared import Shared
from waypost.values.finding import DEADEND, INVALID_CARD, NEEDS_REVIEW, Checked, Finding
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
    return "\n".join(lines)


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def _sarif(checked: Shared[Checked], fail_on: Sequence[str]) -> str:
    rules = [{"id": rule, "shortDescription": {"text": text}} for rule, text in _ABOUT.items()]
    run = {
        "tool": {"driver": {"name": "Waypost", "version": VERSION, "rules": rules}},
        "results": [_result(finding, fail_on) for finding in checked.value.findings],
    }
    schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas"
    log = {"$schema": f"{schema}/sarif-schema-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2)


def _result(finding: Finding, fail_on: Sequence[str]) -> dict[str, object]:
    from urllib.parse import quote

    location = {
        "artifactLocation": {"uri": quote(os.fsencode(finding.path)), "uriBaseId": "%SRCROOT%"},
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
