"""Finding a pin's code in texts that someone else has read. Pure: no file, git or clock."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from waypost.pins.analysis.code import Code, Span, span_of
from waypost.pins.analysis.spelled import holds_fragment
from waypost.pins.anchor.signature import Trace, footing_of
from waypost.pins.match.candidates import Matches
from waypost.pins.match.scoring import Evidence, Sought, observe, score
from waypost.pins.pin import LOST, PinState, Place, Placement
from waypost.repo.text.symbols import Symbol, named

# Scores are log odds. On the benchmark, half a point less finds 1% more and misplaces 0.3% more.
LIKELY = 1.0
CLEAR_LEAD = 1.5
SURE = 5.0  # no other file need be searched
# Likeness of code: `return True` and `return False` are a little alike.
_A_LITTLE, _MOSTLY = 0.15, 0.6
# A lookalike that another file had all along is never the code, however well it scores.
_ALWAYS_THERE = 0.9
# Code this long, spelled the same and with no twin, is not there by chance.
_DISTINCT_LENGTH = 120


class Candidate(NamedTuple):
    score: float
    path: str
    span: Span
    placement: Placement


def at_a_glance(place: Place, trace: Trace, code: Code) -> Placement | None:
    """In the pin's own file: the one symbol of its name, or the one copy of its code."""
    symbols = _namesakes(place, trace, code)
    if len(symbols) == 1:
        return _placed(place, trace, code, _extent(trace, code, symbols[0]))
    code = _read_as(trace, code)
    copies = list(islice(code.copies(trace.spelling), 2))
    if len(copies) != 1 or trace.shape.has_twin:
        return None
    if not _is_distinct(trace) and footing_of(code, copies[0]).before != trace.footing.before:
        return None
    placement = _placed(place, trace, code, copies[0])
    return None if placement == LOST else placement


def candidates(sought: Sought, code: Code) -> list[Candidate]:
    """The places in this text that could be the code, or could be mistaken for it."""
    place, trace = sought.place, sought.trace
    code = _read_as(trace, code)
    found = []
    for span, evidence in observations(sought, code):
        odds = score(evidence, sought)
        is_unlike = odds < LIKELY - CLEAR_LEAD and evidence.body < _A_LITTLE
        if is_unlike or evidence.existed >= _ALWAYS_THERE:
            continue
        placement = _placed(place, trace, code, span)
        is_unchanged = placement.state == "intact" and _speaks_for_itself(sought, evidence)
        if is_unchanged or _is_edited_in_place(evidence):
            odds = max(odds, LIKELY)
        if odds >= LIKELY - CLEAR_LEAD and placement != LOST:
            found.append(Candidate(odds, code.path, span, placement))
    return found


def observations(sought: Sought, code: Code) -> Iterable[tuple[Span, Evidence]]:
    code = _read_as(sought.trace, code)
    matches = Matches(sought.trace, code)
    spans = matches.spans(sought.past.kept(code) if sought.past else ())
    if sought.place.symbol:
        symbols = {span: _symbol_at(code, span) for span in spans}
        spans = {span_of(symbol) if symbol else span for span, symbol in symbols.items()}
        spans |= set(map(span_of, _namesakes(sought.place, sought.trace, code)))
    return [(span, observe(sought, matches, span)) for span in sorted(spans)]


def choose(found: Sequence[Candidate], at_least: float = LIKELY) -> Placement:
    """The best candidate. Two that are about as good mean lost."""
    best = max(found, key=lambda candidate: candidate[:3], default=None)
    if best is None or best.score < at_least:
        return LOST
    rivals = (c for c in found if c.path != best.path or not c.span.shared(best.span))
    return LOST if any(best.score - c.score < CLEAR_LEAD for c in rivals) else best.placement


def _namesakes(place: Place, trace: Trace, code: Code) -> list[Symbol]:
    if place.symbol is None:
        return []
    return named(code.symbols, place.symbol, whole=trace.shape.has_whole_name)


def _read_as(trace: Trace, code: Code) -> Code:
    return code.prose if trace.shape.is_prose else code


def _is_distinct(trace: Trace) -> bool:
    return trace.spelling.length >= _DISTINCT_LENGTH and not trace.shape.has_twin


def _speaks_for_itself(sought: Sought, evidence: Evidence) -> bool:
    """Whether unchanged code is believed, however little is left of what was around it."""
    if sought.past:
        is_new = evidence.existed < 0.5 and evidence.taken < 0.5
        is_its_symbol = bool(sought.place.symbol and (evidence.home or evidence.name))
        return is_new and (_is_distinct(sought.trace) or is_its_symbol)
    return _is_distinct(sought.trace) and bool(evidence.copy) and not evidence.name_at_home


def _is_edited_in_place(evidence: Evidence) -> bool:
    """A few words cannot score well. They are believed between the very same neighbours."""
    is_in_place = evidence.home and evidence.above == evidence.below == 1 and not evidence.taken
    return bool(is_in_place) and evidence.body >= (_A_LITTLE if evidence.name else _MOSTLY)


def _extent(trace: Trace, code: Code, symbol: Symbol) -> Span:
    """A syntax error nearby can stretch or cut a symbol whose own text is untouched."""
    span = span_of(symbol)
    if code.spelling(span) == trace.spelling:
        return span
    copies = islice(code.copies(trace.spelling), 2)
    return next((copy for copy in copies if copy.first == span.first and code.is_block(copy)), span)


def _symbol_at(code: Code, span: Span) -> Symbol | None:
    def overlap(symbol: Symbol) -> float:
        shared = span.shared(span_of(symbol))
        return shared / (span.size + span_of(symbol).size - shared)

    best = max(code.symbols, key=overlap, default=None)
    return best if best and overlap(best) >= 0.5 else None


def _placed(place: Place, trace: Trace, code: Code, span: Span) -> Placement:
    if place.symbol is None:
        first, last = _with_margins(trace, code, span)
        state: PinState = "intact" if _is_intact(trace, code, span, is_symbol=False) else "changed"
        return Placement(state, code.path, first + 1, last + 1)
    namesakes = [s for s in _namesakes(place, trace, code) if s.start == span.first + 1]
    symbol = namesakes[0] if namesakes else _symbol_at(code, span)
    name = symbol.name if symbol and not namesakes else place.symbol
    if _is_intact(trace, code, code.trimmed(span) or span, is_symbol=True):
        return Placement("intact", code.path, span.first + 1, span.last + 1, name)
    return Placement("changed", code.path, span.first + 1, span.last + 1, name) if symbol else LOST


def _with_margins(trace: Trace, code: Code, span: Span) -> Span:
    """Takes in as many comments and blank lines at each end as the pin had."""
    if trace.lead < 0 or trace.trail < 0:  # the pin lies beside its core
        lines = (span.first - trace.lead, span.last + trace.trail)
        first, last = sorted(min(max(line, 0), len(code.tokens) - 1) for line in lines)
        return Span(first, last)
    first, last = span
    while first > max(0, span.first - trace.lead) and not code.canonical[first - 1].tokens:
        first -= 1
    end = min(len(code.tokens) - 1, span.last + trace.trail)
    while last < end and not code.canonical[last + 1].tokens:
        last += 1
    return Span(first, last)


def _is_intact(trace: Trace, code: Code, span: Span, *, is_symbol: bool) -> bool:
    then, now = trace.footing, footing_of(code, span)
    has_stepped = now.steps != then.steps and now.indent != then.indent
    if has_stepped and now.before == then.before and not is_symbol:
        return False  # it has gone into, or come out of, the block before it
    return (
        code.spelling(span) == trace.spelling
        or code.substance(span, is_symbol=is_symbol) == trace.substance
        or (trace.shape.is_fragment and holds_fragment(code.canonical[span.cut], trace.spelling))
    )
