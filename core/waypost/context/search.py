"""Search: an exact id first; then words, places, errors and graph neighbours together."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from math import log
from typing import NamedTuple

from waypost import limits
from waypost.context import ranking
from waypost.context.filler import content_words
from waypost.context.ranking import Clue, Scores
from waypost.context.relevance import Topic
from waypost.context.terms import BORN, FULL_WEIGHT, PROPOSED, WORD, word_weights
from waypost.errors import StoreError
from waypost.pins.locator import Locator
from waypost.records.index import schema
from waypost.records.index.catalog import Catalog, in_scope
from waypost.records.views import Views, distance, pins_in
from waypost.repo.worktree import Worktree
from waypost.store.chain import NewEvent
from waypost.store.index import Postings, key_of
from waypost.store.journal import Journal
from waypost.text.words import spellings, words
from waypost.values.pin import Place
from waypost.values.record import Entry, Kind, View

# Beside the 1 that the best match of words earns.
_EXACT, _ERROR, _ON_THE_LINES, _SCOPED, _RENAMED, _USED = 100.0, 2.0, 1.0, 0.4, 0.7, 0.08
_NEIGHBOUR = 0.35  # of the score of the hit that it is linked to
_LINKED_HITS, _NEIGHBOURS = 3, 20
_SHOWN_WORDS = 6
_FEEDBACK, _REMEMBERED_USES = "used", 500


class Hit(NamedTuple):
    view: View
    reasons: tuple[str, ...]
    score: float = 0.0
    weights: Mapping[str, int] = {}  # in the record, of the query's words that it has
    named: bool = False  # by its id or its error
    placed: bool = False  # tied to one of the query's places


class Query(NamedTuple):
    text: str = ""
    places: Sequence[Place] = ()


class _Found:
    """What one search has learned so far."""

    def __init__(self, query: Query, places: list[Place]) -> None:
        self.query = query
        self.places = places
        self.as_typed = spellings(query.text)
        self.postings: dict[str, Postings] = {}
        self.renamed: dict[int, dict[str, int]] = {}  # weights of the words of pins' new names
        self.scores: Scores = {}
        self.reasons: dict[int, list[str]] = {}
        self.named: set[int] = set()
        self.in_folder: set[int] = set()
        self.cited: dict[str, View] = {}  # by comments at the places

    def add(self, entry: Entry, score: float, reason: str = "") -> int:
        key = key_of(entry.record.id)
        self.scores[key] = self.scores.get(key, 0) + score
        self.reasons.setdefault(key, []).extend(filter(None, [reason]))
        return key


class Search:
    def __init__(
        self,
        catalog: Catalog,
        views: Views,
        locator: Locator,
        tree: Worktree,
        journal: Journal,
        for_error: Callable[[str], list[Entry]],
    ) -> None:
        self._catalog = catalog
        self._views = views
        self._locator = locator
        self._tree = tree
        self._journal = journal
        self._for_error = for_error

    def find(
        self, query: str, places: Sequence[Place] = (), limit: int = 10, *, search: bool = True
    ) -> list[Hit]:
        """This checkout's records and proposals, best first. `search` is as for `Views`."""
        return self.hits(Query(query, places), limit, applies_here, search=search)

    def hits(
        self, query: Query, limit: int, wanted: Callable[[Entry], bool], *, search: bool = True
    ) -> list[Hit]:
        """Superseded and absent records are among those that `wanted` is asked about."""
        limits.require_query_within(query.text)
        places = [place for place in query.places if not self._tree.ignore.ignores(place.path)]
        found = _Found(query, [self._views.span(place) for place in places])
        self._by_index(found, max(limit, 10))
        self._by_name(found)
        self._by_new_name(found)
        self._by_place(found, search)
        self._by_proposed_place(found)
        self._by_links(found)
        self._by_use(found)
        order = sorted(found.scores, key=lambda key: (-round(found.scores[key], 9), key))
        hits: list[Hit] = []
        while order and len(hits) < limit:
            batch, order = order[: limit - len(hits)], order[limit - len(hits) :]
            views = self._views.of(filter(wanted, self._catalog.entries(batch)), search=search)
            views = [found.cited.get(view.record.id, view) for view in views]
            hits += [hit for view in views if (hit := _explained(view, found)).reasons]
        return hits

    def topic(self, text: str) -> Topic:
        """What a query is about, as this store's records would tell it."""
        asked = content_words(text)
        with self._catalog.reading() as index:
            having = {word: len(index.postings(WORD + word).keys) for word in asked}
            return Topic(having, len(index.postings(BORN).keys))

    def mark_used(self, entry: Entry) -> None:
        """It lifts the record a little among those that match, and changes nothing else."""
        self._journal.append(NewEvent("record.used", _FEEDBACK, {"id": entry.record.id}))

    def _by_index(self, found: _Found, limit: int) -> None:
        pinned_paths = [(p.path, *sorted(self._locator.origins(p.path))) for p in found.places]
        paths = dict.fromkeys(path for pinned_path in pinned_paths for path in pinned_path)
        with self._catalog.reading() as index:
            born = index.postings(BORN)
            by_word = index.present(WORD + word for word in found.as_typed)
            by_path = index.present(schema.PATH + path for path in paths)
        total = len(born.keys)
        found.postings = {term.removeprefix(WORD): lists for term, lists in by_word.items()}
        rarities = {w: ranking.rarity(len(p.keys), total) for w, p in found.postings.items()}
        found.scores = ranking.rank(
            (Clue(found.postings[word], rarity) for word, rarity in rarities.items()),
            (Clue(p, FULL_WEIGHT * log(1 + total / len(p.keys))) for p in by_path.values()),
            born,
            limit,
        )

    def _by_name(self, found: _Found) -> None:
        text = found.query.text.strip()
        names = {text.casefold(), *(w.strip(".,:;()[]`\"'") for w in text.lower().split()[:200])}
        # Inside a longer query, only a name too odd to be an ordinary word counts.
        names = {name for name in names if name == text.casefold() or "-" in name} - {""}
        for entry in self._catalog.having(
            *(p + n for n in names for p in (schema.ID, schema.ALIAS))
        ):
            reason = "exact id" if entry.record.id in names else "exact alias"
            found.named.add(found.add(entry, _EXACT, reason))
        for entry in self._for_error(text) if " " in text else ():
            whose = "attempt caused" if entry.record.kind == Kind.DEADEND else "record holds"
            found.named.add(found.add(entry, _ERROR, f"has the error that this {whose}"))

    def _by_new_name(self, found: _Found) -> None:
        """The index has the names that cards have; code may have moved or been renamed since."""
        for name, paths in self._locator.new_names().items() if found.as_typed else ():
            if found.as_typed.keys() & (set(words(name)) - set(words(" ".join(paths)))):
                for view in self._views.of(self._catalog.pinned_to(paths), search=False):
                    if any(name in (placed.path, placed.symbol) for placed in view.placements):
                        key = found.add(view.entry, _RENAMED, f"its code is now {name}")
                        weights = word_weights(view.record.title, view.record.body, name)
                        found.renamed.setdefault(key, {}).update(weights)

    def _by_place(self, found: _Found, search: bool) -> None:
        for place in found.places:
            for view in self._views.cited_in(self._tree.read(place.path)):
                if distance(view, place) is not None:
                    found.cited[view.record.id] = view
                    found.add(view.entry, _ON_THE_LINES if place.start else _SCOPED)
            if place.start is not None:
                for view in self._views.on_lines(place, search=search):
                    found.add(view.entry, _ON_THE_LINES)
            elif (self._tree.root / place.path).is_dir():
                for entry in self._views.under(place.path)[:200]:
                    found.in_folder.add(found.add(entry, _SCOPED, f"pinned in {place.path}/"))
        for entry in self._views.covering(place.path for place in found.places):
            found.add(entry, _SCOPED)

    def _by_proposed_place(self, found: _Found) -> None:
        """`Views` finds only active records at a place."""
        proposed = self._catalog.having(PROPOSED) if found.places else []
        for view in self._views.of(proposed, search=False):
            paths = [*(pin.place.path for pin in view.record.pins), *view.record.scope]
            for place in found.places:
                if place.start and distance(view, place) is not None:
                    found.add(view.entry, _ON_THE_LINES)
                elif place.path == "." or any(path.startswith(f"{place.path}/") for path in paths):
                    found.in_folder.add(found.add(view.entry, _SCOPED, f"pinned in {place.path}/"))
            if key_of(view.record.id) not in found.scores and any(_place_reasons(view, found)):
                found.add(view.entry, _SCOPED)

    def _by_links(self, found: _Found) -> None:
        top = ranking.best(found.scores, _LINKED_HITS)
        records = [e.record for e in self._catalog.entries(key for key, _ in top) if e.active]
        with self._catalog.reading() as index:
            incoming = [index.postings(schema.LINK_TO + record.id).keys for record in records]
        for record, sources in zip(records, incoming, strict=True):
            keys = [*(key_of(link.target) for link in record.links), *sources]
            new = [key for key in dict.fromkeys(keys) if key not in found.scores]
            for other in self._catalog.entries(new[:_NEIGHBOURS]):
                score = _NEIGHBOUR * min(found.scores[key_of(record.id)], 1)
                found.add(other, score, f"linked with {record.id}")

    def _by_use(self, found: _Found) -> None:
        with suppress(StoreError):
            events = self._journal.about(_FEEDBACK, last=_REMEMBERED_USES) if found.scores else []
            for id, uses in Counter(event.data["id"] for event in events).items():
                if (key := key_of(id)) in found.scores:
                    found.scores[key] *= 1 + _USED * min(uses, 3)


def applies_here(entry: Entry) -> bool:
    """Whether someone who asks is given it: an active record, or a proposal of this branch."""
    return entry.active or entry.is_proposed


def _explained(view: View, found: _Found) -> Hit:
    key = key_of(view.record.id)
    shared = {w: weight for w, lists in found.postings.items() if (weight := lists.weight(key))}
    placed = list(dict.fromkeys(_place_reasons(view, found)))
    reasons = [*found.reasons.get(key, ()), *placed[:3]]
    if shared:
        rarest = sorted(shared, key=lambda word: len(found.postings[word].keys))
        as_typed = list(dict.fromkeys(found.as_typed[word] for word in rarest))
        reasons.append(f"words: {', '.join(as_typed[:_SHOWN_WORDS])}")
    weights = found.renamed.get(key, {}) | shared
    is_placed = bool(placed) or key in found.in_folder
    return Hit(view, tuple(reasons), found.scores[key], weights, key in found.named, is_placed)


def _place_reasons(view: View, found: _Found) -> Iterable[str]:
    for place in found.places:
        if distance(view, place) is not None:
            yield f"pinned at {place}"
        elif pins_in(view, place.path):
            yield f"pinned elsewhere in {place.path}"
        elif in_scope(view.entry, place.path):
            yield f"scoped to {place.path}"
        elif any(place.path.startswith(f"{pin.place.path}/") for pin in view.record.pins):
            yield f"pinned to a folder of {place.path}"
