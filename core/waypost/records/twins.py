"""Records that say the same. Whether two do never depends on how many others there are."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from math import ceil

from waypost.records.index.schema import plain_words
from waypost.records.write import duplicates
from waypost.values.record import Authority, Entry, Record

# Titles that read alike share at least this much of their words' beginnings.
_SAME_STEMS, _STEM_CHARS = 0.65, 4
# Each further word that is looked up spares more comparisons than it costs, up to about this many.
_SPARE_WORDS = 2


def duplicate_pairs(active: Iterable[Entry]) -> list[tuple[Entry, Entry]]:
    """Each pair with the older first."""
    first: dict[tuple[str, ...], Entry] = {}
    claims: dict[object, list[Entry]] = defaultdict(list)
    found = []
    for entry in sorted(active, key=_age):
        words = plain_words(entry.record.title)
        if (twin := first.setdefault(tuple(words), entry)) is entry:
            claims[duplicates.decisive(words)].append(entry)
        else:
            found.append((twin, entry))
    for entries in claims.values():
        records = [entry.record for entry in entries]
        found += [(entries[old], entries[new]) for old, new in _reworded(records)]
    pairs = {
        new.record.id: (old, new)
        for old, new in reversed(found)
        if not _are_related(old.record, new.record)
    }
    return [pairs[id] for id in sorted(pairs)]


def _reworded(records: Sequence[Record]) -> Iterator[tuple[int, int]]:
    """Pairs of positions, the lower first: like titles, then texts that add next to nothing."""
    if len(records) < 2:
        return
    titles = [set(plain_words(record.title)) for record in records]

    def says_the_same(one: int, other: int) -> bool:
        return duplicates.says_the_same(records[one], records[other])

    def repeats(one: int, other: int) -> bool:
        opening = duplicates.opening_words(records[one])
        return not titles[other].isdisjoint(opening) and says_the_same(one, other)

    stems = [{word[:_STEM_CHARS] for word in title} for title in titles]
    yield from _matches(stems, stems, _SAME_STEMS, says_the_same)
    said = map(duplicates.words_said, records)
    known = list(map(duplicates.words_known, records))
    yield from _matches(said, known, duplicates.SAME_WORDS, repeats)


def _matches(
    wanted: Iterable[set[str]],
    offered: Sequence[set[str]],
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
            if other != one and len(words & offered[other]) >= needed and agree(one, other):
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
