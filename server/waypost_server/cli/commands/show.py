"""`show`, `list` and `graph`: reading records."""

import re
from collections import defaultdict
from collections.abc import Iterator

from waypost.operations.document import document
from waypost.operations.show import Details, ListRequest, ShowRequest, details, graph, list_records
from waypost.present.records import RELATION_BACKWARDS, headline
from waypost.values.graph import MAX_NODES, Graph
from waypost.values.record import STATUSES, AuditEntry, Authority, Status, View
from waypost_server.cli import cards
from waypost_server.cli.command import PLACE_HELP, RECORD, Call, Reply, arg, command, flag, many
from waypost_server.cli.terminal import bold, dim, red

_MAX_DEPTH = 40


@command(
    RECORD,
    flag("--history", "who did what, and the text that each edit replaced"),
    examples=["waypost show k3f9", "waypost show k3f9 --history"],
)
def show(call: Call) -> Reply:
    found = details(call.project, ShowRequest(call.args.id, call.args.history))
    return Reply(found.to_json(), _in_full(call, found))


def _in_full(call: Call, found: Details) -> Iterator[str]:
    entry, text = found.view.entry, found.view.record.body
    if entry.authority == Authority.SOURCE:  # its body is cut for agents
        text = document(call.project, entry).written.text.strip("\n")
    yield from cards.full(found.view, text)
    if found.changes:
        yield from ("", bold("What changed since it was verified"))
        yield from (line for diff in found.changes for line in cards.coloured(diff))
    if tried := found.attempt:
        yield from ("", bold(tried.caption), *cards.coloured(tried.short))
    if found.linked_from:
        yield from ("", bold("Linked from"))
        yield from (f"  {link.target} {dim(link.relation)}" for link in found.linked_from)
    yield from _suggestions(found.view, list(map(str, found.suggested_pins or ())))
    if found.history is not None:
        yield from ("", bold("History"), *(line for step in found.history for line in _step(step)))


def _suggestions(view: View, places: list[str]) -> Iterator[str]:
    if places:
        yield from ("", bold("Suggested pins") + dim(f"  (waypost pin {view.record.id} PLACE)"))
        yield from (f"  {place}" for place in places)


def _step(step: AuditEntry) -> Iterator[str]:
    through = f"{step.channel} {step.commit[:10]}" if step.commit else step.channel
    yield f"  {dim(step.time)}  {step.actor or 'someone'} {step.action} {dim(f'({through})')}"
    for field, text in (step.replaced or {}).items():
        yield dim(f"      the {field} had been:")
        yield from (f"        {line}".rstrip() for line in text.split("\n"))


@command(
    arg("--kind", metavar="K", help="only this kind"),
    arg("--status", metavar="S", help=f"only one of {', '.join(STATUSES)}"),
    many("--tag", "T", "only those with this tag"),
    many("--at", "PLACE", f"only those about a folder or {PLACE_HELP}"),
    examples=[
        "waypost list",
        "waypost list --kind deadend --status verified",
        "waypost list --tag payments --at src/pay",
    ],
)
def list_(call: Call) -> Reply:
    args = call.args
    request = ListRequest(args.kind, args.status, args.tag, call.asked_about(args.at))
    found = list_records(call.project, request)
    for problem in found.problems:
        call.warn(str(problem))
    is_filtered = args.kind or args.status or args.tag or args.at
    empty = "No record matches." if is_filtered else "No records yet. Try `waypost add --help`."
    lines = (line for view in found.records for line in cards.brief(view))
    return Reply(found.to_json(), lines if found.records else empty)


@command(
    arg("id", metavar="ID", nargs="?", help="only what this record is connected to"),
    arg("--format", choices=["tree", "mermaid", "json"], default="tree"),
    examples=["waypost graph k3f9", "waypost graph --format mermaid"],
)
def graph_(call: Call) -> Reply:
    linked = graph(call.project, call.args.id)
    found = linked.graph
    call.json |= call.args.format == "json"
    if found.truncated:
        call.warn(f"Only the nearest {MAX_NODES} records are shown.")
    if call.args.format == "mermaid":
        return Reply(linked.to_json(), _mermaid(found))
    empty = "No links yet. Make one with `waypost link ID RELATION ID`."
    return Reply(
        linked.to_json(), _Tree(found).lines(rooted=bool(call.args.id)) if found.nodes else empty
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
