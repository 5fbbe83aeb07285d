"""Compares changed pins with their code as it was verified, wherever that can still be had."""

from collections.abc import Callable, Mapping

from waypost.pins.analysis.code import Code, Span
from waypost.pins.anchor.encoding import anchored_signature
from waypost.pins.change.summary import Excerpt, change_between
from waypost.pins.pin import Change, Pin, PinState, Placement
from waypost.pins.resolve.from_git import Original, Originals
from waypost.repo.worktree import Worktree
from waypost.store.cache import Cache

_MOST_LINES = 3_000  # a longer pin would hold up every save of its file
_UNKNOWN = Change(is_rewritten=True)


def compared(
    pins: Mapping[Pin, Placement],
    tree: Worktree,
    cache: Cache,
    code: Callable[[str], Code | None],
    *,
    search: bool,
) -> dict[Pin, Placement]:
    """Each placement with its change, or intact if that is only a formatter's.

    Without `search` the history is not walked, and a pin that would need that is left out.
    """
    originals = Originals(tree, cache)
    originals.load(pins)
    placements, older = {}, []
    for pin in sorted(pins, key=lambda pin: (pin.place.path, pin.anchor)):
        if original := originals.as_pinned(pin):
            placements[pin] = _compared(pin, pins[pin], original, code)
        elif search:
            older.append(pin)
    originals.versions.load(pin.place.path for pin in older)
    return placements | {p: _compared(p, pins[p], originals.original(p), code) for p in older}


def _compared(
    pin: Pin, placed: Placement, original: Original | None, code: Callable[[str], Code | None]
) -> Placement:
    today, span = code(placed.path or ""), Span((placed.start or 1) - 1, (placed.end or 1) - 1)
    if not (original and today) or max(original.span.size, span.size) > _MOST_LINES:
        return placed._replace(change=_UNKNOWN)
    change = change_between(_excerpt(pin, original.code, original.span), _excerpt(pin, today, span))
    return placed._replace(state=PinState.CHANGED if change else PinState.INTACT, change=change)


def _excerpt(pin: Pin, code: Code, span: Span) -> Excerpt:
    signature = anchored_signature(pin)
    code = code.prose if signature and signature.shape.is_prose else code
    return Excerpt(code, code.trimmed(span) or span)
