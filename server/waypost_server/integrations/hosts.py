"""What each host needs in its project settings. No path is absolute, so every worktree works."""

import json
from typing import Any, Literal, NamedTuple

from waypost_server.hooks.hosts import HOSTS
from waypost_server.integrations.parts import (
    ArrayItem,
    FormatVersion,
    HookEntry,
    Member,
    SettingsPart,
    TextLines,
    TomlTable,
)

# Waypost keeps its own deadline of one second. This one leaves room for a slow shell. Codex
# allows the hook at the end of a session no more.
_TIMEOUT_SECONDS = 3

# What changes a status, or erases or replaces what is stored.
GOVERNING = ("review", "verify", "reject", "supersede", "retire", "revive", "forget", "restore")
_GOVERNING_FLAGS = ("--verified", "--keep-status")

_SERVER = {"command": "waypost", "args": ["mcp"]}
# An editor may start its servers anywhere.
_EDITOR_SERVER = {
    "type": "stdio",
    "command": "waypost",
    "args": ["-C", "${workspaceFolder}", "mcp"],
}


class PartInFile(NamedTuple):
    purpose: Literal["hooks", "mcp", "permissions"]
    path: str
    parts: tuple[SettingsPart, ...]


class Integration(NamedTuple):
    pieces: tuple[PartInFile, ...]
    notes: tuple[str, ...]  # what a person should do or know next


def _hooks(host: str, handler: dict[str, Any], *, grouped: bool) -> tuple[HookEntry, ...]:
    hooks = []
    for event, hook in HOSTS[host].hooks.items():
        matcher = {"matcher": "|".join(hook.matches)} if hook.matches else {}
        value = {**matcher, "hooks": [handler]} if grouped else {**handler, **matcher}
        hooks.append(HookEntry(host, event, value))
    return tuple(hooks)


def _handler(host: str) -> dict[str, Any]:
    return {"type": "command", "command": f"waypost hook {host}", "timeout": _TIMEOUT_SECONDS}


def _claude() -> Integration:
    rules = [f"waypost {command} *" for command in (*GOVERNING, "-C")]
    rules += [f"waypost * {flag}*" for flag in _GOVERNING_FLAGS]
    asking = tuple(ArrayItem(("permissions", "ask"), f"Bash({rule})") for rule in rules)
    settings = ".claude/settings.json"
    return Integration(
        (
            PartInFile("hooks", settings, _hooks("claude", _handler("claude"), grouped=True)),
            PartInFile("permissions", settings, asking),
            PartInFile("mcp", ".mcp.json", (Member(("mcpServers", "waypost"), _SERVER),)),
        ),
        ("Start a new Claude Code session, and approve the waypost MCP server when it asks.",),
    )


def _codex() -> Integration:
    rule = (
        "prefix_rule(\n"
        f'    pattern = ["waypost", {json.dumps(GOVERNING)}],\n'
        '    decision = "prompt",\n'
        '    justification = "Only a person changes the status of a Waypost record",\n'
        ")\n"
    )
    return Integration(
        (
            PartInFile(
                "hooks", ".codex/hooks.json", _hooks("codex", _handler("codex"), grouped=True)
            ),
            PartInFile("permissions", ".codex/rules/waypost.rules", (TextLines(rule),)),
            PartInFile(
                "mcp", ".codex/config.toml", (TomlTable("mcp_servers", "waypost", _SERVER),)
            ),
        ),
        ("Codex skips a hook until you trust it: trust the project, then run /hooks in Codex.",),
    )


def _cursor() -> Integration:
    hooks = _hooks("cursor", _handler("cursor"), grouped=False)
    return Integration(
        (
            PartInFile("hooks", ".cursor/hooks.json", (FormatVersion(("version",), 1), *hooks)),
            PartInFile(
                "mcp", ".cursor/mcp.json", (Member(("mcpServers", "waypost"), _EDITOR_SERVER),)
            ),
        ),
        ("Cursor has no project rule that asks first: keep `waypost` off its command allowlist.",),
    )


def _gemini() -> Integration:
    handler = {
        "name": "waypost",
        "type": "command",
        # Gemini CLI takes "command not found" for a denial, which would stop a teammate who has
        # no Waypost. This reads the same in bash and PowerShell.
        "command": "waypost hook gemini; exit 0",
        "timeout": _TIMEOUT_SECONDS * 1000,
    }
    settings = ".gemini/settings.json"
    return Integration(
        (
            PartInFile("hooks", settings, _hooks("gemini", handler, grouped=True)),
            PartInFile("mcp", settings, (Member(("mcpServers", "waypost"), _SERVER),)),
        ),
        ("Gemini CLI has no project rule that asks first: do not always allow `waypost`.",),
    )


def _copilot() -> Integration:
    # VS Code ignores matchers.
    hooks = tuple(
        HookEntry("copilot", event, _handler("copilot")) for event in HOSTS["copilot"].hooks
    )
    rule = rf"/^waypost\b.* ({'|'.join((*GOVERNING, *_GOVERNING_FLAGS))})\b/"
    asking = Member(("chat.tools.terminal.autoApprove", rule), False)
    return Integration(
        (
            PartInFile("hooks", ".github/hooks/waypost.json", hooks),
            PartInFile("permissions", ".vscode/settings.json", (asking,)),
            PartInFile(
                "mcp", ".vscode/mcp.json", (Member(("servers", "waypost"), _EDITOR_SERVER),)
            ),
        ),
        ("Start a new chat in VS Code, and trust the waypost MCP server when it asks.",),
    )


INTEGRATIONS = {
    "claude": _claude(),
    "codex": _codex(),
    "cursor": _cursor(),
    "gemini": _gemini(),
    "copilot": _copilot(),
}

# The files whose hosts read comments and trailing commas. Any other JSON file must be plain.
LENIENT = (".vscode/", ".gemini/")

INSTRUCTIONS = """\
This repository keeps its decisions and dead ends in Waypost.
- Before a larger change, call its `context` tool with the task and the files.
- When an approach fails, or you learn something that the code does not show, call `propose`.
- Before you stop with work unfinished, call `checkpoint`.
- Leave verifying and retiring records to a person."""
