"""Failures that a person can act on. A message names the thing, the cause and the next step."""

from collections.abc import Iterable


class WaypostError(Exception):
    """A refusal with a stable `code` for programs and a `message` for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class InputError(WaypostError):
    """The request was wrong. Nothing was changed."""


class StoreError(WaypostError):
    """A local store is locked, read-only, full, damaged or from a newer Waypost."""


def io_failed(error: OSError) -> StoreError:
    """For a failure of the file system that nothing nearer has explained."""
    message = f"Cannot use {error.filename or 'a file'}: {error.strerror or error}."
    return StoreError("io-failed", f"{message} Check the path, its permissions and the free space.")


def did_you_mean(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """The sentence that ends a message about an unknown name."""
    from rapidfuzz import fuzz, process

    best = process.extractOne(
        word, sorted(choices), scorer=fuzz.WRatio, processor=str.lower, score_cutoff=65
    )
    return f'Did you mean "{best[0]}"?' if best else otherwise
