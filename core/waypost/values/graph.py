"""How records are linked."""

from typing import Any, NamedTuple

from waypost.values.record import Entry

MAX_NODES = 200


class Edge(NamedTuple):
    source: str
    relation: str
    target: str


class Graph(NamedTuple):
    nodes: dict[str, Entry]
    edges: list[Edge]  # a dangling edge's target is not among the nodes
    truncated: bool = False

    def to_json(self) -> dict[str, Any]:
        records = (entry.record for entry in self.nodes.values())
        return {
            "nodes": [
                {"id": r.id, "kind": r.kind, "title": r.title, "status": r.status} for r in records
            ],
            "edges": [e._asdict() | {"dangling": e.target not in self.nodes} for e in self.edges],
            "truncated": self.truncated,
        }
