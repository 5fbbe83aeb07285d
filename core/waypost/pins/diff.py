"""What changed in a pin's code since it was verified."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from waypost.pins.anchor.encoding import anchored_signature
from waypost.pins.pin import Pin, PinState, Placement
from waypost.pins.resolve.from_git import Originals
from waypost.privacy.secrets import redact
from waypost.repo.git.versions import Versions
from waypost.repo.worktree import Worktree

_MOST_LINES = 3_000  # difflib is quadratic
_LINE_CHARS = 500


def changes(pin: Pin, now: Placement, tree: Worktree) -> str | None:
    """The lines are numbered as in their files. Lost code shows as removed."""
    if anchored_signature(pin) is None or now.state == PinState.UNAVAILABLE:
        return None
    original = Originals(Versions(tree.git)).original(pin)
    if original is None:
        return None
    old = original.code.source.lines[original.span.cut]
    source, first = tree.read(now.path) if now.path else None, (now.start or 1) - 1
    new = source.lines[first : now.end] if source else []
    if old == new or max(len(old), len(new)) > _MOST_LINES:
        return None
    header = [f"--- a/{pin.place.path}", f"+++ b/{now.path}" if now.path else "+++ /dev/null"]
    lines = [*header, *_hunks(old, original.span.first, new, first)]
    return "".join(f"{line[:_LINE_CHARS]}\n" for line in redact("\n".join(lines)).split("\n"))


def _hunks(old: Sequence[str], old_at: int, new: Sequence[str], new_at: int) -> Iterator[str]:
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes():
        (_, a, _, b, _), (_, _, a_end, _, b_end) = group[0], group[-1]
        yield f"@@ -{_range(old_at + a, a_end - a)} +{_range(new_at + b, b_end - b)} @@"
        for kind, a, a_end, b, b_end in group:
            yield from (("-" if kind != "equal" else " ") + line for line in old[a:a_end])
            yield from ("+" + line for line in new[b:b_end] if kind != "equal")


def _range(first: int, size: int) -> str:
    return f"{first + 1 if size else first},{size}"
