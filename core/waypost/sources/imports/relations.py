"""How imported records stand to each other and to the store: cycles and dangling links."""

from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from waypost.records.graph import ACYCLIC
from waypost.records.record import Link, Record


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
