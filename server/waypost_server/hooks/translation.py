"""From a host's payload to an event, and from an answer to the host's JSON."""

import json

from waypost import limits
from waypost.agents.event import Answer, HookEvent, Moment
from waypost.errors import InputError
from waypost.repo.text.source import decode
from waypost_server.hooks.fields import Fields, first, path, text
from waypost_server.hooks.hosts import HOSTS, Hook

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
        raise InputError("bad-event", f"The event is not a JSON object. {_CHECK}")
    return payload


def event_of(host: str, payload: Fields) -> tuple[str, HookEvent | None]:
    """The host's name for the event, and the event unless it is of no interest."""
    if host not in HOSTS:
        raise InputError("usage", f'No host "{host}". Give one of {", ".join(HOSTS)}.')
    name = text(payload, "hook_event_name", "hookEventName") or ""
    if (hook := HOSTS[host].hooks.get(name)) is None:
        message = f'"{name[:40]}" is not an event of {host} that Waypost uses. {_CHECK}'
        raise InputError("bad-event", message)
    if hook.moment == "restart" and hook.matches and payload.get("trigger") not in hook.matches:
        return name, None
    roots = first(payload, list, "workspace_roots") or [None]
    event = HookEvent(
        _moment(hook, payload),
        host,
        conversation=text(payload, "conversation_id", "session_id", "sessionId") or "",
        subagent=text(payload, "agent_id") or "",
        id=text(payload, *_IDS) or "",
        cwd=path(payload, "cwd") or path({"root": roots[0]}, "root"),
        text=_prompt(payload) if hook.moment == "prompt" else "",
        room=HOSTS[host].room if hook.hears else 0,
    )
    if hook.moment not in ("before-edit", "after-tool"):
        return name, event
    return name, _with_tool(event, payload)


def answer_json(host: str, name: str, answer: Answer) -> bytes:
    """Nothing at all when there is nothing to say."""
    shape = HOSTS[host].shape(name, answer)
    return json.dumps(shape).encode() + b"\n" if shape else b""


_CHECK = "Check that the hook names the host that runs it."


def _moment(hook: Hook, payload: Fields) -> Moment:
    forgot = hook.moment == "start" and payload.get("source") in ("compact", "clear")
    return "restart" if forgot else hook.moment


def _prompt(payload: Fields) -> str:
    """Run with `-p`, Gemini CLI puts what hooks said at the start before the person's words."""
    prompt = text(payload, "prompt") or ""
    return (
        prompt.rpartition("</hook_context>")[2] if prompt.startswith("<hook_context>") else prompt
    )


def _with_tool(event: HookEvent, payload: Fields) -> HookEvent | None:
    tool = HOSTS[event.host].tools.get(text(payload, "tool_name") or "")
    if tool is None:
        return None
    event = tool(event, first(payload, dict, "tool_input") or {}, payload)
    if event.moment == "before-edit" and not event.edits:
        return None
    result = first(payload, dict, "tool_response") or {}
    failed = result.get("error") or text(payload, "error", "error_message")
    return event._replace(edits=(), reads=()) if failed else event
