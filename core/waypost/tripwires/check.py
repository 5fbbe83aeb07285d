"""`check`: judge a set of changes for dead ends, broken cards and records that need review."""

from collections.abc import Iterable, Iterator, Sequence

from waypost.layout import CARDS, card_id
from waypost.present.records import warning
from waypost.records.index import schema
from waypost.records.index.catalog import Catalog
from waypost.records.views import Views, pins_in
from waypost.repo import blobs
from waypost.repo.blobs import FileEdit
from waypost.repo.changed import changed_paths, staged_paths
from waypost.repo.git.command import Git
from waypost.repo.git.refs import commit_named, fork_point
from waypost.repo.worktree import Worktree
from waypost.tripwires.guard import Guard
from waypost.tripwires.screen import is_watched
from waypost.values.finding import INVALID_CARD, NEEDS_REVIEW, Checked, Finding
from waypost.values.pin import PinState
from waypost.values.record import View


class Checker:
    """Each method takes files or folders, from the root, to which it is limited."""

    def __init__(self, guard: Guard, catalog: Catalog, views: Views, tree: Worktree) -> None:
        self._guard = guard
        self._catalog = catalog
        self._views = views
        self._tree = tree

    def changes(self, within: Sequence[str] = (), since: str | None = None) -> Checked:
        """The files on disk against HEAD, or against where HEAD left `since`."""
        git = self._tree.git
        base = fork_point(git, since) if since else commit_named(git, "HEAD")
        git.require_usable()  # or every file would pass for new
        every = changed_paths(self._tree, base) if base else self._tree.paths()
        paths = self._chosen(every, within)
        return self._judge(paths, blobs.worktree_edits(self._tree, base, _code(paths)), base)

    def staged(self, within: Sequence[str] = ()) -> Checked:
        git = Git(self._tree.root, present=self._tree.git.present, keep_index=True)
        base = commit_named(git, "HEAD")
        paths = self._chosen(staged_paths(git, base), within)
        return self._judge(paths, blobs.staged_edits(git, base, _code(paths)), base)

    def files(self, within: Sequence[str] = ()) -> Checked:
        """Whole files, committed or not."""
        named = [path for path in within if not (self._tree.root / path).is_dir()]
        paths = self._chosen(sorted({*self._tree.paths(), *named}), within)
        whole = blobs.worktree_edits(self._tree, None, _code(paths))
        return self._judge(paths, whole, None, every_record=not within)

    def _chosen(self, paths: Iterable[str], within: Sequence[str]) -> list[str]:
        folders = tuple("" if path == "." else f"{path}/" for path in within or ["."])
        chosen = (path for path in paths if f"{path}/".startswith(folders))
        return [path for path in chosen if not self._tree.ignore.ignores(path)]

    def _judge(
        self,
        paths: list[str],
        changed: Iterable[FileEdit],
        base: str | None,
        *,
        every_record: bool = False,
    ) -> Checked:
        found = [
            finding
            for edit in changed
            for finding in self._guard.scan(edit.after, edit.before, base)
        ]
        found += self._invalid_cards()
        found += self._needing_review(None if every_record else set(paths))
        return Checked(sorted(found, key=lambda f: (f.path, f.start, f.rule, f.id)), len(paths))

    def _invalid_cards(self) -> Iterator[Finding]:
        for path, line, message, fatal in self._catalog.problems():
            if fatal and (id := card_id(path)):
                yield Finding(INVALID_CARD, id, path, line, line, message)

    def _needing_review(self, paths: set[str] | None) -> Iterator[Finding]:
        """With no paths, every flagged record."""
        for view in self._views.flagged() if paths is None else self._touched_by(paths):
            if priority := view.priority:
                causes = "; ".join(flag.message for flag in view.flags)
                message = f"{warning(view.record)} {priority.label}: {causes}."
                where = self._where(view, paths)
                yield Finding(NEEDS_REVIEW, view.record.id, *where, message, priority)

    def _touched_by(self, paths: set[str]) -> list[View]:
        """A changed card touches its own record, and those that link to it."""
        ids = list(filter(None, map(card_id, paths)))
        entries = self._catalog.having(*(k + id for id in ids for k in (schema.ID, schema.LINK_TO)))
        entries += self._catalog.pinned_to(paths)
        entries += self._catalog.scoped_to(*(p for p in paths if not self._tree.exists(p)))
        entries += [view.entry for path in sorted(paths) for view in self._views.in_file(path)]
        return self._views.of(entry for entry in dict.fromkeys(entries) if entry.active)

    def _where(self, view: View, paths: set[str] | None) -> tuple[str, int, int]:
        """On the pinned code that is in doubt if it is still there, and otherwise on the card."""
        pins = [pair for path in paths or () for pair in pins_in(view, path)]
        pins = pins or list(zip(view.record.pins, view.placements, strict=True))
        pins.sort(key=lambda pair: (pair[1].state == PinState.INTACT, str(pair[0].place)))
        for pin, placed in pins:
            path = placed.path or pin.place.path
            if self._tree.exists(path):
                return path, placed.start or 1, placed.end or 1
        return view.entry.path or next((pin.place.path for pin, _ in pins), CARDS), 1, 1


def _code(paths: list[str]) -> list[str]:
    return list(filter(is_watched, paths))
