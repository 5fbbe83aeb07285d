"""The first run in a repository. A later run adds only what is new since."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from waypost.errors import InputError, did_you_mean
from waypost.files import writable_path, write_atomically
from waypost.layout import CARDS, CONFIG, FOLDER, FORMAT, FORMAT_TEXT, IGNORE, Layout
from waypost.progress import Progress
from waypost.records import review
from waypost.records.index import schema
from waypost.records.index.catalog import Catalog
from waypost.records.write.dismissed import Dismissed
from waypost.records.write.edit import RecordEditor
from waypost.records.write.lifecycle import Lifecycle
from waypost.repo.git.command import Git
from waypost.repo.git.sparse import left_out
from waypost.repo.worktree import Worktree
from waypost.settings import Settings
from waypost.sources.adr.markup import SUFFIXES
from waypost.sources.adr.recognition import discover, outermost
from waypost.sources.imports.detection import MARKDOWN, Store, stores_in
from waypost.sources.init.project_map import outline
from waypost.values.record import Authority, Entry, Kind, Problem, Record

_FILES = {
    CONFIG: "# The team's Waypost settings. `waypost config` lists them, with their defaults.\n",
    FORMAT: FORMAT_TEXT,
    f"{FOLDER}/.gitattributes": "dismissed merge=union\n",
    f"{FOLDER}/.gitignore": "local/\n.*.tmp\n",
    IGNORE: (
        "# Paths that Waypost never pins, records or shows, in .gitignore's syntax.\n"
        "# Secrets, dependency folders and build output are left out already.\n"
    ),
}


class NextStep(NamedTuple):
    command: str
    why: str


class Survey(NamedTuple):
    adr_folders: list[str]
    other_folders: list[str]  # they look like ADR folders, and the settings leave them out
    adrs: list[Entry]
    proposed: list[Entry]  # by this run
    other_reverts: int  # not proposed: most give no reason, or their code is gone
    undescribed_modules: int  # not proposed either
    project: Entry | None  # made from the answers
    stores: list[Store]  # of other tools, not yet imported
    problems: list[Problem]
    notes: list[str]
    next_step: NextStep


def adr_folder(given: str, base: Path, tree: Worktree) -> str:
    """The path from the root of a folder, or a log, that someone named."""
    folder = tree.relative(given, base)
    if tree.ignore.ignores(f"{folder}/"):
        message = f'"{folder}" is ignored.'
        raise InputError(
            "ignored-path", message, f"Add the line `!{folder}/` to .waypostignore to read it."
        )
    is_log = folder.lower().endswith(SUFFIXES) and os.path.isfile(tree.root / folder)
    if not (is_log or os.path.isdir(tree.root / folder)):
        folders = {parent for path in tree.paths() for parent in schema.folders_of(path)}
        advice = did_you_mean(folder, folders, "Give the records' folder, or their one file.")
        raise InputError("unknown-path", f'No folder "{folder}" in this project.', advice)
    return folder


class FirstRun:
    def __init__(
        self,
        catalog: Catalog,
        editor: RecordEditor,
        lifecycle: Lifecycle,
        settings: Settings,
        tree: Worktree,
        progress: Progress,
    ) -> None:
        self._catalog = catalog
        self._editor = editor
        self._lifecycle = lifecycle
        self._settings = settings
        self._tree = tree
        self._progress = progress

    def run(self, adr: Sequence[str], project: Record | None, *, mine: bool) -> Survey:
        paths = self._tree.paths()
        folders, others = self._choose_folders(adr, paths)
        self._catalog.refresh()
        described = project and self._describe(project)
        proposed, reverts, notes = self._mine() if mine else ([], 0, [])
        records, modules = outline(self._tree, paths)
        proposed += self._propose_outline(records)
        adrs = self._catalog.having(schema.AUTHORITY + Authority.SOURCE)
        paths_read = [entry.path or "" for entry in adrs]
        notes += [
            f"{folder} holds no decision record that Waypost recognises."
            for folder in adr
            if folder != "." and not any(f"{p}/".startswith(f"{folder}/") for p in paths_read)
        ]
        stores = self._not_imported()
        step = self._next_step(stores, adrs)
        problems = self._catalog.problems()
        return Survey(
            folders,
            others,
            adrs,
            proposed,
            reverts,
            modules,
            described,
            stores,
            problems,
            notes,
            step,
        )

    def _choose_folders(
        self, given: Sequence[str], paths: list[str]
    ) -> tuple[list[str], list[str]]:
        """The ADR folders to read, and those left out.

        Once the setting exists it is the team's choice, and only `--adr` adds to it.
        """
        found, source = discover(self._tree, paths), self._settings.source("adr.folders")
        before = list(self._settings["adr.folders"])
        chosen = list(dict.fromkeys([*before, *given])) if given or source != "default" else found
        if chosen != before:
            self._settings.write("adr.folders", chosen, personal=source == "personal")
        return chosen, [f for f in outermost([*found, *chosen]) if f not in chosen]

    def _describe(self, draft: Record) -> Entry:
        """New answers supersede the last ones. A project record written by hand is left alone."""
        projects = self._catalog.having(schema.KIND + Kind.PROJECT)
        earlier = [e for e in projects if e.active and e.record.origin == draft.origin]
        for entry in earlier:
            if (entry.record.title, entry.record.body) == (draft.title, draft.body):
                return entry
        entry = self._editor.add(draft).entry
        return self._lifecycle.supersede(earlier, [entry])[-1] if earlier else entry

    def _mine(self) -> tuple[list[Entry], int, list[str]]:
        from waypost.sources.reverts.mining import mine

        return mine(
            self._catalog, self._editor, self._tree, progress=self._progress, keepers_only=True
        )

    def _propose_outline(self, records: list[Record]) -> list[Entry]:
        """Propose the project's map, except what was dismissed or a record already describes."""
        mapped = self._catalog.having(schema.KIND + Kind.PROJECT, schema.KIND + Kind.MODULE)
        covered = {_subject(e.record) for e in mapped if e.present}
        dismissed = Dismissed(self._tree.root).ids()
        new = [
            record
            for record in records
            if record.id not in dismissed
            and _subject(record) not in covered
            and not self._catalog.get(record.id)
        ]
        self._editor.add_many(new, "proposed", self._progress)
        return list(filter(None, (self._catalog.get(record.id) for record in new)))

    def _not_imported(self) -> list[Store]:
        stores = stores_in(self._tree.root)
        origins = (
            [entry.record.origin.path or "" for entry in self._catalog.all()] if stores else []
        )
        return [s for s in stores if not any(f"{p}/".startswith(f"{s.name}/") for p in origins)]

    def _next_step(self, stores: list[Store], adrs: list[Entry]) -> NextStep:
        # Notes make many weak candidates, so they are named and never urged.
        if stores := [store for store in stores if store.tool != MARKDOWN]:
            return NextStep(
                f"waypost import {stores[0].name}", f"brings in {stores[0].tool}'s records"
            )
        if review.candidates(self._catalog):
            return NextStep("waypost review", "goes through the candidates")
        if not any(entry.active for entry in self._catalog.having(schema.KIND + Kind.PROJECT)):
            return NextStep("waypost init --guided", "asks three questions about the project")
        if adrs:
            return NextStep("waypost list --kind decision", "shows the decisions and their pins")
        return NextStep("waypost add decision TITLE --at PLACE", "pins a decision to its code")


def _subject(record: Record) -> tuple[str, str]:
    """What a record of the map is about.

    A project is about everything, and a module about its folder.
    """
    places = [*record.scope, *(pin.place.path for pin in record.pins), ""]
    return record.kind, "" if record.kind == Kind.PROJECT else places[0].rstrip("/*")


def set_up(layout: Layout) -> list[str]:
    """Create what is missing, and return its paths. Nothing that exists is changed."""
    if layout.inner:
        raise layout.not_initialized()
    if left_out(Git(layout.root), FOLDER):
        return []
    writable_path(layout.root, CARDS).mkdir(parents=True, exist_ok=True)
    missing = [path for path in _FILES if not writable_path(layout.root, path).exists()]
    for path in missing:
        write_atomically(layout.root / path, _FILES[path].encode())
    layout.hide_local()
    return missing
