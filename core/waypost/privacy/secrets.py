"""Redacting secrets: from new input before it is stored, and from everything that is shown."""

from collections.abc import Callable
from operator import itemgetter
from typing import NamedTuple

REDACTED = "[REDACTED]"

# Text is searched only if it has a hint, so clean text costs a hook no import and no compiling.
_NAME_HINTS = ("pass", "pwd", "secret", "token", "key", "credential", "auth")
_SYNTAX_HINTS = ("-----begin", "@", "bearer ", "authorization", "identified ", "curl ", " -p")
_SHORTEST_TOKEN = 20
# In these files a word without quotes is text. In code it is a variable.
_SETTINGS_SUFFIXES = (".yml", ".yaml", ".ini", ".cfg", ".conf", ".cnf", ".properties")


class Secret(NamedTuple):
    start: int
    end: int
    what: str  # such as "a GitHub token"


def redact(text: str) -> str:
    """Replace each token, private key and password with a marker. Idempotent."""
    return _replaced(text, found, lambda _: REDACTED) if (found := secrets_in(text)) else text


def redact_file(path: str, text: str) -> str:
    """The same for a whole file, whose lines keep their numbers.

    Lines must be cut from this text: what gives a secret away may be on a line above it.
    """
    found = secrets_in(text, words_are_text=path.lower().endswith(_SETTINGS_SUFFIXES))
    return _replaced(text, found, lambda secret: "\n".join(REDACTED for _ in secret.split("\n")))


def _replaced(text: str, secrets: list[Secret], marker: Callable[[str], str]) -> str:
    parts, at = [], 0
    for start, end, _ in secrets:
        parts += [text[at:start], marker(text[start:end])]
        at = end
    return "".join([*parts, text[at:]])


def secrets_in(text: str, *, words_are_text: bool = False) -> list[Secret]:
    """In order. Of those that overlap, the first to start names them all."""
    merged: list[Secret] = []
    for secret in map(Secret._make, sorted(_found(text, words_are_text), key=itemgetter(0))):
        if merged and secret.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(secret.end, merged[-1].end))
        else:
            merged.append(secret)
    return merged


def _found(text: str, words_are_text: bool) -> list[tuple[int, int, str]]:
    found: list[tuple[int, int, str]] = []
    lowered = text.lower()
    if max(map(len, text.split()), default=0) >= _SHORTEST_TOKEN:
        from waypost.privacy.token_formats import tokens_in

        found += tokens_in(text)
    if _has_any(lowered, _SYNTAX_HINTS):
        from waypost.privacy.passwords import in_known_syntax

        found += in_known_syntax(text, lowered)
    if _has_any(lowered, _NAME_HINTS):
        from waypost.privacy.passwords import assigned

        found += assigned(text, words_are_text)
    return found


def _has_any(text: str, hints: tuple[str, ...]) -> bool:
    for hint in hints:  # noqa: SIM110 (`any` takes twice as long)
        if hint in text:
            return True
    return False
