"""`check`: judge a set of changes for dead ends, broken cards and records that need review."""

from collections.abc import Iterator, Sequence

from waypost.errors import InputError, flag_hint, notice
from waypost.layout import CARDS, card_id
from waypost.notices import warn
from waypost.present.impact import NOTHING_TO_COMPARE, caution
from waypost.records.index.catalog import Catalog
from waypost.records.views import Views
from waypost.repo.bases import merge_heads
from waypost.repo.changeset import Change
from waypost.repo.worktree import Worktree
from waypost.tripwires.blame import flagged_by, near
from waypost.tripwires.coverage import Coverage
from waypost.tripwires.guard import Guard
from waypost.values.finding import INVALID_CARD, NEEDS_REVIEW, Checked, Finding
from waypost.values.pin import PinState
from waypost.values.record import View


class Checker:
    """`within` are files or folders, from the root, to which a check is limited."""

    def __init__(self, guard: Guard, catalog: Catalog, views: Views, tree: Worktree) -> None:
        self._guard = guard
        self._catalog = catalog
        self._views = views
        self._tree = tree

    def changes(self, within: Sequence[str] = (), since: str | None = None) -> Checked:
        """The files on disk against HEAD, or against where HEAD left `since`."""
        return self._judge(Change.on_disk(self._tree, since), within)

    def staged(self, within: Sequence[str] = ()) -> Checked:
        return self._judge(Change.staged(self._tree), within)

    def commits(self, since: str, until: str) -> Checked:
        return self._judge(Change.of_range(self._tree, since, until), ())

    def files(self, within: Sequence[str] = ()) -> Checked:
        """Whole files, committed or not."""
        named = [path for path in within if not (self._tree.root / path).is_dir()]
        return self._judge(Change.whole(self._tree, named), within, is_whole=True)

    def staged_or_whole(self, files: Sequence[str]) -> Checked:
        """For pre-commit, which tells a commit from `--all-files` only by the files that it names.

        In a merge it names those that were in conflict too, however they were resolved.
        """
        change = Change.staged(self._tree)
        judged = (path for path in files if not self._tree.ignore.ignores(path))
        if merge_heads(self._tree.root) or all(path in change for path in judged):
            return self._judge(change, ())
        return self.files(files)

    def _judge(self, change: Change, within: Sequence[str], *, is_whole: bool = False) -> Checked:
        if change.is_self_comparison:
            advice = "Name a commit before the change, such as HEAD~1; `git log` lists them."
            raise InputError("no-change", NOTHING_TO_COMPARE, flag_hint(advice))
        if change.is_void:
            warn(notice(NOTHING_TO_COMPARE))
        change.limit_to(within)
        coverage = Coverage(change, self._catalog)
        paths = set(change.paths)
        if not is_whole:
            found = self._done_by(change, coverage)
        else:
            views = near(paths, self._catalog, self._views) if within else self._views.flagged()
            found = [*self._dead_ends(change, coverage), *self._needing_review(views, paths)]
        found += self._invalid_cards()
        found.sort(key=lambda f: (f.path, f.start, f.rule, f.id))
        return Checked(found, coverage.examined, unexamined=tuple(coverage.unexamined))

    def _done_by(self, change: Change, coverage: Coverage) -> list[Finding]:
        found = self._dead_ends(change, coverage)
        flagged = flagged_by(change, self._catalog, self._views)
        found += self._needing_review(flagged, set(change.paths))
        for other in change.others if found else ():
            from waypost.tripwires.judge import also_in

            found = also_in(found, self._done_by(other, Coverage(other, self._catalog)))
        return found

    def _dead_ends(self, change: Change, coverage: Coverage) -> list[Finding]:
        scan = self._guard.scanner(change)
        return [finding for edit in coverage.edits() for finding in scan(edit)]

    def _invalid_cards(self) -> Iterator[Finding]:
        for path, line, message, fatal in self._catalog.problems():
            if fatal and (id := card_id(path)):
                yield Finding(INVALID_CARD, id, path, line, line, message)

    def _needing_review(self, views: list[View], paths: set[str]) -> Iterator[Finding]:
        for view in views:
            if priority := view.priority:
                entry, causes = view.entry, "; ".join(flag.message for flag in view.flags)
                message = f"{caution(entry)} {priority.label}: {causes}."
                where = self._where(view, paths)
                yield Finding(
                    NEEDS_REVIEW, entry.record.id, *where, message, priority, entry.unconfirmed
                )

    def _where(self, view: View, paths: set[str]) -> tuple[str, int, int]:
        """On the pinned code that is in doubt if it is still there, and otherwise on the card."""
        pins = list(zip(view.record.pins, view.placements, strict=True))
        pins = [(pin, at) for pin, at in pins if (at.path or pin.place.path) in paths] or pins
        pins.sort(key=lambda pair: (pair[1].state == PinState.INTACT, str(pair[0].place)))
        for pin, placed in pins:
            path = placed.path or pin.place.path
            if placed.start or self._tree.exists(path):
                return path, placed.start or 1, placed.end or 1
        return view.entry.path or next((pin.place.path for pin, _ in pins), CARDS), 1, 1
