"""The folders in which other tools keep their stores, and the files in which agents keep notes."""

import os
from pathlib import Path
from typing import NamedTuple

from waypost.repo.files import inside

MARKDOWN = "markdown"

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
_NOTE_FOLDERS = (".serena/memories", "memory-bank", "docs/memory-bank", ".learnings")
_NOTE_FILES = ("learnings.md", "lessons.md", "lessons_learned.md", "lessons-learned.md")


class Store(NamedTuple):
    tool: str
    name: str  # its folder or file, from a project's root
    path: Path


def stores_in(root: Path) -> list[Store]:
    found = [
        Store(tool, name, root / name)
        for tool, name, signs in _SIGNS
        if _has_any(root / name, signs)
    ]
    notes = [name for name in _NOTE_FOLDERS if _has_any(root / name, ("**/*.md",))]
    files = sorted(file for pattern in ("*", "docs/*") for file in root.glob(pattern))
    notes += [f.relative_to(root).as_posix() for f in files if f.name.lower() in _NOTE_FILES]
    found += [Store(MARKDOWN, name, root / name) for name in notes]
    return [store for store in found if inside(root, store.name) == store.path]


def stores_at(folder: Path) -> list[Store]:
    """The stores in a project's root, or the one that the folder is, perhaps under another name."""
    named = [(tool, name) for tool, name, _ in _SIGNS if folder.as_posix().endswith(f"/{name}")]
    stores = [] if named else stores_in(folder)
    # Any other folder with notes in it is read whole.
    if any(store.tool != MARKDOWN for store in stores) or (stores and is_a_project(folder)):
        return stores
    named = named or [(tool, name) for tool, name, signs in _SIGNS if _has_any(folder, signs)]
    return [Store(tool, name, folder) for tool, name in named[:1]]


def is_a_project(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in (".git", ".waypost"))


def owner_of(path: str) -> str:
    """The folder whose store holds a path. `billing/.tours/intro.tour` belongs to `billing`."""
    names = (*(name for _, name, _ in _SIGNS), *_NOTE_FOLDERS)
    starts = [at for name in names if (at := f"/{path}/".rfind(f"/{name}/")) >= 0]
    if starts:
        return path[: min(starts)].rstrip("/")
    return path.rpartition("/")[0] if path.lower().endswith((".md", ".tour")) else ""


def _has_any(folder: Path, patterns: tuple[str, ...]) -> bool:
    return os.path.isdir(folder) and any(any(folder.glob(pattern)) for pattern in patterns)
