"""The one gate for whatever may reach other people. It admits what git tracks or would take.

A card passes it as it is written (`write/clearance.py`). Every other output is made from a project
that holds nothing else (`shared.py`).
"""

import re
from collections.abc import Container, Iterable

from waypost.records.index.catalog import Catalog
from waypost.repo.git.ignored import GitIgnored
from waypost.repo.worktree import Worktree
from waypost.values.record import Authority, Entry, Record

_MINTED_ID = r"(?<![\w.-])[a-z0-9][a-z0-9._-]{0,72}-[0-9a-z]{6}(?![\w-])"
_IN_PLACE_OF_AN_ID = "a private record"


class Gate:
    """It remembers what git said, so make one for each piece of work."""

    def __init__(self, tree: Worktree, catalog: Catalog) -> None:
        self._tree = tree
        self._catalog = catalog
        self.git_ignores = GitIgnored(tree.git)

    def takes(self, path: str) -> bool:
        """Whether a file's content may leave."""
        real = self._tree.file(path)
        names = (path, real.relative_to(self._tree.root).as_posix()) if real else ()
        return bool(names) and not any(name in self.git_ignores for name in names)

    def admits(self, entry: Entry) -> bool:
        """Whether the team has the record, or will with the next commit."""
        return entry.path is not None and self.takes(entry.path)

    def hidden_among(self, ids: Iterable[str]) -> dict[str, Entry]:
        """The records that only this person has. An id spells a title, so it may not leave either.

        One that was shared on another branch is not among them.
        """
        entries = self._catalog.get_many(ids)
        return {
            entry.record.id: entry
            for entry in entries
            if entry.authority != Authority.ABSENT and not self.admits(entry)
        }

    def without_hidden_ids(self, text: str) -> str:
        return _unnamed(text, self.hidden_among(set(re.findall(_MINTED_ID, text))))

    def cleared(self, entries: list[Entry]) -> list[Entry]:
        """Those that may leave, without a trace of any that may not."""
        admitted = list(filter(self.admits, entries))
        hidden = self.hidden_among(id for entry in admitted for id in named_by(entry.record))
        return [e._replace(record=_without(e.record, hidden)) if hidden else e for e in admitted]


def named_by(record: Record) -> set[str]:
    """Whatever in a record may be another record's id."""
    return {*(link.target for link in record.links), *record.acknowledged, *ids_in_text(record)}


def ids_in_text(record: Record) -> set[str]:
    texts = (record.title, record.body, record.status_reason, record.unknown, record.confirmed)
    lists = (*record.tags, *record.aliases, *record.when, *record.errors, *record.patterns)
    return set(re.findall(_MINTED_ID, "\n".join((*texts, *lists)))) - {record.id}


def _unnamed(text: str, hidden: Container[str]) -> str:
    return re.sub(_MINTED_ID, lambda id: _IN_PLACE_OF_AN_ID if id[0] in hidden else id[0], text)


def _without(record: Record, hidden: Container[str]) -> Record:
    def unnamed(text: str) -> str:
        return _unnamed(text, hidden)

    return record._replace(
        title=unnamed(record.title),
        body=unnamed(record.body),
        status_reason=unnamed(record.status_reason),
        unknown=unnamed(record.unknown),
        confirmed=unnamed(record.confirmed),
        tags=tuple(map(unnamed, record.tags)),
        aliases=tuple(map(unnamed, record.aliases)),
        when=tuple(map(unnamed, record.when)),
        errors=tuple(map(unnamed, record.errors)),
        patterns=tuple(map(unnamed, record.patterns)),
        links=tuple(link for link in record.links if link.target not in hidden),
        acknowledged=tuple(id for id in record.acknowledged if id not in hidden),
    )
