"""Every record that a change touches, as the records stood at its base and as they stand now."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from waypost.impact.cards import card_effects
from waypost.impact.code import PinnedCode
from waypost.impact.earlier import earlier_records
from waypost.layout import FOLDER
from waypost.plural import count
from waypost.project import Project
from waypost.records.index import schema
from waypost.records.index.catalog import Catalog, in_scope
from waypost.records.views import Views
from waypost.repo.blobs import FileEdit, worktree_edits
from waypost.repo.changed import changed_paths
from waypost.repo.git.refs import commit_named, fork_point
from waypost.repo.worktree import taken_paths
from waypost.store.cache import Cache
from waypost.tripwires.guard import Guard
from waypost.tripwires.noise import is_test_path
from waypost.values.impact import Effect, How, Impact, Touched
from waypost.values.record import Authority, Entry, Priority, View, importance

_NAMED_FILES = 3

Edits = Mapping[str, FileEdit]


def assess(project: Project, since: str | None) -> Impact:
    """The files on disk against HEAD, or against where HEAD left `since`."""
    tree = project.tree
    base = fork_point(tree.git, since) if since is not None else commit_named(tree.git, "HEAD")
    paths = changed_paths(tree, base) if base else _every_path(project)
    code = [path for path in paths if not path.startswith(f"{FOLDER}/")]
    edits = {edit.path: edit for edit in worktree_edits(tree, base, code)}
    project.views.refresh_moved_pins(code)
    with earlier_records(project, base, paths) as catalog:
        then = Views(catalog, project.locator, tree, Cache())
        effects = [
            *_on_cards(catalog, project.catalog, set(paths)),
            *_on_code(project, project.catalog, project.views, project.guard, edits, base),
            *_on_code(project, catalog, then, Guard(catalog, tree, Cache()), edits, base),
        ]
        ids = sorted({effect.id for effect in effects})
        views = {view.record.id: view for view in then.of(catalog.get_many(ids))}
    today = (e for e in project.catalog.get_many(ids) if _is_here(e) or e.record.id not in views)
    views |= {view.record.id: view for view in project.views.of(today)}
    product = [edit for path, edit in edits.items() if not is_test_path(path)]
    fixes, note = project.historian.removed_fixes(base, product) if base else ([], None)
    return Impact(_by_importance(effects, views), fixes, len(paths), note)


def _every_path(project: Project) -> list[str]:
    """Before the first commit, all is new. Outside git this refuses, as there is no change."""
    return [path for path in taken_paths(project.git) if not project.tree.ignore.ignores(path)]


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


def _on_code(
    project: Project, catalog: Catalog, views: Views, guard: Guard, edits: Edits, base: str | None
) -> Iterator[Effect]:
    """How the changed files bear on the active records of one catalog."""
    for edit in edits.values():
        for found in guard.scan(edit.after, edit.before, base):
            yield Effect(found.id, How.DEADEND_BACK, f"it came back at {found.path}:{found.start}")
    near = [*catalog.pinned_to(edits), *(view.entry for p in edits for view in views.in_file(p))]
    near += [view.entry for view in views.flagged()]  # their code may have left its file long ago
    active = [entry for entry in dict.fromkeys(near) if entry.active]
    yield from PinnedCode(project.tree, edits).effects(placed := views.of(active))
    yield from _citations(views, edits)
    moved = {view.record.id: [at.path for at in view.placements] for view in placed}
    for entry in dict.fromkeys([*active, *views.covering(edits)]):
        if files := [path for path in edits if _covers(entry, moved.get(entry.record.id), path)]:
            yield Effect(entry.record.id, How.IN_SCOPE, f"it applies to {_named(files)}")


def _covers(entry: Entry, now_at: list[str | None] | None, path: str) -> bool:
    """Whether the file is in the record's scope, or is pinned as a whole, or its folder is."""
    pins = entry.record.pins
    wholes = {pin.place.path for pin in pins if pin.place.is_whole_file}
    wholes |= {
        at for pin, at in zip(pins, now_at or (), strict=False) if at and pin.place.is_whole_file
    }
    return in_scope(entry, path) or not wholes.isdisjoint((path, *schema.folders_of(path)))


def _citations(views: Views, edits: Edits) -> Iterator[Effect]:
    citing: dict[tuple[str, bool], list[str]] = defaultdict(list)
    for path, (before, after) in edits.items():
        old, new = ({view.record.id for view in views.cited_in(text)} for text in (before, after))
        for id in old | new:
            citing[id, id in new].append(path)
    for (id, still), files in citing.items():
        text = "it is cited in" if still else "it is no longer cited in"
        yield Effect(id, How.CITED, f"{text} {_named(files)}")


def _named(files: list[str]) -> str:
    named, more = ", ".join(files[:_NAMED_FILES]), len(files) - _NAMED_FILES
    return f"{named} and {count(more, 'more file')}" if more > 0 else named


def _by_importance(effects: list[Effect], views: Mapping[str, View]) -> list[Touched]:
    by_id: dict[str, list[Effect]] = defaultdict(list)
    added = {effect.id for effect in effects if effect.how == How.ADDED}
    for effect in sorted(dict.fromkeys(effects), key=lambda effect: effect.how.rank):
        # A new record was written about the code as the change leaves it.
        if effect.id not in added or effect.how in (How.ADDED, How.DEADEND_BACK):
            by_id[effect.id].append(effect)

    def order(touched: Touched) -> tuple[int, bool, tuple[int, str]]:
        """A confirmation matters for the code that changed with it. Alone, it is an edit."""
        hows = [effect.how for effect in touched.effects]
        if hows[0] == How.CONFIRMED and not {How.CODE_CHANGED, How.CODE_REMOVED} & set(hows):
            hows[0] = How.EDITED
        view = touched.view
        return hows[0].rank, view.priority != Priority.HIGH, importance(view.record)

    return sorted((Touched(views[id], tuple(found)) for id, found in by_id.items()), key=order)
