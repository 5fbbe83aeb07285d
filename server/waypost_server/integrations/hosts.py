"""What each host needs in its project settings. No path is absolute, so every worktree works."""

import json
from pathlib import Path
from string import Template
from typing import Any, Literal, NamedTuple

from waypost_server.hooks.hosts import HOSTS
from waypost_server.integrations.parts import (
    ArrayItem,
    FormatVersion,
    HookEntry,
    Member,
    SettingsPart,
    TextLines,
    TomlSetting,
    TomlTable,
    WholeFile,
)
from waypost_server.integrations.upgrades import Upgrade, completing, dropping, rewording

# Waypost keeps its own deadline of one second. This one leaves room for a slow shell. Codex
# allows the hook at the end of a session no more.
_TIMEOUT_SECONDS = 3

# What changes a status, or erases or replaces what is stored. Version 0.1 asked about these only.
_FIRST_ASKED = ("review", "verify", "reject", "supersede", "retire", "revive", "forget", "restore")
# The others change what a verified record says or where it applies, or turn its warnings off.
GOVERNING = (*_FIRST_ASKED, "edit", "pin", "unpin", "link", "unlink", "config")
_GOVERNING_FLAGS = ("--verified", "--keep-status")
# Any command may follow `-C` or `--json`, where a rule about first words would not see it.
_ASKING_WORDS = (*GOVERNING, "-C", "--json")
_ASKING_GLOBS = (
    *(f"waypost {word} *" for word in _ASKING_WORDS),
    *(f"waypost * {flag}*" for flag in _GOVERNING_FLAGS),
)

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
    upgrades: tuple[Upgrade, ...] = ()

    def upgraded(self, text: str) -> str:
        for upgrade in self.upgrades:
            text = upgrade(text)
        return text


class Integration(NamedTuple):
    pieces: tuple[PartInFile, ...]  # the hooks first
    notes: tuple[str, ...]  # what a person should do or know next


# Claude Code and Copilot CLI both read it.
_MCP_JSON = PartInFile("mcp", ".mcp.json", (Member(("mcpServers", "waypost"), _SERVER),))


def _hooks(host: str, path: str, *, grouped: bool, **fields: Any) -> PartInFile:
    # Copilot CLI and Gemini CLI take "command not found" for a denial, which would stop a teammate
    # who has no Waypost, and hosts read each other's files. This works in bash and PowerShell.
    command = f"waypost hook {host}; exit 0"
    handler = {"type": "command", "command": command, "timeout": _TIMEOUT_SECONDS, **fields}
    hooks = []
    for event, hook in HOSTS[host].hooks.items():
        matcher = {"matcher": "|".join(hook.matches)} if hook.matches else {}
        value = {**matcher, "hooks": [handler]} if grouped else {**handler, **matcher}
        hooks.append(HookEntry(host, event, value))
    return PartInFile("hooks", path, tuple(hooks), tuple(rewording(h, command) for h in hooks))


def _claude() -> Integration:
    asking = tuple(ArrayItem(("permissions", "ask"), f"Bash({glob})") for glob in _ASKING_GLOBS)
    settings = ".claude/settings.json"
    return Integration(
        (
            _hooks("claude", settings, grouped=True),
            PartInFile("permissions", settings, asking),
            _MCP_JSON,
        ),
        ("Start a new Claude Code session, and approve the waypost MCP server when it asks.",),
    )


def _codex() -> Integration:
    rule = _codex_rule(_ASKING_WORDS, "a verified Waypost record")
    old_rule = _codex_rule(_FIRST_ASKED, "the status of a Waypost record")
    # A server gets only the variables that are named, while hooks get them all.
    server = TomlTable("mcp_servers", "waypost", {**_SERVER, "env_vars": ["WAYPOST_HOME"]})
    # By default the first turn waits one second for a server, and the MCP library takes longer to
    # import. `required` would wait too, but stops Codex where Waypost is not installed.
    wait = TomlSetting("mcp_optional_startup_grace_ms", 10_000, "Wait for Waypost's tools")
    return Integration(
        (
            _hooks("codex", ".codex/hooks.json", grouped=True),
            PartInFile("permissions", ".codex/rules/waypost.rules", (rule,), (dropping(old_rule),)),
            PartInFile(
                "mcp", ".codex/config.toml", (server, wait), (completing(server, "env_vars"),)
            ),
        ),
        ("Codex skips a new or changed hook: trust the project, then run /hooks in Codex.",),
    )


def _codex_rule(words: tuple[str, ...], what: str) -> TextLines:
    return TextLines(
        "prefix_rule(\n"
        f'    pattern = ["waypost", {json.dumps(words)}],\n'
        '    decision = "prompt",\n'
        f'    justification = "Only a person changes {what}",\n'
        ")\n"
    )


def _cursor() -> Integration:
    hooks = _hooks("cursor", ".cursor/hooks.json", grouped=False)
    return Integration(
        (
            hooks._replace(parts=(FormatVersion(("version",), 1), *hooks.parts)),
            PartInFile(
                "mcp", ".cursor/mcp.json", (Member(("mcpServers", "waypost"), _EDITOR_SERVER),)
            ),
        ),
        ("Cursor has no project rule that asks first: keep `waypost` off its command allowlist.",),
    )


def _gemini() -> Integration:
    settings = ".gemini/settings.json"
    milliseconds = _TIMEOUT_SECONDS * 1000
    return Integration(
        (
            _hooks("gemini", settings, grouped=True, timeout=milliseconds, name="waypost"),
            _MCP_JSON._replace(path=settings),
        ),
        ("Gemini CLI has no project rule that asks first: do not always allow `waypost`.",),
    )


def _copilot() -> Integration:
    approval, flags = "chat.tools.terminal.autoApprove", "|".join(_GOVERNING_FLAGS)
    words, old_words = "|".join(_ASKING_WORDS), "|".join(_FIRST_ASKED)
    rule = Member((approval, rf"/^waypost\S*( ({words})|.* ({flags}))\b/"), False)
    old_rule = Member((approval, rf"/^waypost\b.* ({old_words}|{flags})\b/"), False)
    return Integration(
        (
            _hooks("copilot", ".github/hooks/waypost.json", grouped=False),
            PartInFile("permissions", ".vscode/settings.json", (rule,), (dropping(old_rule),)),
            PartInFile(
                "mcp", ".vscode/mcp.json", (Member(("servers", "waypost"), _EDITOR_SERVER),)
            ),
            _MCP_JSON,
        ),
        (
            "Start a new chat, and trust the folder and the waypost MCP server when asked.",
            "Copilot CLI has no project rule that asks first: do not always allow `waypost`.",
        ),
    )


def _opencode() -> Integration:
    template = Template(Path(__file__).with_name("opencode.js").read_text(encoding="utf-8"))
    asking = json.dumps(_ASKING_GLOBS, indent=2)
    plugin = WholeFile(template.safe_substitute(timeout=_TIMEOUT_SECONDS * 1000, asking=asking))
    server = Member(("mcp", "waypost"), {"type": "local", "command": ["waypost", "mcp"]})
    return Integration(
        (
            PartInFile("hooks", ".opencode/plugins/waypost.js", (plugin,), (plugin.upgraded,)),
            PartInFile("mcp", "opencode.json", (server,)),
        ),
        ("Start OpenCode again.",),
    )


INTEGRATIONS = {
    "claude": _claude(),
    "codex": _codex(),
    "cursor": _cursor(),
    "gemini": _gemini(),
    "copilot": _copilot(),
    "opencode": _opencode(),
}

# The files whose hosts read comments and trailing commas. Any other JSON file must be plain.
LENIENT = (".vscode/", ".gemini/", "opencode.json")

INSTRUCTIONS = """\
This repository keeps its decisions and dead ends in Waypost.
- Before a larger change, call its `context` tool with the task and the files.
- Call `propose` only for what the code and the commit message cannot tell: why an obvious
  approach failed, a constraint from outside, a trap that will recur. Give two or three `when`
  phrases for the tasks and symptoms that it applies to, and commit its card with your change.
- When told that your edit changed a record's code, answer with `amend`.
- Before you stop with work unfinished, call `checkpoint`.
- Leave verifying and retiring records to a person."""
