"""Whether a record's words clearly match a query. Saying nothing is often the right answer."""

from collections.abc import Collection, Mapping
from functools import cache

from waypost.context.ranking import rarity
from waypost.context.words import stems

# Words of conversation, and words that any task might use. They rank, but prove nothing.
_EMPTY = """thanks thank thx please ok okay yes yeah yep no not nope sure go ahead continue proceed
carry keep going next now great good fine nice cool perfect awesome right well done hello hi hey
morning bye sorry looks sounds lgtm let lets try see look tell show help want need like think know
get got make use add fix change update write work thing things way one code file line bit little
new still other same time today much many really anything something everything makes sense"""

# How much of the query's rarity the shared words must carry: one word in the record's title,
# two anywhere, and four anywhere, as from a pasted paragraph. Strict is for unasked context.
_NEEDED = {False: (0.19, 0.28, 0.10), True: (0.55, 0.40, 0.20)}
# One word in the body alone must be nearly all that was asked.
_ALONE = 0.6
# Three records that all say "cache" do not make it a common word.
_UNSEEN_RECORDS = 100


@cache
def _empty_words() -> frozenset[str]:
    return frozenset(stems(_EMPTY.split()))


def significant(query_words: Collection[str]) -> list[str]:
    """The words that could show what a query is about. None means small talk."""
    return [w for w in query_words if w not in _empty_words() and (len(w) > 1 or not w.isascii())]


def rarities(
    query_words: Collection[str], having: Mapping[str, int], total: int
) -> dict[str, float]:
    """For each telling word. One that no record has counts as one that a single record has."""
    return {w: rarity(having.get(w, 1), total + _UNSEEN_RECORDS) for w in significant(query_words)}


def is_clear(
    asked: Mapping[str, float], shared: Collection[str], headed: Collection[str], *, strict: bool
) -> bool:
    """`asked` is what `rarities` gives; `headed` has those of the record's title."""
    found = [word for word in asked if word in shared]
    if not found:
        return False
    share = sum(asked[word] for word in found) / sum(asked.values())
    in_title = sum(word in headed for word in found)
    one, two, four = _NEEDED[strict]
    if len(found) >= 4 or in_title >= 2:
        return share >= four or in_title >= 3
    if len(found) >= 2:
        return share >= two
    return share >= one if in_title else share >= _ALONE and not strict
