"""From a host's payload to an event, and from an answer to the host's JSON."""

import json
import os

from waypost import limits
from waypost.errors import InputError
from waypost.text.source import decode
from waypost.values.event import Answer, HookEvent, Moment
from waypost_server.hooks import PROBE
from waypost_server.hooks.hosts import COPILOT_CLI, HOSTS, Hook, Host
from waypost_server.hooks.tools import Fields, first, path, text

# An edit's payload can hold the largest file that Waypost reads several times over.
MAX_PAYLOAD_BYTES = 8 * limits.SOURCE_BYTES

_IDS = ("tool_use_id", "prompt_id", "turn_id", "generation_id", "timestamp")


def payload_of(data: bytes) -> Fields:
    limits.require_within("The event", len(data), MAX_PAYLOAD_BYTES, "bytes", "It was passed over.")
    try:
        payload = json.loads(decode(data) or "", strict=False)
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise InputError("bad-event", "The event is not a JSON object.", _CHECK)
    return payload


def event_of(named: str, payload: Fields) -> HookEvent | None:
    """The event, unless it is of no interest. `named` is the host that the hook's command names."""
    if named not in HOSTS:
        raise InputError("usage", f'No host "{named}".', f"Give one of {', '.join(HOSTS)}.")
    name, (sender, host) = _event_name(payload), _sender(named, payload)
    if name == PROBE:
        return HookEvent("end", named, cwd=path(payload, "cwd"))
    if sender == named and name not in host.hooks:
        message = f'"{name[:40]}" is not an event of {named} that Waypost uses.'
        raise InputError("bad-event", message, _CHECK)
    if (hook := host.hooks.get(name)) is None:
        return None
    if hook.moment == "restart" and hook.matches and payload.get("trigger") not in hook.matches:
        return None
    roots = first(payload, list, "workspace_roots") or [None]
    event = HookEvent(
        _moment(hook, payload),
        sender,
        conversation=text(payload, "conversation_id", "session_id", "sessionId") or "",
        subagent=text(payload, "agent_id") or "",
        id=text(payload, *_IDS) or "",
        cwd=path(payload, "cwd") or path({"root": roots[0]}, "root"),
        text=_prompt(payload) if hook.moment == "prompt" else "",
        room=host.room if hook.hears else 0,
    )
    if sender == "cursor" != named and _has_cursors_own_hooks(path({"root": roots[0]}, "root")):
        return None
    if hook.moment not in ("before-edit", "after-tool"):
        return event
    return _with_tool(host, event, payload)


def answer_json(named: str, payload: Fields, answer: Answer) -> bytes:
    """Nothing at all when there is nothing to say."""
    if _event_name(payload) == PROBE:
        return f"{PROBE}\n".encode()
    _, host = _sender(named, payload)
    shape = host.shape(_event_name(payload), answer)
    return json.dumps(shape).encode() + b"\n" if shape else b""


_CHECK = "Check that the hook names the host that runs it."


def _event_name(payload: Fields) -> str:
    return text(payload, "hook_event_name", "hookEventName") or ""


def _sender(named: str, payload: Fields) -> tuple[str, Host]:
    """The name and contract of the host that really sent the event.

    Cursor and both Copilots also run Claude Code's hooks. Cursor gives its version, and they give
    the time. An answer in the wrong shape would count as delivered and never be heard.
    """
    if named == "claude" and "cursor_version" in payload:
        return "cursor", HOSTS["cursor"]
    if named == "copilot" or (named == "claude" and "timestamp" in payload):
        is_cli = "transcript_path" not in payload or "COPILOT_CLI" in os.environ
        return "copilot", COPILOT_CLI if is_cli else HOSTS["copilot"]
    return named, HOSTS[named]


def _has_cursors_own_hooks(root: str) -> bool:
    """Then those answer. Of two answers, Cursor may keep only theirs."""
    try:
        with open(os.path.join(root, ".cursor", "hooks.json"), "rb") as file:
            return b" hook cursor" in file.read(limits.SETTINGS_BYTES)
    except OSError:
        return False


def _moment(hook: Hook, payload: Fields) -> Moment:
    forgot = hook.moment == "start" and payload.get("source") in ("compact", "clear")
    return "restart" if forgot else hook.moment


def _prompt(payload: Fields) -> str:
    """Run with `-p`, Gemini CLI puts what hooks said at the start before the person's words."""
    prompt = text(payload, "prompt") or ""
    return (
        prompt.rpartition("</hook_context>")[2] if prompt.startswith("<hook_context>") else prompt
    )


def _with_tool(host: Host, event: HookEvent, payload: Fields) -> HookEvent | None:
    tool = host.tools.get(text(payload, "tool_name") or "")
    if tool is None:
        return None
    # Copilot CLI gives a patch as the whole input.
    given = first(payload, dict, "tool_input") or {"patch": payload.get("tool_input")}
    event = tool(event, given, payload)
    if event.moment == "before-edit" and not event.edits:
        return None
    result = first(payload, dict, "tool_response") or {}
    failed = result.get("error") or text(payload, "error", "error_message")
    return event._replace(edits=(), reads=()) if failed else event
