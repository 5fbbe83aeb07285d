"""Which records a request is about, before any budget applies."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from waypost.context.relevance import Match, Topic
from waypost.context.search import Hit, Query, Search, applies_here
from waypost.context.terms import BORN, heading, is_searchable
from waypost.privacy.globs import glob_regex
from waypost.records.flags import contradicting
from waypost.records.graph import successors
from waypost.records.index import schema
from waypost.records.index.catalog import Catalog
from waypost.records.views import Views
from waypost.repo.worktree import Worktree
from waypost.text.words import words
from waypost.values.manifest import Excluded
from waypost.values.pin import Place
from waypost.values.record import MAP_KINDS, Entry, Kind, View
from waypost.values.request import Request

# In a store this small, every match is looked at, so the count of those left out is exact.
_SMALL_STORE = 100
_OVERVIEW = 40
# A decision brings what it rests on and what it turned down: this many records, two links deep.
_NEEDED = ("depends-on", "supported-by", "rejected-alternative")
_SUBGRAPH, _SUBGRAPH_DEPTH = 4, 2

# Unasked, this many records at most, each with this share of the best one's evidence.
_UNASKED_RECORDS, _NEAR_THE_BEST = 3, 0.75
# Weighing a record takes 0.4 ms, and none of the clear ones has ranked lower than this.
_WEIGHED = 20
# Words alone must earn this share of the best hit's score.
_WORTH_SAYING = 0.3
# A record that is no answer by itself needs this share of the best one's evidence.
_BESIDE_THE_BEST = 0.33
# Records that share one word are given only for want of better, and only this many.
_ONE_WORD_RECORDS = 3
_NEAR_MISSES = 3


class Gathered(NamedTuple):
    hits: list[Hit]  # the most relevant first
    excluded: list[Excluded]
    cut_short: bool = False  # whether more records may match than were looked at
    by_place_alone: bool = False  # whether places found records, and words found none
    near_misses: Sequence[View] = ()  # if words found none, those that came closest


class Gatherer:
    def __init__(self, search: Search, catalog: Catalog, views: Views, tree: Worktree) -> None:
        self._search = search
        self._catalog = catalog
        self._views = views
        self._tree = tree

    @property
    def has_project(self) -> bool:
        return any(entry.active for entry in self._catalog.having(schema.KIND + Kind.PROJECT))

    def places_in(self, glob: str) -> list[Place]:
        regex = glob_regex(glob)
        return [Place(path) for path in self._catalog.pinned_paths() if re.match(regex, path)]

    def gather(self, query: Query, request: Request, scenario: str, most: int) -> Gathered:
        if self._catalog.count(BORN) <= _SMALL_STORE:
            most = _SMALL_STORE + 1
        wanted = _may_come_unasked if request.strict else is_searchable
        hits = self._search.hits(query, most, wanted, search=False)
        topic = self._search.topic(query.text)
        chosen, matches_task, near = (
            unasked(hits, topic) if request.strict else asked(hits, topic, query.text)
        )
        ids = {hit.view.record.id for hit in chosen}
        weak = (hit.view for hit in hits if hit.view.record.id not in ids)
        found = Gathered(
            [],
            [Excluded(view.record.id, "weak-match") for view in weak if applies_here(view.entry)],
            cut_short=len(hits) == most and hits[-1].view.record.id in ids,
            by_place_alone=bool(chosen and query.text) and not matches_task,
            near_misses=[hit.view for hit in near if applies_here(hit.view.entry)],
        )
        for hit in chosen:
            self._admit(hit, found)
        if scenario in ("exploration", "handoff") and not request.strict:
            found.hits.extend(self._overview(scenario, asked=bool(query.text or query.places)))
        found = self._filtered(found, request)
        return found if request.strict else found._replace(hits=self._searched(found.hits))

    def _searched(self, hits: list[Hit]) -> list[Hit]:
        """Looking through the tree is slow, so it is done only before calling a pin lost."""
        astray = (hit.view for hit in hits if not all(at.path for at in hit.view.placements))
        found = {view.record.id: view for view in self._views.of(view.entry for view in astray)}
        return [hit._replace(view=found.get(hit.view.record.id, hit.view)) for hit in hits]

    def _admit(self, hit: Hit, found: Gathered) -> None:
        entry, id = hit.view.entry, hit.view.record.id
        if not entry.present:
            found.excluded.append(Excluded(id, "not-in-this-checkout"))
        elif applies_here(entry):
            found.hits.extend([hit, *(self._subgraph(entry) if hit.view.linked else ())])
        else:
            found.excluded.append(Excluded(id, "superseded"))
            for view in self._views.of(successors(id, self._catalog), search=False):
                successor = Hit(view, (f"supersedes {id}", *hit.reasons), hit.score)
                found.hits.extend([successor, *self._subgraph(view.entry)])

    def _subgraph(self, entry: Entry) -> list[Hit]:
        reasons: dict[str, tuple[Entry, str]] = {}
        for other in contradicting(entry.record, self._catalog)[:_SUBGRAPH]:
            reasons[other.record.id] = other, f"contradicts {entry.record.id}"
        frontier = [entry] if entry.record.kind == Kind.DECISION else []
        for _ in range(_SUBGRAPH_DEPTH):
            links = [(e, link) for e in frontier for link in e.record.links if link[0] in _NEEDED]
            frontier = []
            for source, (relation, target) in links:
                for other in self._standing_for(target) if len(reasons) < _SUBGRAPH else ():
                    frontier.append(other)
                    reason = f"{source.record.id} {relation} {target}"
                    reasons.setdefault(other.record.id, (other, reason))
        views = self._views.of((e for e, _ in reasons.values()), search=False) if reasons else []
        return [Hit(view, (reasons[view.record.id][1],)) for view in views]

    def _standing_for(self, id: str) -> list[Entry]:
        entry = self._catalog.get(id)
        return [entry] if entry and entry.active else successors(id, self._catalog)

    def _overview(self, scenario: str, *, asked: bool) -> list[Hit]:
        kinds = MAP_KINDS if scenario == "exploration" else MAP_KINDS[:1]
        hits = []
        for kind in (*kinds, *([Kind.DECISION] if scenario == "exploration" and not asked else [])):
            active = [entry for entry in self._catalog.having(schema.KIND + kind) if entry.active]
            newest = sorted(active, key=lambda entry: entry.record.created, reverse=True)[
                :_OVERVIEW
            ]
            reason = "a recent decision" if kind == Kind.DECISION else "part of the project's map"
            hits += [Hit(view, (reason,)) for view in self._views.of(newest)]
        return hits

    def _filtered(self, found: Gathered, request: Request) -> Gathered:
        kept: dict[str, Hit] = {}
        excluded = {item.id: item for item in found.excluded}
        for hit in found.hits:
            id = hit.view.record.id
            if id in request.without:
                excluded[id] = Excluded(id, "already-delivered")
            elif not _may_concern(hit.view, request.scope):
                excluded[id] = Excluded(id, "out-of-scope")
            else:
                earlier = kept.setdefault(id, hit)
                kept[id] = earlier._replace(
                    reasons=(*dict.fromkeys(earlier.reasons + hit.reasons),)
                )
                excluded.pop(id, None)
        near = [view for view in found.near_misses if _may_concern(view, request.scope)]
        near = [view for view in near if view.record.id not in {*kept, *request.without}]
        return found._replace(
            hits=list(kept.values()),
            excluded=list(excluded.values()),
            near_misses=near[:_NEAR_MISSES],
        )


def _may_come_unasked(entry: Entry) -> bool:
    return is_searchable(entry) and not entry.is_proposed


def _may_concern(view: View, glob: str | None) -> bool:
    """A record that is tied to no path concerns them all."""
    if not glob:
        return True
    pins = zip(view.record.pins, view.placements, strict=True)
    paths = [placed.path or pin.place.path for pin, placed in pins]
    if any(re.match(glob_regex(glob), form) for path in paths for form in (path, f"{path}/")):
        return True
    folder = schema.literal_folder(glob) + "/"
    scopes = [schema.literal_folder(own) + "/" for own in view.record.scope]
    overlaps = (
        "/" in (own, folder) or own.startswith(folder) or folder.startswith(own) for own in scopes
    )
    return any(overlaps) or not (paths or scopes)


class Chosen(NamedTuple):
    hits: list[Hit]
    matches_task: bool  # false if only their places, or nothing, brought them
    near_misses: Sequence[Hit] = ()


def unasked(hits: Sequence[Hit], topic: Topic) -> Chosen:
    """What the prompt names, then the few records that clearly bear on it."""
    matches = ((_match(hit, topic), hit) for hit in hits[:_WEIGHED] if not hit.named)
    clear = [(match.evidence, hit) for match, hit in matches if match.is_clear]
    clear.sort(key=lambda pair: -pair[0])
    best = [hit for evidence, hit in clear if evidence >= _NEAR_THE_BEST * clear[0][0]]
    chosen = [*(hit for hit in hits if hit.named), *best[:_UNASKED_RECORDS]]
    return Chosen(chosen, bool(chosen))


def asked(hits: Sequence[Hit], topic: Topic, query: str) -> Chosen:
    """What the request names or points at, and what probably bears on its words, in order.

    Likely matches go only with a record that answers. Without one, they are near misses.
    """
    floor = _WORTH_SAYING * min(max((hit.score for hit in hits), default=0), 1)
    worthy = {
        number: hit
        for number, hit in enumerate(hits)
        if hit.score >= floor or (number < _WEIGHED and topic.may_fill_a_paragraph(hit.weights))
    }
    likely: dict[int, Match] = {}
    is_answered = any(hit.named for hit in hits)
    if len(words(query)) == 1:
        by_words = {number for number, hit in worthy.items() if topic.shared(hit.weights)}
        is_answered |= any(
            not topic.is_routine or _match(hits[number], topic).is_named for number in by_words
        )
    else:
        weighed = ((number, _match(hit, topic)) for number, hit in worthy.items())
        likely = {number: match for number, match in weighed if match.is_likely}
        by_words = _without_padding(likely)
        is_answered |= any(match.is_answer for match in likely.values())
    given = by_words if is_answered else set()
    chosen = {n: hit for n, hit in enumerate(hits) if hit.named or hit.placed or n in given}
    near_misses = sorted(by_words - given, key=lambda n: -likely.get(n, Match()).evidence)
    return Chosen(_by_evidence(chosen, likely), is_answered, [hits[n] for n in near_misses])


def _by_evidence(hits: Mapping[int, Hit], likely: Mapping[int, Match]) -> list[Hit]:
    """Those that words alone brought are scored by their evidence, and the best of them leads.

    Search ranks a long record low when only one of its paragraphs matches.
    """
    weighed = [n for n, hit in hits.items() if n in likely and not (hit.named or hit.placed)]
    if not weighed:
        return list(hits.values())
    best = max(weighed, key=lambda number: likely[number].evidence)
    unit = hits[weighed[0]].score / likely[best].evidence
    scored = {n: hits[n]._replace(score=unit * likely[n].evidence) for n in weighed}
    order = sorted(hits, key=lambda n: (weighed[0], 0) if n == best else (n, 1))
    return [scored.get(number, hits[number]) for number in order]


def _without_padding(likely: Mapping[int, Match]) -> set[int]:
    one_word = [number for number, match in likely.items() if match.shared == 1]
    floor = _BESIDE_THE_BEST * max((match.evidence for match in likely.values()), default=0)
    better = {n for n, m in likely.items() if m.shared > 1 and (m.is_answer or m.evidence >= floor)}
    kept = [number for number in one_word if likely[number].is_answer or not better]
    return better.union(kept[:_ONE_WORD_RECORDS])


def _match(hit: Hit, topic: Topic) -> Match:
    record = hit.view.record
    symbols = (placed.symbol or "" for placed in hit.view.placements)
    title = " ".join((heading(record), *symbols))
    return topic.match(hit.weights, title, record.body, record.when)
