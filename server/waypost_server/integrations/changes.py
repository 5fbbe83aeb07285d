"""The exact change that adds Waypost to a host's files, or takes it out."""

import difflib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from waypost import limits
from waypost.errors import InputError
from waypost.files import read_regular, read_text, writable_path, write_atomically
from waypost.text.source import decode_exactly, encode_like
from waypost_server.integrations.hosts import INTEGRATIONS, LENIENT, PartInFile


class SettingsFile(NamedTuple):
    """A host's file as clean text, and its bytes, to write it back the way it was saved."""

    path: str
    text: str = ""
    data: bytes = b""

    @classmethod
    def read(cls, root: Path, path: str) -> "SettingsFile":
        file = writable_path(root, path)
        if not os.path.lexists(file):
            return cls(path)
        with explained(path):
            data = read_regular(file, limits.SETTINGS_BYTES)
            if data is None or len(data) > limits.SETTINGS_BYTES:
                raise ValueError("it is unreadable, or is not a small text file")
            text = decode_exactly(data, path)
            if path.endswith(".json") and text.strip() and not path.startswith(LENIENT):
                json.loads(text)
        return cls(path, text, data)


class SettingsChange(NamedTuple):
    file: SettingsFile
    text: str  # empty if the file held nothing but Waypost, and is to go

    def diff(self) -> str:
        path = self.file.path
        lines = difflib.unified_diff(
            _lines(self.file.text),
            _lines(self.text),
            f"a/{path}" if self.file.text else "/dev/null",
            f"b/{path}" if self.text else "/dev/null",
        )
        ending = "\n\\ No newline at end of file\n"
        return "".join(line if line.endswith("\n") else line + ending for line in lines)

    def make(self, root: Path) -> None:
        file = writable_path(root, self.file.path)
        if self.text:
            write_atomically(file, encode_like(self.file.data, self.text))
            return
        file.unlink()
        with suppress(OSError):
            for folder in Path(self.file.path).parents[:-1]:
                (root / folder).rmdir()


def plan(
    root: Path,
    host: str,
    *,
    remove: bool = False,
    rewrite: Callable[[PartInFile, str], str] | None = None,
) -> list[SettingsChange]:
    """Every file is read first, so that one malformed file leaves them all untouched."""
    changes: dict[str, SettingsChange] = {}
    pieces = INTEGRATIONS[host].pieces
    if remove:
        pieces = tuple(p for p in reversed(pieces) if not is_needed_by_another(root, host, p))
    for piece in pieces:
        if (path := piece.path) not in changes:
            file = SettingsFile.read(root, path)
            changes[path] = SettingsChange(file, file.text)
        with explained(path):
            text = piece.upgraded(changes[path].text)
            for part in reversed(piece.parts) if remove else piece.parts:
                if part.is_in(text) == remove:
                    text = part.removed_from(text) if remove else part.added_to(text)
            text = rewrite(piece, text) if rewrite else text
        changes[path] = changes[path]._replace(text=text)
    return [change for change in changes.values() if change.text != change.file.text]


def is_needed_by_another(root: Path, host: str, piece: PartInFile) -> bool:
    """Whether a second host that has our hooks reads the same entry, as with `.mcp.json`."""
    return any(
        f" hook {name}" in read_text(root, other.pieces[0].path)
        for name, other in INTEGRATIONS.items()
        if name != host and piece in other.pieces
    )


@contextmanager
def explained(path: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        message = f"Cannot read {path}: {cause}."
        raise InputError(
            "bad-host-settings", message, "Correct it by hand, then try again."
        ) from error


def _lines(text: str) -> list[str]:
    *whole, last = text.split("\n")
    return [f"{line}\n" for line in whole] + ([last] if last else [])
