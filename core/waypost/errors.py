"""Failures that a person can act on. A message names the thing, the cause and the next step."""

from collections.abc import Callable, Iterable
from typing import NamedTuple


class Hint(NamedTuple):
    """A next step, as a sentence."""

    text: str
    command: tuple[str, ...] = ()  # the words after `waypost` that take the step
    needs_flags: bool = False  # only a command line can follow it

    def to_json(self) -> dict[str, object]:
        return {"text": self.text, "command": list(self.command) or None}


def command_hint(sentence: str, *command: str) -> Hint:
    """The step of running a command, which stands in the sentence in place of `{}`."""
    return Hint(sentence.replace("{}", f"`waypost {' '.join(command)}`"), command)


def flag_hint(sentence: str) -> Hint:
    """A step that means giving the same command other flags."""
    return Hint(sentence, needs_flags=True)


class Notice(NamedTuple):
    """Something that a person should know, apart from what they can do about it."""

    cause: str
    hints: tuple[Hint, ...] = ()

    def __str__(self) -> str:
        return " ".join([self.cause, *(hint.text for hint in self.hints)])

    @property
    def without_flags(self) -> "Notice":
        """For someone who is not at a command line."""
        return Notice(self.cause, tuple(hint for hint in self.hints if not hint.needs_flags))

    def changed(self, change: Callable[[str], str]) -> "Notice":
        """With each of its texts passed through a function, such as one that redacts."""
        hints = (
            Hint(change(h.text), tuple(map(change, h.command)), h.needs_flags) for h in self.hints
        )
        return Notice(change(self.cause), tuple(hints))

    def to_json(self) -> dict[str, object]:
        hints = [hint.to_json() for hint in self.hints]
        return {"message": str(self), "cause": self.cause, "hints": hints}


def notice(cause: str, *hints: Hint | str) -> Notice:
    """An empty hint is left out."""
    return Notice(cause, tuple(Hint(h) if isinstance(h, str) else h for h in hints if h))


class WaypostError(Exception):
    """A refusal with a stable `code` for programs and a `message` for people."""

    def __init__(self, code: str, cause: str, *hints: Hint | str) -> None:
        self.code = code
        self.notice = notice(cause, *hints)
        self.cause, self.hints = self.notice
        self.message = str(self.notice)
        super().__init__(self.message)


class InputError(WaypostError):
    """The request was wrong. Nothing was changed."""


class StoreError(WaypostError):
    """A local store is locked, read-only, full, damaged or from a newer Waypost."""


def io_failed(error: OSError) -> StoreError:
    """For a failure of the file system that nothing nearer has explained."""
    message = f"Cannot use {error.filename or 'a file'}: {error.strerror or error}."
    return StoreError("io-failed", message, "Check the path, its permissions and the free space.")


def did_you_mean(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """The sentence that ends a message about an unknown name."""
    from rapidfuzz import fuzz, process

    best = process.extractOne(
        word, sorted(choices), scorer=fuzz.WRatio, processor=str.lower, score_cutoff=65
    )
    return f'Did you mean "{best[0]}"?' if best else otherwise
