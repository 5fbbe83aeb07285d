"""Records that say the same. Whether two do never depends on how many others there are."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain
from math import ceil
from sys import intern

from waypost.records.index.catalog import Catalog
from waypost.records.index.schema import plain_words
from waypost.records.write import duplicates
from waypost.store.cache import Cache
from waypost.values.pin import Pin, Place
from waypost.values.record import Authority, Entry, Record
from waypost.version import VERSION

# Titles that read alike share at least this much of their words' beginnings.
_SAME_STEMS, _STEM_CHARS = 0.65, 4
# Each further word that is looked up spares more comparisons than it costs, up to about this many.
_SPARE_WORDS = 2


def twins(catalog: Catalog, cache: Cache) -> dict[str, str]:
    """For each lasting record that repeats an older one, by id in order, the id of that one."""

    def compute() -> dict[str, str]:
        entries = (entry for batch in catalog.batches() for entry in batch if entry.is_lasting)
        aged = sorted((_age(entry), _compared(entry.record)) for entry in entries)
        return _twins_among([record for _, record in aged])

    return cache.remember("twins", f"{VERSION} {catalog.version}", compute)


def _compared(record: Record) -> Record:
    """Only what is compared, which is half of its size."""
    pins = tuple(Pin(Place(intern(pin.place.path))) for pin in record.pins)
    return Record(record.id, record.kind, record.title, record.body, pins=pins, links=record.links)


def _twins_among(oldest_first: Iterable[Record]) -> dict[str, str]:
    first: dict[str, Record] = {}
    claims: dict[object, list[Record]] = defaultdict(list)
    found = []
    for record in oldest_first:
        words = plain_words(record.title)
        if (twin := first.setdefault(" ".join(words), record)) is record:
            claims[duplicates.decisive(words)].append(record)
        else:
            found.append((twin, record))
    for records in claims.values():
        found += [(records[old], records[new]) for old, new in _reworded(records)]
    older = {new.id: old.id for old, new in reversed(found) if not _are_related(old, new)}
    return dict(sorted(older.items()))


def _reworded(records: Sequence[Record]) -> Iterator[tuple[int, int]]:
    """Pairs of positions, the lower first: like titles, then texts that add next to nothing."""
    if len(records) < 2:
        return
    titles = [_compact(plain_words(record.title)) for record in records]

    def says_the_same(one: int, other: int) -> bool:
        return duplicates.says_the_same(records[one], records[other])

    def repeats(one: int, other: int) -> bool:
        opening = set(duplicates.opening_words(records[one]))
        return not opening.isdisjoint(titles[other]) and says_the_same(one, other)

    stems = [_compact(word[:_STEM_CHARS] for word in title) for title in titles]
    yield from _matches(map(set, stems), stems, _SAME_STEMS, says_the_same)
    said = map(duplicates.words_said, records)
    known = [_compact(duplicates.words_known(record)) for record in records]
    yield from _matches(said, known, duplicates.SAME_WORDS, repeats)


def _compact(words: Iterable[str]) -> tuple[str, ...]:
    """The distinct words, in a tenth of the memory that a set of its own strings would take."""
    return tuple(set(map(intern, words)))


def _matches(
    wanted: Iterable[set[str]],
    offered: Sequence[Collection[str]],
    share: float,
    agree: Callable[[int, int], bool],
) -> Iterator[tuple[int, int]]:
    """For each wanted set, the first other that is offered with that share of it, and agrees.

    One that lacks few of the words must have some of the rarest, so only those are looked up.
    """
    having: dict[str, list[int]] = defaultdict(list)
    for number, words in enumerate(offered):
        for word in words:
            having[word].append(number)
    for one, words in enumerate(wanted):
        needed = ceil(share * len(words))
        may_lack = len(words) - needed
        rarest = sorted((having[word] for word in words), key=len)[: may_lack + 1 + _SPARE_WORDS]
        for other in _in_enough(rarest, len(rarest) - may_lack):
            has_enough = other != one and len(words.intersection(offered[other])) >= needed
            if has_enough and agree(one, other):
                yield min(one, other), max(one, other)
                break


def _in_enough(lists: list[list[int]], least: int) -> Iterator[int]:
    """In order, at least those that are in so many of the sorted lists."""
    if lists:
        yield min(numbers[0] for numbers in lists)  # where all are alike, no other is needed
        counts = Counter(chain.from_iterable(lists))
        yield from sorted([number for number, count in counts.items() if count >= least])


def _age(entry: Entry) -> tuple[bool, bool, str, str]:
    """A shared record counts as the older, since a private one can give way to it."""
    is_source = entry.authority == Authority.SOURCE
    return not is_source, entry.path is None, entry.record.created, entry.record.id


def _are_related(one: Record, other: Record) -> bool:
    """A link says that a person has seen both."""
    return any(link.target == b.id for a, b in ((one, other), (other, one)) for link in a.links)
