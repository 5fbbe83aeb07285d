"""`graph`: how records are linked, as a tree, Mermaid or JSON."""

import re
from collections import defaultdict
from collections.abc import Iterator

from waypost.operations.graph import MAX_NODES, Graph, graph
from waypost.records.record import Status
from waypost.records.text import RELATION_BACKWARDS, headline
from waypost_server.cli import cards
from waypost_server.cli.command import Call, Reply, arg, command
from waypost_server.cli.terminal import dim, red

_MAX_DEPTH = 40


@command(
    arg("id", metavar="ID", nargs="?", help="only what this record is connected to"),
    arg("--format", choices=["tree", "mermaid", "json"], default="tree"),
    examples=["waypost graph k3f9", "waypost graph --format mermaid"],
)
def graph_(call: Call) -> Reply:
    found = graph(call.project, call.args.id)
    call.json |= call.args.format == "json"
    if found.truncated:
        call.warn(f"Only the nearest {MAX_NODES} records are shown.")
    if call.args.format == "mermaid":
        return Reply(found.to_json(), _mermaid(found))
    empty = "No links yet. Make one with `waypost link ID RELATION ID`."
    return Reply(
        found.to_json(), _Tree(found).lines(rooted=bool(call.args.id)) if found.nodes else empty
    )


class _Tree:
    """Each link is drawn once, under the end that is reached first."""

    def __init__(self, found: Graph) -> None:
        self._graph = found
        self._shown: set[str] = set()
        self._drawn: set[int] = set()
        self._edges: dict[str, list[tuple[int, str, str]]] = defaultdict(list)
        for number, (source, relation, target) in enumerate(found.edges):
            self._edges[source].append((number, relation, target))
        for number, (source, relation, target) in enumerate(found.edges):
            self._edges[target].append((number, RELATION_BACKWARDS[relation], source))

    def lines(self, *, rooted: bool) -> Iterator[str]:
        targets = set() if rooted else {edge.target for edge in self._graph.edges}
        for id in sorted(self._graph.nodes, key=targets.__contains__):
            if id not in self._shown:
                yield self._label(id)
                yield from self._below(id, "")

    def _below(self, id: str, indent: str) -> Iterator[str]:
        self._shown.add(id)
        edges = [edge for edge in self._edges[id] if edge[0] not in self._drawn]
        self._drawn.update(number for number, _, _ in edges)
        for position, (_, relation, other) in enumerate(edges, 1):
            fork, stem = ("└─ ", "   ") if position == len(edges) else ("├─ ", "│  ")
            yield f"{indent}{fork}{dim(relation)} {self._label(other)}"
            if other not in self._shown and len(indent) < 3 * _MAX_DEPTH:
                yield from self._below(other, indent + stem)

    def _label(self, id: str) -> str:
        entry = self._graph.nodes.get(id)
        return f"{cards.heading(entry.record)} {dim(id)}" if entry else f"{id} {red('(dangling)')}"


def _mermaid(found: Graph) -> Iterator[str]:
    ids = dict.fromkeys([*found.nodes, *(edge.target for edge in found.edges)])
    names = {id: f"n{number}" for number, id in enumerate(ids)}
    yield "flowchart LR"
    for id, name in names.items():
        record = found.nodes[id].record if id in found.nodes else None
        label = headline(record) if record else f"{id} (dangling)"
        label += f" ({record.status})" if record and record.status != Status.VERIFIED else ""
        yield f'  {name}["{_escaped(label)}"]'
    for source, relation, target in found.edges:
        yield f"  {names[source]} -->|{relation}| {names[target]}"


def _escaped(text: str) -> str:
    return re.sub(r"[^\w .,:()'/-]", lambda mark: f"#{ord(mark[0])};", text)
