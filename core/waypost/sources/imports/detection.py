"""Which format a path holds, and reading it. Nothing here writes."""

import os
import posixpath
from pathlib import Path
from typing import IO, NamedTuple

from waypost import limits
from waypost.errors import InputError
from waypost.files import inside
from waypost.notices import warn_of_secrets
from waypost.repo.worktree import Worktree
from waypost.sources.imports import markdown
from waypost.sources.imports.batch import Batch, unreadable
from waypost.sources.imports.codetour import read_named_tours, read_tours
from waypost.sources.imports.fluffy.knowledge import read_fluffy
from waypost.sources.imports.folder import Folder
from waypost.sources.imports.jsonl import read_lines
from waypost.sources.imports.legendary import read_legendary
from waypost.sources.imports.pmem import read_pmem
from waypost.text.source import decode, decode_exactly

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

JSON_LINES = "jsonl"
# One line may hold a whole array of records.
_ARRAY_BYTES = 16 * limits.IMPORT_LINE_CHARS

_READERS = {
    "pmem": read_pmem,
    "fluffy-context": read_fluffy,
    "codetour": read_tours,
    "legendary": read_legendary,
    MARKDOWN: markdown.read_notes,
}
_FILE_READERS = {"codetour": read_named_tours, MARKDOWN: markdown.read_named_notes}
_FORMATS = (
    "Give Markdown, JSON Lines with a `kind` and a `title` on each line, "
    "or the folder of pmem, fluffy-context, CodeTour or legendary."
)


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


def read_source(path: Path, tree: Worktree) -> tuple[list[str], Batch]:
    """The formats found, and what they hold. A folder may be a tool's own, or a project's root."""
    batch, real = Batch(), Path(os.path.realpath(path))
    if os.path.isdir(real):
        return _read_stores(real, tree, batch), batch
    if path.suffix.lower() in (".tour", *markdown.SUFFIXES) and os.path.isfile(real):
        is_tour = path.suffix.lower() == ".tour"
        store = (
            Store("codetour", f".tours/{real.name}", real)
            if is_tour
            else Store(MARKDOWN, real.name, real)
        )
        _read_store(store, tree, batch)
        return [store.tool], _usable(batch, path.name)
    try:
        with path.open("rb") as file:
            return [JSON_LINES], read_stream(file, path.name)
    except OSError as error:
        raise unreadable(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def read_stream(stream: IO[bytes], name: str) -> Batch:
    data = _within_limits(stream, name)
    if decode(data) is None:
        raise unreadable(f"{name} is not text. {_FORMATS}")
    text = decode_exactly(data, name)
    warn_of_secrets(text)
    batch = Batch()
    read_lines(text, batch)
    return _usable(batch, name)


def _within_limits(stream: IO[bytes], name: str) -> bytes:
    """Line by line, since a pipe tells no size, and one read would reserve the whole limit."""
    lines, size = [], 0
    known = os.fstat(stream.fileno()).st_size
    while max(size, known) <= limits.IMPORT_BYTES and (line := stream.readline(_ARRAY_BYTES + 1)):
        lines.append(line)
        size += len(line)
        if len(line) > _ARRAY_BYTES:
            cause = f"Line {len(lines)} of {name} is past the limit of {_ARRAY_BYTES:,} bytes."
            raise InputError("too-large", cause, "Give one record on each line.")
    size = max(size, known)
    limits.require_within(name, size, limits.IMPORT_BYTES, "bytes", "Import it in parts.")
    return b"".join(lines)


def _read_stores(path: Path, tree: Worktree, batch: Batch) -> list[str]:
    stores = stores_at(path)
    if not stores and is_a_project(path):
        advice = "To import its notes, give their file or folder."
        raise unreadable(f"{path} holds no store that Waypost knows. {advice}")
    if not stores and any(file.suffix.lower() in markdown.SUFFIXES for file in path.rglob("*")):
        stores = [Store(MARKDOWN, path.name, path)]
    if not stores:
        raise unreadable(f"{path} holds no store that Waypost knows. {_FORMATS}")
    for store in stores:
        _read_store(store, tree, batch)
    return list(dict.fromkeys(store.tool for store in stores))


def _read_store(store: Store, tree: Worktree, batch: Batch) -> None:
    """A store inside the project is named from the root, and its paths count from its owner."""
    is_file = os.path.isfile(store.path)
    path = store.path.parent if is_file else store.path
    name, owner = store.name, ""
    if path.is_relative_to(tree.root):
        own = store.path.relative_to(tree.root).as_posix()
        owner = owner_of(own)
        name = own if owner or store.tool == MARKDOWN else name
    folder = Folder(path, posixpath.dirname(name) if is_file else name, batch, tree, owner)
    if is_file:
        _FILE_READERS[store.tool](folder, [store.path.name], tree, batch)
    else:
        _READERS[store.tool](folder, tree, batch)


def _usable(batch: Batch, name: str) -> Batch:
    if batch.skipped and not batch.arrivals:
        raise unreadable(f"Nothing in {name} is a record. At {batch.skipped[0]} {_FORMATS}")
    return batch
