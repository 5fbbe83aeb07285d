"""The links between records, as a graph."""

from collections import deque
from collections.abc import Iterable

from waypost.errors import InputError
from waypost.records.index.catalog import Catalog
from waypost.values.graph import MAX_NODES, Edge, Graph
from waypost.values.record import Entry, Link

ACYCLIC = ("supersedes", "depends-on")


def refuse_cycle(source: str, link: Link, catalog: Catalog) -> None:
    if link.target == source:
        raise InputError("cycle", f"{source} cannot link to itself.", "Name another record.")
    if link.relation not in ACYCLIC:
        return
    routes, waiting = {link.target: [source, link.target]}, deque([link.target])
    while waiting:
        entry = catalog.get(id := waiting.popleft())
        for target in entry.record.targets(link.relation) if entry else ():
            if target == source:
                route = " → ".join([*routes[id], source])
                message = f"That would make a cycle of {link.relation}: {route}."
                raise InputError("cycle", message, "Unlink one first.")
            if target not in routes:
                routes[target] = [*routes[id], target]
                waiting.append(target)


def successors(id: str, catalog: Catalog) -> list[Entry]:
    """The active records that stand in this one's place, however many steps later."""
    found, seen, waiting = [], {id}, deque([id])
    while waiting:
        for entry in catalog.linking_to(waiting.popleft(), "supersedes"):
            if entry.record.id not in seen:
                seen.add(entry.record.id)
                found.append(entry) if entry.active else waiting.append(entry.record.id)
    return found


def whole_graph(catalog: Catalog) -> Graph:
    """Every record of this checkout that has a link."""
    present = {entry.record.id: entry for entry in catalog.all() if entry.present}
    edges = _edges(present.values())
    linked = {id for edge in edges for id in (edge.source, edge.target)}
    return Graph({id: entry for id, entry in present.items() if id in linked}, edges)


def graph_around(start: Entry, catalog: Catalog) -> Graph:
    """What the record is connected to in either direction, nearest first."""
    nodes, waiting = {start.record.id: start}, deque([start])
    beyond: set[str] = set()
    while waiting:
        record = waiting.popleft().record
        neighbours = [catalog.get(link.target) for link in record.links]
        for entry in (*neighbours, *catalog.linking_to(record.id)):
            if entry is None or not entry.present or entry.record.id in nodes:
                continue
            if len(nodes) < MAX_NODES:
                nodes[entry.record.id] = entry
                waiting.append(entry)
            else:
                beyond.add(entry.record.id)
    edges = [edge for edge in _edges(nodes.values()) if edge.target not in beyond]
    return Graph(nodes, edges, bool(beyond))


def _edges(entries: Iterable[Entry]) -> list[Edge]:
    return [Edge(entry.record.id, *link) for entry in entries for link in entry.record.links]
