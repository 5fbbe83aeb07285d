"""Ties from a shared record to one that only this person has.

They cannot stand on the card, so the journal holds them, and the index puts the two together. They
move to the card when the other record is shared.
"""

from collections.abc import Container
from typing import NamedTuple

from waypost.store.chain import NewEvent
from waypost.store.journal import Journal
from waypost.values.record import Link, Record

HELD, SUBJECT = "record.ties", "ties"  # data: id, links, acknowledged


class Ties(NamedTuple):
    links: tuple[Link, ...] = ()
    acknowledged: tuple[str, ...] = ()

    @property
    def targets(self) -> set[str]:
        return {*(link.target for link in self.links), *self.acknowledged}

    def added_to(self, record: Record) -> Record:
        return record._replace(
            links=tuple(dict.fromkeys((*record.links, *self.links))),
            acknowledged=tuple(dict.fromkeys((*record.acknowledged, *self.acknowledged))),
        )

    def taken_from(self, record: Record) -> Record:
        return record._replace(
            links=tuple(link for link in record.links if link not in self.links),
            acknowledged=tuple(id for id in record.acknowledged if id not in self.acknowledged),
        )

    def besides(self, record: Record) -> "Ties":
        """Those that the record does not have."""
        return Ties(
            tuple(link for link in self.links if link not in record.links),
            tuple(id for id in self.acknowledged if id not in record.acknowledged),
        )

    def to(self, ids: Container[str]) -> "Ties":
        return Ties(
            tuple(link for link in self.links if link.target in ids),
            tuple(id for id in self.acknowledged if id in ids),
        )

    def event(self, id: str) -> NewEvent:
        return NewEvent(HELD, SUBJECT, {"id": id, **self._asdict()})


NO_TIES = Ties()


def held_ties(journal: Journal) -> dict[str, Ties]:
    """By the id of the shared record."""
    last = {event.data["id"]: event.data for event in journal.about(SUBJECT)}
    return {
        id: Ties(tuple(map(Link._make, data["links"])), tuple(data["acknowledged"]))
        for id, data in last.items()
    }
