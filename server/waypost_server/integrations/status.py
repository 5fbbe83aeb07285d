"""Which hosts have Waypost in their project settings, and whether it can work there."""

import shutil
from pathlib import Path
from typing import NamedTuple

from waypost.errors import InputError
from waypost.repo.files import read_text
from waypost_server.integrations.changes import SettingsFile, explained
from waypost_server.integrations.hosts import INTEGRATIONS
from waypost_server.integrations.parts import FormatVersion


class Installed(NamedTuple):
    host: str
    hooks: bool
    mcp: bool
    problem: str | None = None


def installed(root: Path) -> list[Installed]:
    """A host whose files do not mention Waypost is left out."""
    found = (_status(root, host) for host in INTEGRATIONS)
    return [status for status in found if status.hooks or status.mcp or status.problem]


def path_problem() -> str | None:
    if shutil.which("waypost"):
        return None
    return "`waypost` is not on PATH, so the host cannot start it. Add its folder to PATH."


def _status(root: Path, host: str) -> Installed:
    present: dict[str, list[bool]] = {"hooks": [], "mcp": []}
    problem = None
    for purpose, path, parts in INTEGRATIONS[host].pieces:
        if purpose in present and "waypost" in read_text(root, path):
            try:
                text = SettingsFile.read(root, path).text
                with explained(path):
                    present[purpose] = [
                        p.is_in(text) for p in parts if not isinstance(p, FormatVersion)
                    ]
            except InputError as error:
                problem = error.message
    hooks, mcp = any(present["hooks"]), any(present["mcp"])
    if hooks and not all(present["hooks"]):
        problem = f"Some hooks are missing. Run `waypost integrate {host} --apply`."
    return Installed(host, hooks, mcp, problem or (path_problem() if hooks or mcp else None))
