"""The arguments that every command takes: where it is to act, and on what the person saw there."""

import os
from pathlib import Path
from typing import Any

import cattrs
from attrs import frozen
from lsprotocol import types

from waypost.errors import InputError
from waypost_server.arguments import converter
from waypost_server.lsp.projects import real_path
from waypost_server.lsp.text import Lines


@frozen
class Where:
    """An unknown argument is left for a later version."""

    uri: str | None = None
    root: str | None = None
    range: Lines | None = None
    show: bool = False
    anchor: str | None = None  # of the code that `range` held, which may have moved since
    branch: str | None = None  # that the person was looking at
    context: str | None = None
    task: str | None = None  # the title that `context` had
    once: str | None = None  # the same for each click on one drawing of a button

    @property
    def path(self) -> Path | None:
        """The file, or else the folder."""
        if not (given := self.uri or self.root):
            return None
        if path := real_path(given):
            return path
        if os.path.isabs(given) and "\0" not in given:
            return Path(os.path.realpath(given))
        cause = f'"{given[:200]}" is not a file.'
        raise InputError("not-a-file", cause, "Save it in the project first.")


def _lines(value: object, _: Any) -> Lines:
    try:
        return Lines.of(converter.structure(value, types.Range))
    except (cattrs.BaseValidationError, TypeError, ValueError):
        raise ValueError("an LSP range") from None


converter.register_structure_hook(Lines, _lines)
