"""Importing records, and exporting them."""

from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from waypost.operations.base import operation
from waypost.project import Project
from waypost.sources.imports.detection import JSON_LINES, read_source, read_stream
from waypost.sources.imports.importer import Imported, Importer
from waypost.sources.imports.jsonl import export_lines

__all__ = ["Imported", "export_all", "import_from"]


@operation
def import_from(
    project: Project, source: Path | BinaryIO, *, keep_status: bool, dry_run: bool
) -> tuple[list[str], Imported]:
    """Import a file, a tool's folder or a stream of JSON Lines. Returns the formats found too."""
    if isinstance(source, Path):
        formats, batch = read_source(source, project.tree)
    else:
        formats, batch = [JSON_LINES], read_stream(source, "the input")
    importer = Importer(
        project.catalog, project.editor, project.tasks, project.tree, project.progress
    )
    return formats, importer.run(batch, keep_status=keep_status, dry_run=dry_run)


@operation
def export_all(project: Project) -> Iterable[str]:
    """Every record as a line of JSON, candidates and private ones included."""
    project.journal.head()  # or an export without the journal would pass for a whole one
    return export_lines(project.catalog, project.tree)
