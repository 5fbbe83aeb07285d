"""Every record that a change touches, as the records stood at its base and as they stand now."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from waypost.errors import notice
from waypost.impact.cards import card_effects
from waypost.impact.code import citation_effects, pin_effects
from waypost.impact.earlier import earlier_records
from waypost.layout import FOLDER
from waypost.notices import warn
from waypost.pins.change.in_change import PinEdits
from waypost.plural import count
from waypost.present.impact import NOTHING_TO_COMPARE
from waypost.project import Project
from waypost.records.index import schema
from waypost.records.index.catalog import Catalog, in_scope
from waypost.records.views import Views
from waypost.repo.blobs import FileEdit
from waypost.repo.changeset import Change
from waypost.store.cache import Cache
from waypost.tripwires.coverage import Coverage
from waypost.tripwires.guard import Guard
from waypost.tripwires.noise import is_asset_path, is_test_path
from waypost.values.history import RemovedFix
from waypost.values.impact import Effect, How, Impact, Touched
from waypost.values.record import Authority, Entry, View, importance

_NAMED_FILES = 3
# Of both sides together. More could not be traced through history before its deadline.
_TRACED_CHARS, _TRACED_FILE_CHARS = 4_000_000, 1_000_000


def assess(project: Project, since: str | None) -> Impact:
    """The files on disk against HEAD, or against where HEAD left `since`."""
    project.git.require_present()
    change = Change.on_disk(project.tree, since)
    if change.is_void:
        warn(notice(NOTHING_TO_COMPARE))
        return Impact([], [], 0, is_void=True)
    project.views.refresh_moved_pins(_code(change))
    found = _Assessment(project, change)
    effects = found.effects
    for other in change.others:
        also = set(map(_essence, _Assessment(project, other).effects))
        effects = [effect for effect in effects if _essence(effect) in also]
    fixes, note = found.removed_fixes()
    unexamined = tuple(found.coverage.unexamined)
    return Impact(_by_importance(effects, found.views), fixes, len(change.paths), note, unexamined)


class _Assessment:
    """A change from one base. Its files are read once, and not kept."""

    def __init__(self, project: Project, change: Change) -> None:
        self._project = project
        self._change = change
        self._pin_edits = PinEdits(change)
        self._traced: list[FileEdit] = []
        self._untraced = 0
        self.coverage = Coverage(change, project.catalog)
        with earlier_records(project, change) as catalog:
            then = Views(catalog, project.locator, project.tree, Cache())
            self.effects = [
                *_on_cards(catalog, project.catalog, set(change.paths)),
                *self._in_files(Guard(catalog, project.tree, Cache()), then),
                *self._at_places(catalog, then),
                # A pin that this change made or renewed is about the code as it leaves it.
                *self._at_places(project.catalog, project.views, but=catalog.ids()),
            ]
            ids = sorted({effect.id for effect in self.effects})
            self.views = {view.record.id: view for view in then.of(catalog.get_many(ids))}
        today = project.catalog.get_many(ids)
        today = [entry for entry in today if _is_here(entry) or entry.record.id not in self.views]
        self.views |= {view.record.id: view for view in project.views.of(today)}

    def removed_fixes(self) -> tuple[list[RemovedFix], str | None]:
        """And why some may be missing. What a merge drops of one side, the other had rewritten."""
        base = self._change.base
        fixes, note = list[RemovedFix](), None
        if base and not self._change.others and any(edit.before.text for edit in self._traced):
            fixes, note = self._project.historian.removed_fixes(base, self._traced)
        too_many = f"Past fixes were not looked for in {count(self._untraced, 'file')}."
        return fixes, note or (too_many if self._untraced else None)

    def _in_files(self, guard_then: Guard, views_then: Views) -> Iterator[Effect]:
        """Dead ends that are back, and comments that cite a record."""
        scans = [guard.scanner(self._change) for guard in (self._project.guard, guard_then)]
        cited: dict[str, list[str]] = defaultdict(list)
        was_cited: dict[str, list[str]] = defaultdict(list)
        at_citations: list[Effect] = []
        room = _TRACED_CHARS
        for edit in self.coverage.edits():
            for found in (found for scan in scans for found in scan(edit)):
                yield Effect(
                    found.id, How.DEADEND_BACK, f"it came back at {found.path}:{found.start}"
                )
            for views in (self._project.views, views_then):
                for view in views.cited_in(edit.after):
                    cited[view.record.id].append(edit.path)
                for view in views.cited_in(edit.before):
                    was_cited[view.record.id].append(edit.path)
                    at_citations += citation_effects(self._pin_edits, view)
            if not (is_test_path(edit.path) or is_asset_path(edit.path)):
                if (size := len(edit.before.text) + len(edit.after.text)) <= min(
                    room, _TRACED_FILE_CHARS
                ):
                    room -= size
                    self._traced.append(edit)
                elif edit.before.text:
                    self._untraced += 1
        yield from at_citations
        told = {effect.id for effect in at_citations if effect.id in cited}
        for id, files in (was_cited | cited).items():
            text = "it is cited in" if id in cited else "it is no longer cited in"
            if id not in told:
                yield Effect(id, How.CITED, f"{text} {_named(files)}", is_minor=id in cited)

    def _at_places(
        self, catalog: Catalog, views: Views, but: Iterable[str] = ()
    ) -> Iterator[Effect]:
        """How the changed files bear on the pins and scopes of one catalog's active records."""
        paths, judged = _code(self._change), set(but)
        near = [*catalog.pinned_to(paths), *(v.entry for p in paths for v in views.in_file(p))]
        near += [view.entry for view in views.flagged()]  # their code may have left its file
        placed = views.of(entry for entry in dict.fromkeys(near) if entry.active)
        yield from pin_effects(self._pin_edits, (v for v in placed if v.record.id not in judged))
        by_entry = {view.entry: view for view in placed}
        for entry in dict.fromkeys([*by_entry, *views.covering(paths)]):
            if files := _covered(by_entry.get(entry, View(entry)), paths):
                yield Effect(entry.record.id, How.IN_SCOPE, f"it applies to {_named(files)}", True)


def _essence(effect: Effect) -> tuple[str, How, str]:
    """What is the same from each parent of a merge. Each may bring its own copy of a dead end."""
    return effect.id, effect.how, effect.text if effect.how == How.DEADEND_BACK else ""


def _code(change: Change) -> list[str]:
    return [path for path in change.paths if not path.startswith(f"{FOLDER}/")]


def _is_here(entry: Entry) -> bool:
    return entry.authority != Authority.ABSENT


def _on_cards(then: Catalog, now: Catalog, paths: set[str]) -> Iterator[Effect]:
    old = {entry.record.id: entry for entry in then.all()}
    new = {
        e.record.id: e for e in now.all() if _is_here(e) and (e.path in paths or e.record.id in old)
    }
    unreadable = {problem.path for problem in now.problems() if problem.fatal}
    for id in sorted(old.keys() | new.keys()):
        is_unreadable = id in old and old[id].path in unreadable
        yield from card_effects(old.get(id), new.get(id), is_unreadable=is_unreadable)


def _covered(view: View, paths: list[str]) -> list[str]:
    """The files that are in the record's scope, or are pinned as a whole, or whose folder is."""
    pins = view.record.pins
    wholes = {pin.place.path for pin in pins if pin.place.is_whole_file}
    placed = zip(pins, view.placements, strict=False)
    wholes |= {at.path for pin, at in placed if at.path and pin.place.is_whole_file}
    if not (wholes or view.record.scope):
        return []
    return [
        path
        for path in paths
        if in_scope(view.entry, path) or not wholes.isdisjoint((path, *schema.folders_of(path)))
    ]


def _named(files: list[str]) -> str:
    files = list(dict.fromkeys(files))
    named, more = ", ".join(files[:_NAMED_FILES]), len(files) - _NAMED_FILES
    return f"{named} and {count(more, 'more file')}" if more > 0 else named


def _by_importance(effects: list[Effect], views: Mapping[str, View]) -> list[Touched]:
    by_id: dict[str, list[Effect]] = defaultdict(list)
    new = {
        effect.id
        for effect in effects
        if effect.how == How.ADDED
        or (effect.how == How.PROPOSED and not views[effect.id].entry.is_leaving)
    }
    for effect in sorted(dict.fromkeys(effects), key=lambda effect: effect.how.rank):
        # A new record was written about the code as the change leaves it.
        if effect.id not in new or effect.how in (How.ADDED, How.PROPOSED, How.DEADEND_BACK):
            by_id[effect.id].append(effect)

    def order(touched: Touched) -> tuple[bool, int, tuple[int, str]]:
        """A confirmation matters for the code that changed with it. Alone, it is an edit."""
        hows = [effect.how for effect in touched.effects]
        if hows[0] == How.CONFIRMED and not {How.CODE_CHANGED, How.CODE_REMOVED} & set(hows):
            hows[0] = How.EDITED
        return touched.is_folded, hows[0].rank, importance(touched.view.record)

    return sorted((Touched(views[id], tuple(found)) for id, found in by_id.items()), key=order)
