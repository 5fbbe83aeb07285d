"""The verdict on one likely dead end in one file."""

from collections import Counter
from collections.abc import Iterator

from waypost.present.records import warning
from waypost.text.allow import is_allowed
from waypost.text.source import SourceText
from waypost.tripwires.fingerprint import decode
from waypost.tripwires.matching import passages, unallowed
from waypost.tripwires.patterns import Occurrence, differing
from waypost.tripwires.precedent import Precedent
from waypost.values.finding import DEADEND, Finding
from waypost.values.record import Record

Lines = tuple[int, int]


def findings(
    record: Record, after: SourceText, before: SourceText | None, precedent: Precedent
) -> list[Finding]:
    """One for the fingerprint, and one for each new use of a pattern outside its lines."""
    spans: list[Lines] = []
    for start, end in (
        *_by_fingerprint(record, after, before, precedent),
        *_by_patterns(record, after, before, precedent),
    ):
        if not any(first <= start and end <= last for first, last in spans):
            spans.append((start, end))
    return [Finding(DEADEND, record.id, after.path, *span, warning(record)) for span in spans]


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
