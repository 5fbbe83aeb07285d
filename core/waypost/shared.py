"""The project as the team has it, from which every output that leaves is made.

A question is asked of a project that has no journal, and cannot read what git ignores. So nothing
has to be filtered out of an answer, and a new output needs no rule of its own.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Final, Generic, TypeVar

from waypost.layout import CARDS
from waypost.privacy.ignore import IgnoreRules
from waypost.project import Project
from waypost.records.card import files
from waypost.records.gate import Gate
from waypost.records.index import authority, schema
from waypost.records.index.catalog import Catalog
from waypost.repo.worktree import Worktree
from waypost.store.journal import Journal
from waypost.values.record import Authority, Entry, Problem, Record, Sourced

T = TypeVar("T")


class Shared(Generic[T]):
    """An answer that has passed the gate. Whatever writes for other people takes only this."""

    def __init__(self, project: Project, question: Callable[[Project], T]) -> None:
        project.refresh()
        self.value: Final = question(_TeamProject(project))


class _TeamProject(Project):
    def __init__(self, whole: Project) -> None:
        super().__init__(whole.layout, channel=whole.channel, progress=whole.progress)
        gate = Gate(whole.tree, whole.catalog)
        self.git, self.cache = whole.git, whole.cache
        self.tree = Worktree(whole.root, whole.git, _TeamRules(whole.tree.ignore, gate))
        self.catalog = _TeamCatalog(whole.catalog, gate, self._read_sources)

    def refresh(self, *, sweep: bool = False) -> str:
        return self.catalog.version

    def reload_settings(self) -> None:
        """It lasts for one question."""

    @cached_property
    def journal(self) -> Journal:
        raise AssertionError("The journal is one person's own.")


class _TeamRules(IgnoreRules):
    """Waypost's ignore rules, and git's."""

    def __init__(self, rules: IgnoreRules, gate: Gate) -> None:
        super().__init__()
        self._rules = rules
        self._gate = gate

    def ignores(self, path: str) -> bool:
        return self._rules.ignores(path) or path in self._gate.git_ignores


class _TeamCatalog(Catalog):
    """The same index, in which only what the gate admits is found."""

    def __init__(self, whole: Catalog, gate: Gate, read_sources: Callable[[], Sourced]) -> None:
        super().__init__(whole.inputs)
        self._whole = whole
        self._gate = gate
        self._read_sources = read_sources

    @property
    def version(self) -> str:
        return f"{self._whole.version} shared"

    def entries(self, keys: Iterable[int]) -> list[Entry]:
        found = (self._as_the_team_has_it(entry) for entry in self._whole.entries(keys))
        return self._gate.cleared(list(filter(None, found)))

    def ids(self) -> list[str]:
        return [entry.record.id for entry in self.get_many(self._whole.ids())]

    def problems(self) -> list[Problem]:
        return [problem for problem in self._whole.problems() if self._gate.takes(problem.path)]

    def _as_the_team_has_it(self, entry: Entry) -> Entry | None:
        """An ignored ADR may say that it supersedes another, and an ignored card may add to one."""
        if entry.authority != Authority.SOURCE or self._sources is None:
            return entry
        id = entry.record.id
        is_shared = self._gate.takes(f"{CARDS}/{id}.md")
        card = files.read_card(self.inputs.root, f"{id}.md") if is_shared else None
        source = self._sources.get(id)
        return source and authority.entry_for(id, card, source, lambda: None)

    @cached_property
    def _sources(self) -> dict[str, Record] | None:
        """The ADRs without what git ignores. None if that would change nothing."""
        adrs = self._whole.having(schema.AUTHORITY + Authority.SOURCE)
        paths = (path for e in adrs for path in (e.path or "", f"{CARDS}/{e.record.id}.md"))
        if not any(path in self._gate.git_ignores for path in paths):
            return None
        return {record.id: record for record in self._read_sources().records}
