"""Which paths Waypost never pins, records or shows."""

import re
from functools import lru_cache
from itertools import accumulate

from waypost.privacy.gitignore import FOLDER_MARK, rule_of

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

# Git takes each of these literally, so the rule matches nothing that its author meant.
_MISTAKES = (
    (r"^!?\.\.?/", "a rule cannot start with `./` or `../`. Start it with `/`"),
    (r"^!?\s+\S|\S.*\t *$", "the white space round it is part of the name. Remove it"),
    (r"\w\\\w", "a backslash does not separate folders. Use `/`"),
    (r"^[^#].*[^\\] #", "a comment needs a line of its own"),
    ("\ufffd", "it is not UTF-8. Save the file as UTF-8"),
)
_REMEMBERED_FOLDERS = 4096


class IgnoreRules:
    """The built-in rules, and a team's own, which work as a `.gitignore` at the root does.

    One thing differs, on the side of privacy: a rule hides a name in any letter case.
    """

    def __init__(self, text: str = "", name: str = "") -> None:
        self.problems: list[str] = []
        self._name = name
        self._lines = [
            (number, line)
            for number, line in enumerate(text.split("\n"), 1)
            if line.strip() and line[0] != "#"
        ]
        self._verdicts: list[bool] = []  # of each group of the expression, last rule first
        self._regex = self._compiled() if self._lines else None
        self._folder_verdict = lru_cache(_REMEMBERED_FOLDERS)(
            lambda path: self._verdict(path, True)
        )

    @property
    def rules(self) -> list[str]:
        """The team's own, as they were written."""
        return [line for _, line in self._lines]

    def ignores(self, path: str) -> bool:
        """`path` is from the root, with forward slashes. A folder ends with one."""
        *folders, name = path.lower().split("/")
        if _is_secret(folders, name) or ".." in folders or name == ".." or path.startswith("/"):
            return True
        verdicts = self._verdicts_along(path) if self._regex else []
        if True in verdicts:  # nothing comes back from a folder that is ignored
            return True
        for depth, folder in enumerate(folders):
            is_generated = folder in _GENERATED_FOLDERS or (
                not depth and folder in _GENERATED_AT_ROOT
            )
            if is_generated and False not in verdicts[depth:]:
                return True
        return False

    def mistakes(self) -> list[str]:
        """The `problems`, and the rules that work but cannot be what was meant."""
        return self.problems + [
            f"{self._name}:{number}: As in git, {cause}."
            for number, line in self._lines
            for pattern, cause in _MISTAKES
            if re.search(pattern, line)
        ]

    def _verdicts_along(self, path: str) -> list[bool | None]:
        """What the last matching rule says of each folder on the way, and of the file."""
        *folders, name = path.split("/")
        above = accumulate(folders, lambda parent, folder: f"{parent}/{folder}")
        return [*map(self._folder_verdict, above), self._verdict(path, False) if name else None]

    def _verdict(self, path: str, is_folder: bool) -> bool | None:
        subject = path.encode(errors="replace") + (FOLDER_MARK if is_folder else b"")
        found = self._regex.fullmatch(subject) if self._regex and path != "." else None
        return self._verdicts[found.lastindex - 1] if found and found.lastindex else None

    def _compiled(self) -> re.Pattern[bytes] | None:
        rules = []
        for number, line in self._lines:
            try:
                rules.append(rule_of(line))
            except ValueError as cause:
                self.problems.append(f"{self._name}:{number}: The rule does nothing: {cause}.")
        rules.reverse()
        self._verdicts = [rule.ignores for rule in rules]
        groups = (b"(?%b:%b)()" % (b"i" if r.ignores else b"", r.regex) for r in rules)
        return re.compile(b"|".join(groups)) if rules else None


def _is_secret(folders: list[str], name: str) -> bool:
    return (
        name in _SECRET_NAMES
        or name == ".git"
        or name.startswith(".env.")
        or name.endswith(_SECRET_SUFFIXES)
        or not _SECRET_FOLDERS.isdisjoint(folders)
    )
