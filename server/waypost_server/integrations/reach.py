"""How a host reaches Waypost, when the settings that a team shares may name no path.

They say `waypost` for a Waypost on PATH. For one that is not, such as an editor's private copy,
they say `git waypost`, and an alias in the clone's own config leads git to it.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from waypost.files import read_text
from waypost.operations.config import git_alias, set_git_alias
from waypost_server.hooks import PROBE
from waypost_server.integrations.hosts import INTEGRATIONS, PartInFile
from waypost_server.integrations.jsonc import JsonDocument
from waypost_server.integrations.parts import HookEntry, Member, TomlTable

DIRECT, THROUGH_GIT = ("waypost",), ("git", "waypost")
# Git runs an alias with sh, on Windows too. -P keeps the clone off the import path.
_THIS_COPY = (Path(sys.executable).as_posix(), "-P", "-m", "waypost_server.git_command")
# A first hook may find no index and no bytecode, and run out of time.
_TRIES, _TRY_SECONDS = 5, 20


def needs_git(root: Path) -> bool:
    """Whether a host can start this Waypost only through git."""
    return not shutil.which("waypost") and git_alias(root) is not None


def launcher_of(root: Path, host: str) -> tuple[str, ...]:
    """How a host's hooks start Waypost. OpenCode's plugin tries both ways."""
    if host == "opencode":
        return DIRECT if shutil.which("waypost") else THROUGH_GIT
    text = read_text(root, INTEGRATIONS[host].pieces[0].path)
    return THROUGH_GIT if f"git waypost hook {host}" in text else DIRECT


def is_reachable(root: Path, launcher: tuple[str, ...]) -> bool:
    """It runs nothing: an alias may have come with a folder that someone else made."""
    if launcher == DIRECT:
        return bool(shutil.which("waypost"))
    alias = git_alias(root)
    return bool(shutil.which("git-waypost") or (alias and shutil.which(alias[0])))


def link(root: Path) -> None:
    """Make `git waypost` start this copy in this clone, unless PATH already has one."""
    if not shutil.which("git-waypost") and git_alias(root) not in (None, list(_THIS_COPY)):
        set_git_alias(root, _THIS_COPY)


def relink(root: Path) -> None:
    """Take over an alias whose copy is gone, as after an editor has updated its own."""
    alias = git_alias(root) or []
    if alias[1:] == list(_THIS_COPY[1:]) and not os.path.exists(alias[0]):
        link(root)


def hook_answers(root: Path, launcher: tuple[str, ...], host: str) -> bool:
    """Start the hook as its host will, and see that it opens this project."""
    payload = json.dumps({"hook_event_name": PROBE, "cwd": str(root)}).encode()
    program = shutil.which(launcher[0])
    for _ in range(_TRIES if program else 0):
        command = [str(program), *launcher[1:], "hook", host]
        try:
            done = subprocess.run(
                command, input=payload, cwd=root, capture_output=True, timeout=_TRY_SECONDS
            )
        except (OSError, subprocess.TimeoutExpired):
            return False
        if done.stdout.strip() == PROBE.encode():
            return True
    return False


def through_git(piece: PartInFile, text: str) -> str:
    """The text with `git waypost` in each command that is still as Waypost wrote it."""
    for part in piece.parts:
        if isinstance(part, HookEntry):
            text = text.replace(f'"waypost hook {part.host};', f'"git waypost hook {part.host};')
        elif isinstance(part, TomlTable):
            import tomlkit

            table: Any = tomlkit.parse(text)
            server = table[part.outer][part.name]
            server.update(_server_through_git(server, part.value))
            text = tomlkit.dumps(table)
        elif isinstance(part, Member) and piece.purpose == "mcp":
            document = JsonDocument(text)
            for key, value in _server_through_git(document.at(part.path), part.value).items():
                document.replace((*part.path, key), value)
            text = document.text
    return text


def _server_through_git(found: object, ours: Any) -> dict[str, Any]:
    """The keys to change in an MCP server's entry. None in one that its owner has adjusted."""
    if not isinstance(found, dict) or any(found.get(k) != ours.get(k) for k in ("command", "args")):
        return {}
    if "args" not in ours:
        return {"command": ["git", *ours["command"]]}
    *folder, command = ours["args"]  # git takes the same `-C FOLDER`
    return {"command": "git", "args": [*folder, "waypost", command]}
