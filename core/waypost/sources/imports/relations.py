"""How imported records stand to each other and to the store: twins, cycles and dangling links."""

from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from rapidfuzz import fuzz, process

from waypost.records.graph import ACYCLIC
from waypost.records.index.schema import plain_words
from waypost.records.record import Link, Record
from waypost.records.write.duplicates import says_the_same

# Comparing this many pairs of titles takes about half a second. Past it, twins have the same words.
_CLOSE_COMPARISONS = 5_000_000
# Only narrows the search: `says_the_same` decides.
_WORTH_A_LOOK = 75


def twins(new: Sequence[Record], old: Sequence[Record]) -> dict[str, str]:
    """The id of each new record's twin, in the store or earlier in the import."""
    records = [*old, *new] if new else []
    titles = [" ".join(sorted(plain_words(record.title))) for record in records]
    close = len(new) * len(records) <= _CLOSE_COMPARISONS
    first: dict[str, int] = {}
    found = {}
    for number, (record, title) in enumerate(zip(records, titles, strict=True)):
        near = [first.setdefault(title, number)]
        if number < len(old) or not title:
            continue
        if close:
            best = process.extract(
                title, titles[:number], scorer=fuzz.ratio, score_cutoff=_WORTH_A_LOOK, limit=3
            )
            near += [index for _, _, index in best]
        if twin := next((records[n] for n in near if says_the_same(record, records[n])), None):
            found[record.id] = twin.id
    return found


def closing_links(new: Sequence[Record], old: Sequence[Record]) -> Iterator[tuple[str, Link]]:
    """The links of new records to leave out so that they close no cycle, each with its source."""
    for relation in ACYCLIC:
        targets = {r.id: r.targets(relation) for r in (*old, *new) if r.links}
        new_ids = {record.id for record in new}
        while cycle := _cycle(targets):
            source, target = max(cycle, key=lambda edge: (edge[0] in new_ids, edge))
            targets[source].remove(target)
            if source in new_ids:
                yield source, Link(relation, target)


def _cycle(targets: Mapping[str, list[str]]) -> list[tuple[str, str]]:
    try:
        TopologicalSorter(targets).prepare()
    except CycleError as error:
        route = error.args[1]  # each is a target of the next
        return list(zip(route[1:], route, strict=False))
    return []
