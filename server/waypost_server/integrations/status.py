"""Which hosts have Waypost in their project settings, and whether it can work there."""

from pathlib import Path
from typing import NamedTuple

from waypost.errors import InputError
from waypost.files import read_text
from waypost_server.integrations.changes import SettingsFile, explained, is_needed_by_another
from waypost_server.integrations.hosts import INTEGRATIONS, PartInFile
from waypost_server.integrations.parts import FormatVersion
from waypost_server.integrations.reach import is_reachable, launcher_of, needs_git

_PLURALS = {"hooks": "hooks", "mcp": "MCP settings", "permissions": "rules that ask first"}


class Installed(NamedTuple):
    host: str
    hooks: bool
    mcp: bool
    problem: str | None = None
    finds_waypost: bool = True


def installed(root: Path) -> list[Installed]:
    """A host whose files do not mention Waypost is left out."""
    found = (_status(root, host) for host in INTEGRATIONS)
    return [status for status in found if status.hooks or status.mcp or status.problem]


def _status(root: Path, host: str) -> Installed:
    present: dict[str, list[bool]] = {"hooks": [], "mcp": [], "permissions": []}
    problem, is_outdated = None, False
    for piece in INTEGRATIONS[host].pieces:
        if not any(present["hooks"]) and _is_anothers(root, host, piece):
            continue
        try:
            found, needs_upgrade = _look(root, piece)
            present[piece.purpose] += found
            is_outdated |= needs_upgrade
        except InputError as error:
            problem = error.message
    hooks, mcp = any(present["hooks"]), any(present["mcp"])
    apply = f"Run `waypost integrate {host} --apply`"
    partly = [name for name, found in present.items() if any(found) and not all(found)]
    if is_outdated and not problem:
        problem = f"An older Waypost wrote its settings. {apply} to upgrade them, and commit that."
    elif partly and not problem:
        problem = f"Some {_PLURALS[partly[0]]} are missing. {apply}."
    if not (hooks or mcp) or is_reachable(root, launcher_of(root, host)):
        return Installed(host, hooks, mcp, problem)
    step = apply if needs_git(root) else "Add Waypost's folder to PATH"
    lost = f"Its hooks cannot find Waypost, and do nothing. {step}."
    return Installed(host, hooks, mcp, problem or lost, finds_waypost=False)


def _look(root: Path, piece: PartInFile) -> tuple[list[bool], bool]:
    """Whether each part is in its file, and whether the file needs an upgrade."""
    is_mentioned = "waypost" in read_text(root, piece.path)
    text = SettingsFile.read(root, piece.path).text if is_mentioned else ""
    with explained(piece.path):
        found = [part.is_in(text) for part in piece.parts if not isinstance(part, FormatVersion)]
        return found, piece.upgraded(text) != text


def _is_anothers(root: Path, host: str, piece: PartInFile) -> bool:
    """An entry that two hosts read is that of the one with hooks, or else of the first."""
    first = next(name for name, other in INTEGRATIONS.items() if piece in other.pieces)
    return host != first or is_needed_by_another(root, host, piece)
