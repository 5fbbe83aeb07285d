"""The folders in which other tools keep their stores."""

import os
from pathlib import Path
from typing import NamedTuple

from waypost.repo.files import inside

# Each tool's folder, and what tells it from another program's folder of the same name.
_FLUFFY = ("knowledge.json", "deadends.json", "notes.json", "contexts/*/context.json", "v2/journal")
_TOURS = ("*.tour", "*/*.tour", "*/*/*.tour")
_SIGNS = (
    ("pmem", ".pmem", ("manifest.yml", "*/decision.*.md", "*/module.*.md")),
    ("fluffy-context", ".context", _FLUFFY),
    ("legendary", ".legendary", ("memories/*.md",)),
    ("codetour", ".tours", _TOURS),
    ("codetour", ".vscode/tours", _TOURS),
    ("codetour", ".github/tours", _TOURS),
)


class Store(NamedTuple):
    tool: str
    name: str  # its folder, from a project's root
    path: Path


def stores_in(root: Path) -> list[Store]:
    found = (
        Store(tool, name, root / name)
        for tool, name, signs in _SIGNS
        if inside(root, name) == root / name and _has_any(root / name, signs)
    )
    return list(dict.fromkeys(found))


def stores_at(folder: Path) -> list[Store]:
    """The stores in a project's root, or the one that the folder is, perhaps under another name."""
    named = [(tool, name) for tool, name, _ in _SIGNS if folder.as_posix().endswith(f"/{name}")]
    if not named and (stores := stores_in(folder)):
        return stores
    named = named or [(tool, name) for tool, name, signs in _SIGNS if _has_any(folder, signs)]
    return [Store(tool, name, folder) for tool, name in named[:1]]


def _has_any(folder: Path, patterns: tuple[str, ...]) -> bool:
    return os.path.isdir(folder) and any(any(folder.glob(pattern)) for pattern in patterns)
