"""Each host's contract: its events, its tools, and the shape of an answer."""

from collections.abc import Callable
from typing import Any, NamedTuple

from waypost.values.event import Answer, Moment
from waypost_server.hooks import tools
from waypost_server.hooks.tools import Tool


class Hook(NamedTuple):
    moment: Moment
    hears: bool = True  # whether an answer's context reaches the agent
    matches: tuple[str, ...] = ()  # the tools or triggers to be called for; by default, all


class Host(NamedTuple):
    hooks: dict[str, Hook]
    tools: dict[str, Tool]
    shape: Callable[[str, Answer], dict[str, Any]]
    room: int = 9_000  # Claude Code and Cursor cut at 10,000 characters; the others do not say


def _specific(name: str, **fields: str) -> dict[str, Any]:
    given = {key: value for key, value in fields.items() if value}
    return {"hookSpecificOutput": {"hookEventName": name, **given}} if given else {}


def _claude_shape(name: str, answer: Answer) -> dict[str, Any]:
    shape = _specific(
        name,
        permissionDecision="deny" if answer.denial else "",
        permissionDecisionReason=answer.denial,
        additionalContext=answer.context,
    )
    return shape | ({"systemMessage": answer.notice} if answer.notice else {})


def _copilot_shape(name: str, answer: Answer) -> dict[str, Any]:
    # The reason for a denial is documented as going to the person alone.
    return _claude_shape(name, answer._replace(context=answer.denial or answer.context))


def _copilot_cli_shape(name: str, answer: Answer) -> dict[str, Any]:
    """Before a tool it reads Claude Code's shape, and at other times only the top level."""
    shape = _claude_shape(name, answer)
    if answer.context and name != "PreToolUse":
        shape["additionalContext"] = answer.context
    return shape


def _gemini_shape(name: str, answer: Answer) -> dict[str, Any]:
    if answer.denial:
        return {"decision": "deny", "reason": answer.denial}
    return _claude_shape(name, answer)


def _cursor_shape(_name: str, answer: Answer) -> dict[str, Any]:
    if answer.denial:
        return {"permission": "deny", "agent_message": answer.denial, "user_message": answer.denial}
    return {"additional_context": answer.context} if answer.context else {}


_STOP, _END = Hook("stop", hears=False), Hook("end", hears=False)
_CLAUDE_EDITS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_CLAUDE_SHELLS = ("Bash", "PowerShell")
_CLAUDE_TOOLS: dict[str, Tool] = (
    {"Read": tools.read, "NotebookEdit": tools.notebook}
    | dict.fromkeys(("Edit", "MultiEdit", "Write"), tools.edit)
    | dict.fromkeys(_CLAUDE_SHELLS, tools.shell)
)

HOSTS = {
    "claude": Host(
        {
            "SessionStart": Hook("start"),
            "SubagentStart": Hook("start"),
            "UserPromptSubmit": Hook("prompt"),
            "PreToolUse": Hook("before-edit", matches=_CLAUDE_EDITS),
            "PostToolUse": Hook("after-tool", matches=("Read", *_CLAUDE_EDITS, *_CLAUDE_SHELLS)),
            "PostToolUseFailure": Hook("after-tool", matches=_CLAUDE_SHELLS),
            "Stop": _STOP,
            "SessionEnd": _END,
        },
        _CLAUDE_TOOLS,
        _claude_shape,
    ),
    "codex": Host(
        {
            "SessionStart": Hook("start"),
            "SubagentStart": Hook("start"),
            "UserPromptSubmit": Hook("prompt"),
            "PreToolUse": Hook("before-edit", matches=("apply_patch",)),
            "PostToolUse": Hook("after-tool", matches=("apply_patch", "Bash")),
            "Stop": _STOP,
            "SessionEnd": _END,
        },
        {"apply_patch": tools.patch, "Bash": tools.shell},
        _claude_shape,
        room=2_400,  # it cuts at about 2,500 tokens, and in some scripts a character is a token
    ),
    "cursor": Host(
        {
            "sessionStart": Hook("start"),
            "beforeSubmitPrompt": Hook("prompt", hears=False),
            "preToolUse": Hook("before-edit", hears=False, matches=("Write",)),
            "postToolUse": Hook("after-tool", matches=("Read", "Write", "Shell")),
            "postToolUseFailure": Hook("after-tool", matches=("Shell",)),
            "preCompact": Hook("restart", hears=False),
            "stop": _STOP,
            "sessionEnd": _END,
        },
        {"Read": tools.read, "Shell": tools.shell}
        | dict.fromkeys(("Write", "StrReplace", "Edit"), tools.edit),
        _cursor_shape,
    ),
    "gemini": Host(
        {
            "SessionStart": Hook("start"),
            "BeforeAgent": Hook("prompt"),
            "BeforeTool": Hook("before-edit", hears=False, matches=("write_file", "replace")),
            "AfterTool": Hook(
                "after-tool", matches=("read_file", "write_file", "replace", "run_shell_command")
            ),
            # With the trigger "auto" it fires before every turn, compressed or not.
            "PreCompress": Hook("restart", hears=False, matches=("manual",)),
            "AfterAgent": _STOP,
            "SessionEnd": _END,
        },
        {"read_file": tools.read, "run_shell_command": tools.shell}
        | dict.fromkeys(("write_file", "replace"), tools.edit),
        _gemini_shape,
    ),
    "copilot": Host(
        {
            "SessionStart": Hook("start"),
            "SubagentStart": Hook("start"),
            "UserPromptSubmit": Hook("prompt"),
            "PreToolUse": Hook("before-edit"),
            "PostToolUse": Hook("after-tool"),
            "PreCompact": Hook("restart", hears=False),
            "Stop": _STOP,
        },
        _CLAUDE_TOOLS
        | {"read_file": tools.read, "run_in_terminal": tools.shell, "apply_patch": tools.patch}
        | dict.fromkeys(("create_file", "insert_edit_into_file"), tools.edit)
        | dict.fromkeys(("replace_string_in_file", "multi_replace_string_in_file"), tools.edit),
        _copilot_shape,
    ),
    # The events are those of our own plugin, `integrations/opencode.js`.
    "opencode": Host(
        {
            "SessionStart": Hook("start"),
            "UserPromptSubmit": Hook("prompt"),
            "PreToolUse": Hook("before-edit", hears=False),
            "PostToolUse": Hook("after-tool"),
            "PostCompact": Hook("restart", hears=False),
            "Stop": _STOP,
        },
        {"read": tools.read, "bash": tools.shell, "apply_patch": tools.patch}
        | dict.fromkeys(("edit", "multiedit", "write"), tools.edit),
        _claude_shape,
    ),
}

# It shares a settings file, and so a name, with VS Code's agent mode.
COPILOT_CLI = HOSTS["copilot"]._replace(shape=_copilot_cli_shape)
