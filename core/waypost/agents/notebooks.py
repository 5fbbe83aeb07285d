"""The code in a Jupyter notebook's cell, which the file itself holds as JSON strings."""

import json
from contextlib import suppress
from typing import Any

from waypost.agents.event import Edit
from waypost.repo.text.source import SourceText


def cell_change(path: str, notebook: str, edit: Edit) -> tuple[SourceText, SourceText]:
    """The cell after the edit and before it, each named as a file in the notebook's language."""
    suffix, old, new = ".py", "", edit.new
    # A notebook that is malformed, or too large to read, is taken to have had no such cell.
    with suppress(ValueError, RecursionError, LookupError, TypeError, AttributeError):
        parsed = json.loads(notebook)
        if cell := _cell(parsed["cells"], edit.cell):
            old, new = ("".join(cell["source"]), new) if cell["cell_type"] == "code" else ("", "")
        suffix = str(parsed["metadata"]["language_info"]["file_extension"])
    return SourceText(path + suffix, new), SourceText(path + suffix, old)


def _cell(cells: list[dict[str, Any]], id: str | None) -> dict[str, Any] | None:
    """Older notebooks have no ids, and Claude Code numbers their cells."""
    return next((c for n, c in enumerate(cells) if id in (c.get("id"), f"cell-{n}")), None)
