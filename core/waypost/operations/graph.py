"""How records are linked."""

from waypost.operations.base import operation
from waypost.project import Project
from waypost.records.graph import MAX_NODES, Edge, Graph, graph_around, whole_graph

__all__ = ["MAX_NODES", "Edge", "Graph", "graph"]


@operation
def graph(project: Project, id: str | None = None) -> Graph:
    """What one record is connected to, or with no id, every record that has a link."""
    catalog = project.catalog
    return graph_around(catalog.find(id), catalog) if id else whole_graph(catalog)
