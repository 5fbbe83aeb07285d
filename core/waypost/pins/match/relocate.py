"""Finding a pin's code in texts that someone else has read. Pure: no file, git or clock."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from waypost.pins.analysis.code import Code, Span, span_of
from waypost.pins.analysis.normalize import holds_fragment
from waypost.pins.anchor.signature import Signature, indentation_of
from waypost.pins.match.candidates import Matches
from waypost.pins.match.scoring import Evidence, Target, observe, score
from waypost.text.symbols import Symbol, named
from waypost.values.pin import LOST, PinState, Place, Placement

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
# A whole definition says more than as many loose characters. This is one of about two lines.
_DISTINCT_DEFINITION = 70


class Candidate(NamedTuple):
    score: float
    path: str
    span: Span
    placement: Placement
    is_renamed: bool = False  # the same definition, under a new name in another file


def quick_match(place: Place, signature: Signature, code: Code) -> Placement | None:
    """The pin's place if its own file has one symbol of its name, or one copy of its code."""
    symbols = _namesakes(place, signature, code)
    if len(symbols) == 1:
        return _placed(place, signature, code, _extent(signature, code, symbols[0]))
    code = _read_as(signature, code)
    copies = list(islice(code.copies(signature.checksum), 2))
    if len(copies) != 1 or signature.shape.has_twin:
        return None
    if (
        not _is_distinct(signature)
        and indentation_of(code, copies[0]).before != signature.indentation.before
    ):
        return None
    placement = _placed(place, signature, code, copies[0])
    return None if placement == LOST else placement


def candidates(target: Target, code: Code) -> list[Candidate]:
    """The places in this text that could be the code, or could be mistaken for it."""
    place, signature = target.place, target.signature
    code = _read_as(signature, code)
    found = []
    for span, evidence in observations(target, code):
        odds = score(evidence, target)
        is_unlike = odds < LIKELY - CLEAR_LEAD and evidence.body < _A_LITTLE
        if is_unlike or _is_another_definition(evidence):
            continue
        placement = _placed(place, signature, code, span)
        is_renamed = placement.state == PinState.INTACT and _may_be_renamed(target, evidence)
        if evidence.existed >= _ALWAYS_THERE and not is_renamed:
            continue
        is_unchanged = placement.state == PinState.INTACT and _speaks_for_itself(target, evidence)
        if is_unchanged or _is_edited_in_place(evidence):
            odds = max(odds, LIKELY)
        if is_renamed or (odds >= LIKELY - CLEAR_LEAD and placement != LOST):
            found.append(Candidate(odds, code.path, span, placement, is_renamed))
    return found


def observations(target: Target, code: Code) -> Iterable[tuple[Span, Evidence]]:
    code = _read_as(target.signature, code)
    matches = Matches(target.signature, code)
    spans = matches.spans(target.past.surviving_spans(code) if target.past else ())
    if target.place.symbol:
        symbols = {span: _symbol_at(code, span) for span in spans}
        spans = {span_of(symbol) if symbol else span for span, symbol in symbols.items()}
        spans |= set(map(span_of, _namesakes(target.place, target.signature, code)))
    return [(span, observe(target, matches, span)) for span in sorted(spans)]


def choose(found: Sequence[Candidate], at_least: float = LIKELY) -> Placement:
    """The best candidate. Two that are about as good mean lost."""
    best = max(found, key=lambda candidate: candidate[:3], default=None)
    intact = [c for c in found if c.placement.state == PinState.INTACT]
    if best and best.score < SURE and len(intact) == 1 and intact[0].is_renamed:
        return intact[0].placement
    if best is None or best.score < at_least:
        return LOST
    return LOST if equals(found) else best.placement


def equals(found: Sequence[Candidate]) -> list[Placement]:
    """The best candidates, if several are about as good and each is likely to be the code."""
    apart: list[Candidate] = []
    for one in sorted(found, key=lambda candidate: candidate[:3], reverse=True):
        is_close = apart[0].score - one.score < CLEAR_LEAD if apart else one.score >= LIKELY
        if not is_close:
            break
        if not any(one.path == other.path and one.span.shared(other.span) for other in apart):
            apart.append(one)
    return [one.placement for one in apart] if apart[1:] else []


def _namesakes(place: Place, signature: Signature, code: Code) -> list[Symbol]:
    if place.symbol is None:
        return []
    return named(code.symbols, place.symbol, whole=signature.shape.has_whole_name)


def _read_as(signature: Signature, code: Code) -> Code:
    return code.prose if signature.shape.is_prose else code


def _is_distinct(signature: Signature) -> bool:
    return signature.checksum.length >= _DISTINCT_LENGTH and not signature.shape.has_twin


def _speaks_for_itself(target: Target, evidence: Evidence) -> bool:
    """Whether unchanged code is believed, however little is left of what was around it."""
    if target.past:
        is_new = evidence.existed < 0.5 and evidence.taken < 0.5
        is_its_symbol = bool(target.place.symbol and (evidence.same_file or evidence.name))
        return is_new and (_is_distinct(target.signature) or is_its_symbol)
    return (
        _is_distinct(target.signature) and bool(evidence.copy) and not evidence.name_in_pinned_file
    )


def _may_be_renamed(target: Target, evidence: Evidence) -> bool:
    """A short function that changes its name and its file loses most of what scores."""
    signature = target.signature
    is_distinct = signature.checksum.length >= _DISTINCT_DEFINITION and not signature.shape.has_twin
    has_left = not (evidence.same_file or evidence.name_in_pinned_file or evidence.name_elsewhere)
    is_new = evidence.new_name if target.past else _is_distinct(signature) and not evidence.name
    return bool(evidence.definition and is_distinct and has_left and is_new)


def _is_another_definition(evidence: Evidence) -> bool:
    """Whether it stood beside the pinned code all along, under the name that it still has."""
    is_known = evidence.definition and not (evidence.name or evidence.new_name)
    return bool(evidence.same_file and is_known and evidence.taken >= _ALWAYS_THERE)


def _is_edited_in_place(evidence: Evidence) -> bool:
    """A few words cannot score well. They are believed between the very same neighbours."""
    is_in_place = (
        evidence.same_file and evidence.above == evidence.below == 1 and not evidence.taken
    )
    return bool(is_in_place) and evidence.body >= (_A_LITTLE if evidence.name else _MOSTLY)


def _extent(signature: Signature, code: Code, symbol: Symbol) -> Span:
    """A syntax error nearby can stretch or cut a symbol whose own text is untouched."""
    span = span_of(symbol)
    if code.checksum(span) == signature.checksum:
        return span
    copies = islice(code.copies(signature.checksum), 2)
    return next((copy for copy in copies if copy.first == span.first and code.is_block(copy)), span)


def _symbol_at(code: Code, span: Span) -> Symbol | None:
    def overlap(symbol: Symbol) -> float:
        shared = span.shared(span_of(symbol))
        return shared / (span.size + span_of(symbol).size - shared)

    best = max(code.symbols, key=overlap, default=None)
    return best if best and overlap(best) >= 0.5 else None


def _placed(place: Place, signature: Signature, code: Code, span: Span) -> Placement:
    if place.symbol is None:
        first, last = _with_margins(signature, code, span)
        state: PinState = (
            PinState.INTACT
            if _is_intact(signature, code, span, is_symbol=False)
            else PinState.CHANGED
        )
        return Placement(state, code.path, first + 1, last + 1)
    namesakes = [s for s in _namesakes(place, signature, code) if s.start == span.first + 1]
    symbol = namesakes[0] if namesakes else _symbol_at(code, span)
    name = symbol.name if symbol and not namesakes else place.symbol
    if _is_intact(signature, code, code.trimmed(span) or span, is_symbol=True):
        return Placement(PinState.INTACT, code.path, span.first + 1, span.last + 1, name)
    return (
        Placement(PinState.CHANGED, code.path, span.first + 1, span.last + 1, name)
        if symbol
        else LOST
    )


def _with_margins(signature: Signature, code: Code, span: Span) -> Span:
    """The span with as many comments and blank lines at each end as the pin had."""
    if signature.lead < 0 or signature.trail < 0:  # the pin lies beside its core
        lines = (span.first - signature.lead, span.last + signature.trail)
        first, last = sorted(min(max(line, 0), len(code.tokens) - 1) for line in lines)
        return Span(first, last)
    first, last = span
    while first > max(0, span.first - signature.lead) and not code.canonical[first - 1].tokens:
        first -= 1
    end = min(len(code.tokens) - 1, span.last + signature.trail)
    while last < end and not code.canonical[last + 1].tokens:
        last += 1
    return Span(first, last)


def _is_intact(signature: Signature, code: Code, span: Span, *, is_symbol: bool) -> bool:
    then, now = signature.indentation, indentation_of(code, span)
    has_stepped = now.steps != then.steps and now.indent != then.indent
    if has_stepped and now.before == then.before and not is_symbol:
        return False  # it has gone into, or come out of, the block before it
    return (
        code.checksum(span) == signature.checksum
        or code.substance(span, is_symbol=is_symbol) == signature.substance
        or (
            signature.shape.is_fragment
            and holds_fragment(code.canonical[span.cut], signature.checksum)
        )
    )


def bare_span(place: Place, code: Code) -> Span | None:
    """What a place with no anchor means in this text."""
    if place.symbol:
        symbols = named(code.symbols, place.symbol)
        return span_of(symbols[0]) if len(symbols) == 1 else None
    if place.start and place.end and place.end <= len(code.source.lines):
        return Span(place.start - 1, place.end - 1)
    return None
