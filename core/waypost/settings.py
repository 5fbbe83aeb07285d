"""The team's settings and one person's own. A person's own always win."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from waypost import limits
from waypost.errors import InputError, command_hint, did_you_mean
from waypost.files import inside, read_regular, writable_path, write_atomically
from waypost.layout import CONFIG, FOLDER, Layout
from waypost.text.source import decode, decode_exactly, encode_like

Value = bool | int | str | tuple[str, ...]


class Setting(NamedTuple):
    default: Value
    meaning: str
    choices: tuple[str, ...] = ()
    personal: bool = False  # `config` writes it for oneself, and a team can only tighten it


_SEVERITIES = ("error", "warning", "information", "hint", "off")

SETTINGS = {
    "activity.enabled": Setting(True, "Record changed paths, branches and commits", personal=True),
    "activity.days": Setting(30, "How long activity is kept", personal=True),
    "adr.folders": Setting((), "Folders of decision records, and logs, to read in place"),
    "cards.decision_tokens": Setting(800, "Past this size, `doctor` advises splitting a decision"),
    "cards.feature_tokens": Setting(1000, "The same, for a feature"),
    "cards.task_tokens": Setting(600, "The same, for a task"),
    "cards.module_tokens": Setting(1200, "The same, for a module"),
    "cards.other_tokens": Setting(1200, "The same, for every other kind"),
    "cards.max_links": Setting(12, "The links past which `doctor` advises splitting a record"),
    "context.max_chars": Setting(4000, "The default budget of compiled context"),
    "editor.deadend": Setting("information", "Severity of a dead end at its pin", _SEVERITIES),
    "editor.knowledge": Setting("hint", "Severity of pinned knowledge", _SEVERITIES),
    "editor.tripwire": Setting("warning", "Severity of a dead end that is back", _SEVERITIES),
    "forge.read": Setting(False, "Let `why` read pull requests from the forge", personal=True),
    "forge.api": Setting("", "The forge's API, for any host but github.com", personal=True),
    "history.seconds": Setting(10, "How long a search of git's history may take"),
    "hooks.deadends": Setting(
        "deny", "Deny once, or only advise, when an edit brings one back", ("deny", "advise")
    ),
    "hooks.fix_hint": Setting(True, "Tell an agent that committed a fix to consider proposing"),
    "review.on_merge": Setting(True, "Write proposals as cards that take effect when merged"),
    "review.main": Setting("", "The main line's ref, if it is not the remote's default branch"),
}


class Settings:
    """A faulty line is one reported problem; its setting keeps the default."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.personal_file = layout.local / "config.toml"
        self.problems: list[str] = []
        self.team = self._read(_team_data(layout.root), CONFIG)
        reported = len(self.problems)
        self.personal = self._read(_data(self.personal_file), str(self.personal_file))
        if len(self.problems) > reported:
            self.personal.setdefault("activity.enabled", False)  # it may have said so

    def __getitem__(self, key: str) -> Any:
        setting = SETTINGS[key]
        shared: Any = self.team.get(key, setting.default)
        return self.personal.get(key, min(shared, setting.default) if setting.personal else shared)

    def source(self, key: str) -> str:
        return "personal" if key in self.personal else "team" if key in self.team else "default"

    def write(self, key: str, given: object, *, personal: bool) -> None:
        """Change one line, keeping the file's comments and order."""
        import tomlkit
        from tomlkit.exceptions import TOMLKitError

        value = checked(key, given)
        file = self.personal_file if personal else writable_path(self._layout.root, CONFIG)
        if personal:
            self._layout.claim_local()
        elif not file.exists() and _team_data(self._layout.root):
            from waypost.repo.git.sparse import SPARSE, checkout_hint

            raise InputError("left-out", f"{CONFIG} is {SPARSE}.", checkout_hint(FOLDER))
        try:
            data = _as_text(_data(file))
            document = tomlkit.parse(_spaced(decode_exactly(data, str(file))))
            section, _, name = key.partition(".")
            document.setdefault(section, {})[name] = value
        except (TOMLKitError, ValueError, TypeError) as error:
            message = f"{file} is not valid TOML: {error}."
            raise InputError(
                "bad-config", message, "Correct it by hand, then try again."
            ) from error
        style = b"" if b"\0" in data else data  # UTF-16 is read, but TOML is written as UTF-8
        write_atomically(file, encode_like(style, tomlkit.dumps(document)))
        (self.personal if personal else self.team)[key] = value

    def _read(self, data: bytes, name: str) -> dict[str, Value]:
        values = {}
        try:
            for key, given in _flattened(_parse(_spaced(decode(_as_text(data)) or ""))):
                try:
                    values[key] = checked(key, given)
                except InputError as error:
                    self.problems.append(f"{name}: {error.message}")
        except (ValueError, RecursionError) as error:
            self.problems.append(f"{name} is not valid TOML: {error}. Defaults apply until fixed.")
        return values


def setting_named(key: str) -> Setting:
    if key not in SETTINGS:
        advice = did_you_mean(key, SETTINGS) or command_hint("{} lists them all.", "config")
        raise InputError("unknown-setting", f'No setting "{key}".', advice)
    return SETTINGS[key]


def checked(key: str, given: object) -> Value:
    """The value in its setting's type, from TOML or as typed at a terminal."""
    setting, word = setting_named(key), str(given).strip().lower()
    if isinstance(setting.default, bool):
        if word in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            return word in ("true", "yes", "on", "1")
        wanted = "true or false"
    elif isinstance(setting.default, int):
        if word.isdecimal() and len(word) < 10 and int(word) > 0:
            return int(word)
        wanted = "a whole number above 0"
    elif isinstance(setting.default, tuple):
        items = given.split(",") if isinstance(given, str) else given
        if isinstance(items, list | tuple) and all(isinstance(item, str) for item in items):
            return tuple(item.strip().replace("\\", "/") for item in items if item.strip())
        wanted = "a list of folders"
    elif not setting.choices:
        if isinstance(given, str) and re.fullmatch(r"(?!-)\S{0,2000}", given.strip()):
            return given.strip()
        wanted = "one word, such as a ref or a URL"
    elif word in setting.choices:
        return word
    else:
        wanted = f"one of {', '.join(setting.choices)}"
    raise InputError("bad-setting", f'{key} cannot be "{str(given)[:60]}".', f"Give {wanted}.")


def _data(file: Path) -> bytes:
    return read_regular(file, limits.SETTINGS_BYTES) or b""


def _team_data(root: Path) -> bytes:
    if os.path.lexists(root / CONFIG):
        return _data(file) if (file := inside(root, CONFIG)) else b""
    from waypost.repo.git.sparse import left_out_file

    return left_out_file(root, CONFIG) or b""


def _as_text(data: bytes) -> bytes:
    if len(data) > limits.SETTINGS_BYTES or decode(data) is None:
        raise ValueError("it is binary or too large")
    return data


def _spaced(text: str) -> str:
    """Text pasted from a web page has no-break spaces, which TOML allows only in comments."""
    lines = (line.partition("#") for line in text.split("\n"))
    return "\n".join(code.replace("\xa0", " ") + sign + comment for code, sign, comment in lines)


def _parse(text: str) -> dict[str, Any]:
    if all(line.lstrip()[:1] in ("", "#") for line in text.split("\n")):
        return {}  # as `init` leaves it: spare a hook the parser's import
    import tomllib

    return tomllib.loads(text)


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in table.items():
        key = prefix + name.lower().replace("-", "_")
        yield from _flattened(value, f"{key}.") if isinstance(value, dict) else [(key, value)]
