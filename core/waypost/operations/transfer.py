"""Bringing records in, from other tools and from reverts, and exporting them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from waypost.errors import Notice
from waypost.notices import warn
from waypost.operations.base import operation
from waypost.privacy.secrets import redact
from waypost.project import Project
from waypost.sources.imports.detection import JSON_LINES, read_source, read_stream
from waypost.sources.imports.importer import Imported, Importer
from waypost.sources.imports.jsonl import export_lines
from waypost.sources.reverts import mining
from waypost.values.record import View, record_json
from waypost.values.work import Task

DEFAULT_LIMIT = mining.DEFAULT_LIMIT


class ImportRequest(NamedTuple):
    source: Path | BinaryIO  # a file, a tool's folder or a stream of JSON Lines
    keep_status: bool = False
    dry_run: bool = False


class ImportedRecords(NamedTuple):
    formats: list[str]
    dry_run: bool
    done: Imported

    @property
    def checkpoints(self) -> int:
        return sum(isinstance(item, Task) for item in self.done.work)

    @property
    def notes(self) -> int:
        return len(self.done.work) - self.checkpoints

    def to_json(self) -> dict[str, Any]:
        done = self.done
        return {
            "formats": self.formats,
            "dry_run": self.dry_run,
            "imported": len(done.records),
            "checkpoints": self.checkpoints,
            "notes": self.notes,
            "known": done.known,
            "records": [
                {"id": r.id, "kind": r.kind, "title": r.title, "status": r.status}
                | {"twin": done.twins.get(r.id)}
                for r in done.records
            ],
            "skipped": [{"where": redact(at), "reason": redact(why)} for at, why in done.skipped],
        }


@operation
def import_from(project: Project, request: ImportRequest) -> ImportedRecords:
    if isinstance(request.source, Path):
        formats, batch = read_source(request.source, project.tree)
    else:
        formats, batch = [JSON_LINES], read_stream(request.source, "the input")
    importer = Importer(
        project.catalog, project.editor, project.tasks, project.tree, project.progress
    )
    done = importer.run(batch, keep_status=request.keep_status, dry_run=request.dry_run)
    return ImportedRecords(formats, request.dry_run, done)


@operation
def export_all(project: Project) -> Iterable[str]:
    """Every record as a line of JSON, candidates and private ones included."""
    project.journal.head()  # or an export without the journal would pass for a whole one
    return export_lines(project.catalog, project.tree)


class MinedRecords(NamedTuple):
    proposed: list[View]
    remaining: int  # reverts that ranked lower

    def to_json(self) -> dict[str, Any]:
        return {"records": list(map(record_json, self.proposed)), "remaining": self.remaining}


@operation
def mine(project: Project, limit: int = DEFAULT_LIMIT) -> MinedRecords:
    """Consider the best `limit` reverts, those already proposed included."""
    mined = mining.mine(
        project.catalog, project.editor, project.tree, limit=limit, progress=project.progress
    )
    project.git.require_usable()
    views = project.views.of(mined.proposed, search=False)
    warn(*map(Notice, mined.notes))
    return MinedRecords(views, mined.remaining)
