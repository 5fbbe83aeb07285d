"""Records as they stand today: where their pins are, and whether they need review."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from waypost.layout import FOLDER
from waypost.pins.locator import Locator
from waypost.records.flags import link_flags, pin_flags
from waypost.records.index import schema
from waypost.records.index.catalog import Catalog
from waypost.records.index.line_cache import LineCache
from waypost.repo.worktree import Worktree
from waypost.store.cache import Cache
from waypost.text.source import SourceText
from waypost.values.pin import Pin, PinState, Place, Placement
from waypost.values.record import Authority, Entry, Priority, Status, View, importance

if TYPE_CHECKING:
    from waypost.records.scopes import Scopes


class Views:
    """Turns entries into views, and finds the records at a place.

    With `search=False` no other file is read and no history walked, which suits a request path.
    """

    def __init__(self, catalog: Catalog, locator: Locator, tree: Worktree, cache: Cache) -> None:
        self._catalog = catalog
        self._locator = locator
        self._tree = tree
        self._cache = cache
        self._line_cache = LineCache(tree, catalog, cache)

    def of(self, entries: Iterable[Entry], *, search: bool = True) -> list[View]:
        if not (entries := self._worth_placing(list(entries), search=search)):
            return []
        pins = [pin for entry in entries for pin in entry.record.pins]
        found = iter(self._locator.locate(pins, search=search) if pins else ())
        placed = [(entry, tuple(islice(found, len(entry.record.pins)))) for entry in entries]
        return self._with_flags([_without_gone_names(*pair) for pair in placed], search=search)

    def _worth_placing(self, entries: list[Entry], *, search: bool) -> list[Entry]:
        """The visible entries. An ADR keeps a path that is gone if its code may have moved."""
        tree = self._tree
        if not (wanted := {path for entry in entries for path in _missing_names(entry, tree)}):
            return [visible(entry, tree) for entry in entries]
        from waypost.records import named_paths

        def missing() -> set[str]:
            adrs = self._catalog.having(schema.AUTHORITY + Authority.SOURCE)
            return {path for entry in adrs for path in _missing_names(entry, tree)}

        if search:
            former = named_paths.former_paths(tree, self._cache, wanted, missing)
        else:
            former = named_paths.last_known(self._cache)
        return [visible(entry, tree, former) for entry in entries]

    def _with_flags(
        self, placed: Sequence[tuple[Entry, tuple[Placement, ...]]], *, search: bool
    ) -> list[View]:
        records = [entry.record for entry, _ in placed]
        with self._catalog.reading() as index:
            targets = index.present(schema.LINK_TO + record.id for record in records)
        views = []
        scopes = self.scopes() if search and any(record.scope for record in records) else None
        for entry, placements in placed:
            record = entry.record
            may_be_flagged = entry.active and not is_answered(entry, self._catalog)
            flags = pin_flags(record, placements) if may_be_flagged else []
            linked = bool(record.links) or schema.LINK_TO + record.id in targets
            if may_be_flagged and linked:
                flags += link_flags(record, self._catalog)
            if may_be_flagged and scopes and entry.authority != Authority.SOURCE:
                flags += scopes.flags(entry)
            flags.sort(key=lambda flag: flag.priority != Priority.HIGH)
            views.append(View(entry, placements, tuple(flags), linked))
        return views

    def scopes(self) -> "Scopes":
        from waypost.records.scopes import Scopes

        return Scopes(self._tree, self._cache)

    def one(self, entry: Entry) -> View:
        return self.of([entry])[0]

    def flagged(self) -> list[View]:
        """Every record that needs review."""
        batches = self._catalog.batches(self._catalog.ids())  # in the order that maps the least
        active = (self.of(e for e in batch if e.active) for batch in batches)
        flagged = (view for views in active for view in views if view.flags)
        return sorted(flagged, key=lambda view: view.record.id)

    def refresh_moved_pins(self, also: Iterable[str] = ()) -> bool:
        """Find pins that have left their files, perhaps for one of `also`. Whether any moved."""

        def paths() -> Iterator[str]:  # listed only if something has changed
            yield from self._catalog.pinned_paths()

        return self._locator.refresh_moved_pins(paths(), self._pins_at, self._catalog.version, also)

    def in_file(self, path: str, *, search: bool = True) -> list[View]:
        """Active records with a pin in the file, or lost from it, most important first."""
        if self._tree.ignore.ignores(path):
            return []
        entries = self._catalog.pinned_to({path, *self._locator.origins(path)})
        views = self.of((entry for entry in entries if entry.active), search=search)
        here = [view for view in views if pins_in(view, path)]
        return sorted(here, key=lambda view: importance(view.record))

    def on_lines(self, span: Place, *, search: bool = True) -> list[View]:
        """The active records that touch the lines, or the whole file: narrowest pin first."""
        views = self.in_file(span.path) if search else self.near_lines(span.path, [span])
        return _nearest_first((distance(view, span), view) for view in views)

    def near_lines(self, path: str, spans: Sequence[Place]) -> list[View]:
        """The records in a file, without a search.

        A busy file's that are far from the spans are left out.
        """
        in_file = partial(self.in_file, path, search=False)
        if not spans or self._tree.ignore.ignores(path):
            return []
        near = self._line_cache.near(spans, sorted({path, *self._locator.origins(path)}), in_file)
        if near is None:
            return in_file()
        placed = [(visible(entry, self._tree), (at,)) for entry, at in near if at]
        views = self._with_flags(placed, search=False)
        views += self.of((entry for entry, at in near if not at), search=False)
        return sorted(views, key=lambda view: importance(view.record))

    def cited_in(self, source: SourceText | None) -> list[View]:
        """Active records that the text's comments cite, each pinned to the code of its comment."""
        if source is None or not (lines := self.citing_lines(source)):
            return []
        from waypost.records.citations import as_pinned, citations_in

        cited = citations_in(source, lines, self._catalog)
        views = map(as_pinned, self.of(cited, search=False), cited.values())
        return sorted(views, key=lambda view: importance(view.record))

    def citing_lines(self, source: SourceText) -> dict[int, str]:
        """The lines that name a record, in a comment or not, by their number from 0."""
        with self._catalog.reading() as index:
            lines = schema.lines_that_may_cite(source.text, index)
            if not lines or source.path.startswith(f"{FOLDER}/"):
                return {}
            from waypost.records.cited_names import cited_names

            kinds = (schema.ID, schema.CITED_AS)
            found = {
                at: source.lines[at]
                for at in lines
                if index.present(k + name for name in cited_names(source.lines[at]) for k in kinds)
            }
        return {} if found and self._tree.ignore.ignores(source.path) else found

    def around(self, path: str, *, search: bool = True) -> list[View]:
        """Active records scoped to the file, or pinned to a folder that holds it."""
        return self.of(self.covering([path]), search=search)

    def covering(self, paths: Iterable[str]) -> list[Entry]:
        paths = [path for path in paths if not self._tree.ignore.ignores(path)]
        folders = {folder for path in paths for folder in schema.folders_of(path)}
        found = self._catalog.scoped_to(*paths) + self._catalog.pinned_to(folders) if paths else []
        return _active_by_importance(found)

    def under(self, folder: str) -> list[Entry]:
        """Active records pinned inside a folder, or scoped to it."""
        prefix = "" if folder == "." else f"{folder}/"
        paths = [path for path in self._catalog.pinned_paths() if path.startswith(prefix)]
        pinned = self._catalog.pinned_to(p for p in paths if not self._tree.ignore.ignores(p))
        return _active_by_importance(pinned + self._catalog.scoped_to(prefix))

    def at(self, place: Place, buffer: SourceText | None = None) -> list[View]:
        """The records about a place: narrow pins first, then the file's, then scopes.

        With a `buffer`, the place's lines are those of that unsaved text.
        """
        if buffer is None or place.start is None:
            span, source = self.span(place), self._tree.read(place.path)
            near = [(distance(view, span), view) for view in self.in_file(place.path)]
        else:
            span, source = place, buffer
            placed = self.in_buffer(self.in_file(place.path), buffer)
            near = [(_distance(now, place), view) for view, now in placed]
        near += [(_distance(now, span), view) for view, now in cited_pins(self.cited_in(source))]
        views = _nearest_first(near)
        if (self._tree.root / place.path).is_dir():
            views += self.of(self.under(place.path))
        views += self.around(place.path)
        return distinct(views)

    def span(self, place: Place) -> Place:
        """A symbol's place as lines."""
        if place.symbol is None or self._tree.ignore.ignores(place.path):
            return place
        [found] = self._locator.locate([self._locator.capture(place)], search=False)
        return Place(place.path, None, found.start, found.end)

    def in_buffer(self, views: Sequence[View], buffer: SourceText) -> list[tuple[View, Placement]]:
        """Each pin of those views in the unsaved text. One that is lost both there and on disk
        has no lines: it shows at the top of the file."""
        pins = [(view, *found) for view in views for found in pins_in(view, buffer.path)]
        moving = [pin for _, pin, _ in pins if not pin.place.is_whole_file]
        moved = iter(self._locator.follow(moving, buffer) if moving else ())
        shown = []
        for view, pin, saved in pins:
            now = saved if pin.place.is_whole_file else next(moved)
            if now.start is None:
                shown += [(view, saved)] if saved.start is None else []
            elif saved.state == PinState.LOST:  # pinned to code that has not been saved yet
                stale = pin_flags(view.record._replace(pins=(pin,)), [saved])
                flags = tuple(flag for flag in view.flags if flag not in stale)
                shown.append((view._replace(flags=flags), now._replace(state=PinState.INTACT)))
            else:
                shown.append((view, now))
        return shown

    def _pins_at(self, path: str) -> list[Pin]:
        """Those that may have moved. One that was made on the file as it is now has not."""
        with self._catalog.reading() as index:
            keys = set(index.postings(schema.PATH + path).keys)
            by_blob = dict(index.postings_under(schema.blobs_of(path)))
        if by_blob and not self._tree.ignore.ignores(path):
            blob = self._locator.saved_blob(path)
            keys.difference_update(by_blob[blob].keys if blob and blob in by_blob else ())
        entries = sorted(self._catalog.entries(keys), key=lambda entry: entry.record.id)
        entries = self._worth_placing(entries, search=not self._tree.exists(path))
        return [pin for entry in entries for pin in entry.record.pins if pin.place.path == path]


def is_answered(entry: Entry, catalog: Catalog) -> bool:
    """Whether a merge will withdraw it, which answers any flag. A successor may be declined."""
    if entry.proposal != Status.SUPERSEDED:
        return entry.is_leaving
    successors = catalog.linking_to(entry.record.id, "supersedes")
    return any(new.active or new.is_proposed for new in successors)


def visible(entry: Entry, tree: Worktree, former: Container[str] = ()) -> Entry:
    """The entry without pins to ignored paths, or to an ADR's words that only looked like paths."""
    mere_words = {path for path in _missing_names(entry, tree) if path not in former}
    pins = tuple(
        pin
        for pin in entry.record.pins
        if not tree.ignore.ignores(pin.place.path)
        and (pin.anchor or pin.place.path not in mere_words)
    )
    if len(pins) == len(entry.record.pins):
        return entry
    return entry._replace(record=entry.record._replace(pins=pins))


def _missing_names(entry: Entry, tree: Worktree) -> list[str]:
    pins = entry.record.pins if entry.authority == Authority.SOURCE else ()
    return [pin.place.path for pin in pins if not (pin.anchor or tree.exists(pin.place.path))]


def _without_gone_names(
    entry: Entry, placements: tuple[Placement, ...]
) -> tuple[Entry, tuple[Placement, ...]]:
    """An ADR often names the very code that it does away with, which is no reason for review."""
    if entry.authority != Authority.SOURCE:
        return entry, placements
    pairs = zip(entry.record.pins, placements, strict=True)
    kept = {pin: at for pin, at in pairs if pin.anchor or at.path or at.cause or at.copies}
    return entry._replace(record=entry.record._replace(pins=tuple(kept))), tuple(kept.values())


def _active_by_importance(entries: Iterable[Entry]) -> list[Entry]:
    active = {entry.record.id: entry for entry in entries if entry.active}
    return sorted(active.values(), key=lambda entry: importance(entry.record))


def pins_in(view: View, path: str) -> list[tuple[Pin, Placement]]:
    """The view's pins that are in the file today, or that were last seen there."""
    pairs = zip(view.record.pins, view.placements, strict=True)
    return [(pin, placed) for pin, placed in pairs if (placed.path or pin.place.path) == path]


def cited_pins(views: Iterable[View]) -> list[tuple[View, Placement]]:
    """The pins that comments give these views."""
    return [
        (view, placed)
        for view in views
        for placed in view.placements[: len({citation.place for citation in view.citations})]
    ]


def distinct(views: Iterable[View]) -> list[View]:
    """One view of each record, where it first comes. One with citations says the most."""
    found: dict[str, View] = {}
    for view in views:
        if view.citations or view.record.id not in found:
            found[view.record.id] = view
    return list(found.values())


_WHOLE_FILE = 1 << 30


def distance(view: View, span: Place) -> int | None:
    """The length of the view's narrowest pin that touches the lines; None if none does."""
    lengths = (_distance(placed, span) for _, placed in pins_in(view, span.path))
    return min((length for length in lengths if length is not None), default=None)


def _distance(placed: Placement, span: Place) -> int | None:
    if placed.start is None or placed.end is None:
        return _WHOLE_FILE if placed.state != PinState.LOST or span.start is None else None
    if span.start is None or span.end is None:
        return placed.start  # for a whole file, its pins from the top down
    touches = placed.start <= span.end and span.start <= placed.end
    return placed.end - placed.start if touches else None


def _nearest_first(distances: Iterable[tuple[int | None, View]]) -> list[View]:
    near = [(length, view) for length, view in distances if length is not None]
    return [view for _, view in sorted(near, key=lambda pair: pair[0])]
