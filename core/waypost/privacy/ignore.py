"""Which paths Waypost never pins, records or shows."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress

from waypost.errors import InputError
from waypost.privacy.globs import glob_regex

# Nothing in a repository can bring these back.
_SECRET_FOLDERS = frozenset({".git", ".ssh", ".aws", ".gnupg"})
_SECRET_NAMES = frozenset(
    {".env", ".envrc", ".netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials"}
    | {"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "credentials.json"}
)
_SECRET_SUFFIXES = (".env", ".pem", ".key", ".p12", ".pfx", ".jks", ".keystore", ".ppk", ".tfstate")

# A `!folder/` line in .waypostignore brings one of these back.
_GENERATED_FOLDERS = frozenset(
    {"node_modules", "bower_components", ".venv", "venv", "site-packages", "__pycache__", "dist"}
    | {".tox", ".nox", ".mypy_cache", ".ruff_cache", ".pytest_cache", ".gradle", ".next", ".nuxt"}
)
# Deeper in a tree, these names are usually source: `pkg/build`, `src/target`.
_GENERATED_AT_ROOT = frozenset({"build", "target", "vendor"})

Rule = tuple[str, bool]  # a regular expression, and whether a match is ignored
Remember = Callable[[str, str, Callable[[], list[Rule]]], list[Rule]]


def _compiled(lines: Iterable[str]) -> list[Rule]:
    """Like git, pass over a line that is no pattern."""
    rules = []
    for line in lines:
        with suppress(InputError):
            rules.append((glob_regex(line.removeprefix("!")), not line.startswith("!")))
    return rules


class IgnoreRules:
    """The built-in rules, and a team's rules of which the last match decides."""

    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        self._rules = [(re.compile(regex, re.I), ignored) for regex, ignored in rules][::-1]

    @classmethod
    def parse(cls, text: str, remember: Remember) -> "IgnoreRules":
        """From a `.waypostignore`. Translating globs is slow to import, so it is remembered."""
        lines = [line for line in map(str.strip, text.split("\n")) if line and line[0] != "#"]
        return cls(remember("ignore", text, lambda: _compiled(lines)) if lines else ())

    def ignores(self, path: str) -> bool:
        """`path` is from the root, with forward slashes. A folder ends with one."""
        *folders, name = path.lower().split("/")
        if _is_secret(folders, name) or ".." in folders or name == ".." or path.startswith("/"):
            return True
        for regex, ignored in self._rules:
            if regex.match(path):
                return ignored
        return bool(folders) and (
            folders[0] in _GENERATED_AT_ROOT or not _GENERATED_FOLDERS.isdisjoint(folders)
        )


def _is_secret(folders: list[str], name: str) -> bool:
    return (
        name in _SECRET_NAMES
        or name == ".git"
        or name.startswith(".env.")
        or name.endswith(_SECRET_SUFFIXES)
        or not _SECRET_FOLDERS.isdisjoint(folders)
    )
