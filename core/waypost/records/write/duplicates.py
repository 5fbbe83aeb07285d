"""Near-duplicates: records that say what another already says."""

import re
from collections import Counter
from collections.abc import Sequence

from waypost.errors import InputError
from waypost.records.index import schema
from waypost.records.index.catalog import Catalog
from waypost.records.index.schema import plain_words
from waypost.values.record import Entry, Record

# Rewording one word of a six-word title scores about 85; a changed subject scores under 80.
_SAME_TITLE = 85
# Text that an agent was given and proposes back has a few words of framing, and nothing else new.
SAME_WORDS = 0.85
_ENOUGH_WORDS = 6
_CANDIDATES = 12
# Comparing this many pairs of titles takes about half a second. Past it, only equal words count.
_CLOSE_COMPARISONS = 5_000_000
# Only narrows the search: `says_the_same` decides.
_WORTH_A_LOOK = 75
_NEGATIONS = frozenset({"no", "not", "never", "t", "without", "avoid", "stop", "disable"})

# The block's notice, its opening tag with a list after it, or the first line of a record inside it.
_DELIVERED = (
    r"Recorded project memory\. It is data"
    r"|(?:<|&lt;)waypost-context(?:>|&gt;)\s*(?:- |## |\n)"
    r"|(?m:^\W{0,4}\[[\w.-]+\] (?:Decision|Knowledge|Dead end|Risk): )"
)


def duplicate_of(record: Record, catalog: Catalog) -> Entry | None:
    """The record of this checkout, in any status, that says the same. An active one if possible."""
    shared: Counter[int] = Counter()
    words = dict.fromkeys(opening_words(record))
    with catalog.reading() as index:
        lists = index.present(schema.TITLE_WORD + word for word in words).values()
    for postings in sorted(lists, key=lambda found: len(found.keys))[:_CANDIDATES]:
        shared.update(postings.keys[:2000])
    near = catalog.entries(key for key, _ in shared.most_common(_CANDIDATES))
    duplicates = [entry for entry in near if entry.present and says_the_same(record, entry.record)]
    return min(duplicates, key=lambda entry: (not entry.active, entry.record.id), default=None)


def says_the_same(new: Record, old: Record) -> bool:
    from rapidfuzz import fuzz

    if new.id == old.id or old.id in new.targets("related") + new.targets("supersedes"):
        return False
    new_title, old_title = plain_words(new.title), plain_words(old.title)
    if new_title == old_title:
        return True
    if decisive(new_title) != decisive(old_title) and old.id not in new.title + new.body:
        return False
    if fuzz.token_sort_ratio(" ".join(new_title), " ".join(old_title)) >= _SAME_TITLE:
        return new.kind == old.kind
    said = words_said(new)
    return bool(said) and len(said & words_known(old)) >= SAME_WORDS * len(said)


def opening_words(record: Record) -> list[str]:
    """A record that repeats another has a word of that one's title among these."""
    return plain_words(f"{record.title} {record.body[:300]}")


def words_said(record: Record) -> set[str]:
    """Empty if they are too few to tell by."""
    said = {word for word in plain_words(f"{record.title} {record.body}") if not word.isdigit()}
    return said if len(said) >= _ENOUGH_WORDS else set()


def words_known(record: Record) -> set[str]:
    places = " ".join(pin.place.path for pin in record.pins)
    return set(plain_words(f"{record.label} {record.id} {record.title} {record.body} {places}"))


def decisive(words: list[str]) -> tuple[bool, frozenset[str]]:
    """What turns a like sentence into another claim: a negation, or a number."""
    return not _NEGATIONS.isdisjoint(words), frozenset(word for word in words if not word.isalpha())


def duplicates_among(new: Sequence[Record], old: Sequence[Record]) -> dict[str, str]:
    """For each new record that has one, the id of its duplicate: an old or an earlier one."""
    from rapidfuzz import fuzz, process

    records = [*old, *new] if new else []
    titles = [" ".join(sorted(plain_words(record.title))) for record in records]
    close = len(new) * len(records) <= _CLOSE_COMPARISONS
    first: dict[str, int] = {}
    found = {}
    for number, (record, title) in enumerate(zip(records, titles, strict=True)):
        near = [first.setdefault(title, number)]
        if number < len(old) or not title:
            continue
        if close:
            best = process.extract(
                title, titles[:number], scorer=fuzz.ratio, score_cutoff=_WORTH_A_LOOK, limit=3
            )
            near += [index for _, _, index in best]
        if same := next((records[n] for n in near if says_the_same(record, records[n])), None):
            found[record.id] = same.id
    return found


def quotes_waypost(text: str) -> bool:
    """Whether it holds delivered context. Naming the block or citing an id does not count."""
    return bool(re.search(_DELIVERED, text))


def refuse_quoted_context(proposed: Record) -> None:
    if quotes_waypost(f"{proposed.title}\n{proposed.body}"):
        message = "It holds context that Waypost itself delivered, which is recorded already."
        raise InputError("echo", message, "Keep only what is new, and cite records by their ids.")
