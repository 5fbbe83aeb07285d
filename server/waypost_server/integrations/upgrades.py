"""Bringing what a release wrote into a host's files up to date. Each works on a file's text.

Only a value that is still exactly as it was written changes. An adjusted one is its owner's.
"""

from collections.abc import Callable
from typing import Any

from waypost_server.integrations.jsonc import JsonDocument
from waypost_server.integrations.parts import HookEntry, SettingsPart, TomlTable

Upgrade = Callable[[str], str]

_OLD_MATCHERS = {
    ("claude", "PreToolUse"): "Edit|MultiEdit|Write",
    ("claude", "PostToolUse"): "Read|Edit|MultiEdit|Write",
}


def dropping(part: SettingsPart) -> Upgrade:
    return lambda text: part.removed_from(text) if part.is_in(text) else text


def rewording(hook: HookEntry, command: str) -> Upgrade:
    """Changes the command and the matcher of our hook, where it stands."""
    changes = {"command": (f"waypost hook {hook.host}", command)}
    if old_matcher := _OLD_MATCHERS.get((hook.host, hook.event)):
        changes["matcher"] = old_matcher, hook.value["matcher"]

    def upgrade(text: str) -> str:
        for place in list(hook.places(text)):
            document = JsonDocument(text)
            handlers = document.at(place).get("hooks")
            inner = range(len(handlers)) if isinstance(handlers, list) else ()
            for path in (place, *((*place, "hooks", number) for number in inner)):
                for key, (old, new) in changes.items():
                    if document.at(path).get(key) == old:
                        document.replace((*path, key), new)
            text = document.text
        return text

    return upgrade


def completing(table: TomlTable, key: str) -> Upgrade:
    """Gives our table a key that it lacks."""

    def upgrade(text: str) -> str:
        import tomlkit

        if not table.is_in(text):
            return text
        document: Any = tomlkit.parse(text)
        found = document[table.outer][table.name]
        if not isinstance(found, dict) or key in found:
            return text
        found[key] = table.value[key]
        return tomlkit.dumps(document)

    return upgrade
