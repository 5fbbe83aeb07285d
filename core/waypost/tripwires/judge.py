"""The verdict on one likely dead end in one file."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from waypost.present.impact import caution
from waypost.text.allow import is_allowed
from waypost.text.source import SourceText
from waypost.tripwires.fingerprint import decode
from waypost.tripwires.matching import passages, unallowed
from waypost.tripwires.patterns import Occurrence, differing
from waypost.tripwires.precedent import Precedent
from waypost.values.finding import DEADEND, Finding
from waypost.values.record import Entry, Record

Lines = tuple[int, int]


def findings(
    entry: Entry, after: SourceText, before: SourceText | None, precedent: Precedent
) -> list[Finding]:
    """One for the fingerprint, and one for each new use of a pattern outside its lines."""
    record, spans = entry.record, list[Lines]()
    covered: dict[int, int] = {}  # for each line of a span, the last line of that span
    for start, end in (
        *_by_fingerprint(record, after, before, precedent),
        *_by_patterns(record, after, before, precedent),
    ):
        if covered.get(start, 0) < end:
            spans.append((start, end))
            covered |= {line: max(end, covered.get(line, 0)) for line in range(start, end + 1)}
    found = Finding(DEADEND, record.id, after.path, 0, 0, caution(entry), None, entry.unconfirmed)
    return [found._replace(start=start, end=end) for start, end in spans]


def also_in(found: list[Finding], others: list[Finding]) -> list[Finding]:
    """Those that the others have too, on some of the same lines."""
    lines: dict[tuple[str, str, str], set[int]] = defaultdict(set)
    for other in others:
        lines[other.rule, other.id, other.path].update(other.lines)
    return [
        each for each in found if not lines[each.rule, each.id, each.path].isdisjoint(each.lines)
    ]


def _by_fingerprint(
    record: Record, after: SourceText, before: SourceText | None, precedent: Precedent
) -> list[Lines]:
    for part in decode(record.fingerprint):
        found = unallowed(passages(part, after, before), after, record.id)
        if found and not precedent.has(record, part, after, found):
            return [(found[0].start, found[0].end)]
    return []


def _by_patterns(
    record: Record, after: SourceText, before: SourceText | None, precedent: Precedent
) -> Iterator[Lines]:
    def counted(uses: list[Occurrence], text: SourceText) -> list[Occurrence]:
        if record.id not in text.text:
            return uses
        return [use for use in uses if not is_allowed(text, record.id, use.start, use.end)]

    old = before or SourceText(after.path, "")
    for pattern in record.patterns:
        were, are = differing(pattern, old, after)
        gained = _gained(counted(were, old), counted(are, after))
        moved = precedent.lost_uses(pattern, after.path) if gained else Counter()
        for use in gained:
            moved[use.code] -= 1
            if moved[use.code] < 0:
                yield use.start, use.end


def _gained(were: list[Occurrence], are: list[Occurrence]) -> list[Occurrence]:
    """Changing the arguments of an old use does not make it a new one."""
    lines, codes = Counter(use.line for use in were), Counter(use.code for use in were)

    def familiarity(use: Occurrence) -> tuple[bool, bool]:
        lines[use.line] -= 1
        return lines[use.line] >= 0, use.code in codes

    return sorted(are, key=familiarity)[: max(len(are) - len(were), 0)]
